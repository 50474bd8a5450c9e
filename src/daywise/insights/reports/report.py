"""Titled tables and charts: the one form that the terminal, CSV files, HTML reports and web pages all show."""

from base64 import b64encode
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from daywise.insights.reports.charts import Chart
from daywise.insights.reports.tables import Table

SIMULATED = "Simulated attendees, not real people."
"""Opens the lead of every report on a simulated crowd."""


class Fact(NamedTuple):
    """A headline figure, such as "1,500" and "people expected"."""

    value: str
    label: str


@dataclass(frozen=True, slots=True)
class Section:
    """One subject of a report. `note` says how to read its figures."""

    title: str
    note: str
    tables: tuple[Table, ...]
    charts: tuple[Chart, ...] = ()


@dataclass(frozen=True, slots=True)
class Report:
    """A result, ready to show. `lead` says what it rests on."""

    title: str
    lead: str
    facts: tuple[Fact, ...]
    sections: tuple[Section, ...]

    @property
    def tables(self) -> Mapping[str, Table]:
        return {table.name: table for section in self.sections for table in section.tables}

    @property
    def charts(self) -> Mapping[str, Chart]:
        return {chart.name: chart for section in self.sections for chart in section.charts}

    def html(self) -> str:
        """One page that needs no other file and runs no script."""
        from jinja2 import Environment, PackageLoader

        templates = Environment(loader=PackageLoader("daywise.insights.reports"), autoescape=True, trim_blocks=True)
        images = {name: b64encode(chart.svg().encode()).decode() for name, chart in self.charts.items()}
        return templates.get_template("report.html").render(report=self, images=images)
