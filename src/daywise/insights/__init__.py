"""What organisers and researchers learn from a crowd: results as plain values, and reports that show them."""

from daywise.insights.datasets.analysis import Statistics, statistics
from daywise.insights.datasets.tables import statistics_report
from daywise.insights.demand.clashes import Clash
from daywise.insights.demand.flows import Flow
from daywise.insights.demand.forecasting import Demand, Preview, forecast, preview
from daywise.insights.demand.forecasts import Forecast
from daywise.insights.demand.swaps import Swap
from daywise.insights.demand.tables import demand_report, preview_report
from daywise.insights.reports.report import Report, Section, Table

__all__ = [
    "Clash", "Demand", "Flow", "Forecast", "Preview", "Report", "Section", "Statistics", "Swap", "Table",
    "demand_report", "forecast", "preview", "preview_report", "statistics", "statistics_report",
]  # fmt: skip
