"""What organisers and researchers learn from a crowd: results as plain values, and reports that show them."""

from daywise.insights.clashes import Clash
from daywise.insights.demand import Demand, Preview, forecast, preview
from daywise.insights.demand_tables import demand_report, preview_report
from daywise.insights.flows import Flow
from daywise.insights.forecasts import Forecast
from daywise.insights.report import Report, Section, Table
from daywise.insights.stats import Statistics, statistics
from daywise.insights.stats_tables import statistics_report
from daywise.insights.swaps import Swap

__all__ = [
    "Clash", "Demand", "Flow", "Forecast", "Preview", "Report", "Section", "Statistics", "Swap", "Table",
    "demand_report", "forecast", "preview", "preview_report", "statistics", "statistics_report",
]  # fmt: skip
