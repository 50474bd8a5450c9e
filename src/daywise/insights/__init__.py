"""What organisers and researchers learn from a crowd: results as plain values, and reports that show them."""

from daywise.insights.clashes import Clash
from daywise.insights.demand import Demand, Preview, forecast, preview
from daywise.insights.demand_tables import demand_report, preview_report
from daywise.insights.flows import Flow
from daywise.insights.forecasts import Forecast
from daywise.insights.report import Report, Section, Table
from daywise.insights.swaps import Swap

__all__ = [
    "Clash", "Demand", "Flow", "Forecast", "Preview", "Report", "Section", "Swap", "Table", "demand_report", "forecast",
    "preview", "preview_report",
]  # fmt: skip
