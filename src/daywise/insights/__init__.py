"""What organisers and researchers learn from a crowd: results as plain values, and reports that show them.

`demand` forecasts an event, `datasets` describes a data set, and `reports` holds the form that both are shown in.
"""

from daywise.insights.datasets.analysis import statistics
from daywise.insights.datasets.report import statistics_report
from daywise.insights.datasets.results import Statistics
from daywise.insights.demand.attendance import Forecast
from daywise.insights.demand.clashes import Clash
from daywise.insights.demand.flows import Flow
from daywise.insights.demand.forecasting import Demand, forecast
from daywise.insights.demand.previewing import Preview, preview
from daywise.insights.demand.report import demand_report
from daywise.insights.demand.revision_report import preview_report
from daywise.insights.demand.swaps import Swap
from daywise.insights.reports.report import Report, Section
from daywise.insights.reports.tables import Table

__all__ = [
    "Clash", "Demand", "Flow", "Forecast", "Preview", "Report", "Section", "Statistics", "Swap", "Table",
    "demand_report", "forecast", "preview", "preview_report", "statistics", "statistics_report",
]  # fmt: skip
