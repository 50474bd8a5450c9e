"""Titled tables and charts: the one form that the terminal, CSV files, HTML reports and web pages all show."""

from base64 import b64encode
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from os import PathLike
from typing import Self, TextIO

from daywise.formats import write_csv
from daywise.insights.reports.charts import Chart

Cell = str | int | float | date | None
BLANK = "–"


@dataclass(frozen=True, slots=True)
class Column:
    """`key` names it in CSV and JSON; without a `label`, it is only there. `format` is as for Python's format()."""

    key: str
    label: str
    format: str = ""

    @property
    def numeric(self) -> bool:
        return bool(self.format)

    def text(self, cell: Cell) -> str:
        if cell is None:
            return BLANK
        if isinstance(cell, date):
            return (
                f"{cell:%a} {cell.day} {cell:%H:%M}"
                if isinstance(cell, datetime)
                else f"{cell:%a} {cell.day} {cell:%b %Y}"
            )
        return format(cell, self.format)


@dataclass(frozen=True, slots=True)
class Table:
    """A cell is None if unknown or hidden. The first `brief` rows suit a first look; `empty` stands for no rows."""

    name: str
    title: str
    fields: tuple[Column, ...]
    rows: tuple[tuple[Cell, ...], ...]
    empty: str = "None."
    brief: int = 12

    @classmethod
    def of(
        cls, name: str, title: str, columns: Sequence[str], rows: Iterable[Sequence[Cell]], empty: str = "None."
    ) -> Self:
        """With each column as "key|Label" or, for numbers, "key|Label|format"."""
        return cls(name, title, tuple(Column(*spec.split("|")) for spec in columns), tuple(map(tuple, rows)), empty)

    @property
    def columns(self) -> tuple[Column, ...]:
        """Those for people to read, as in `texts`."""
        return tuple(column for column in self.fields if column.label)

    def texts(self) -> list[list[str]]:
        return [[c.text(cell) for c, cell in zip(self.fields, row, strict=True) if c.label] for row in self.rows]

    def records(self) -> Iterator[dict[str, Cell]]:
        return ({column.key: cell for column, cell in zip(self.fields, row, strict=True)} for row in self.rows)

    def write_csv(self, target: str | PathLike[str] | TextIO) -> None:
        write_csv(target, [column.key for column in self.fields], self.rows)


@dataclass(frozen=True, slots=True)
class Section:
    title: str
    note: str
    tables: tuple[Table, ...]
    charts: tuple[Chart, ...] = ()


@dataclass(frozen=True, slots=True)
class Report:
    """`lead` says what it rests on; `facts` are headline figures, as (value, label)."""

    title: str
    lead: str
    facts: tuple[tuple[str, str], ...]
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

        pages = Environment(loader=PackageLoader("daywise.insights"), autoescape=True, trim_blocks=True)
        images = {name: b64encode(chart.svg().encode()).decode() for name, chart in self.charts.items()}
        return pages.get_template("report.html").render(report=self, images=images)
