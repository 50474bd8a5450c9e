"""Reports as files in the document store: written by the background worker, and ready for any web worker to show."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypedDict

import orjson

from daywise.formats.tables import csv_bytes
from daywise.store import Store

if TYPE_CHECKING:
    from daywise.insights import Report, Section, Table
    from daywise.insights.reports.charts import Chart

Files = dict[str, bytes]
"""Contents by name."""


class StoredColumn(TypedDict):
    key: str
    label: str
    numeric: bool


class StoredTable(TypedDict):
    """Its cells are text. The values are in the file `{name}.csv`."""

    name: str
    title: str
    empty: str
    columns: list[StoredColumn]
    rows: list[list[str]]


class StoredChart(TypedDict):
    """The image is the file `{name}.svg`. A chart that has a `narrow` form for phones has `{name}-narrow.svg` too."""

    name: str
    description: str
    narrow: bool


class StoredSection(TypedDict):
    title: str
    note: str
    charts: list[StoredChart]
    tables: list[StoredTable]


class StoredPage(TypedDict):
    """The part of a report that one of the organiser's pages shows."""

    lead: str
    facts: list[tuple[str, str]]
    sections: list[StoredSection]


@dataclass(frozen=True, slots=True)
class ReportFolder:
    """The documents whose names start with `prefix`."""

    prefix: str

    def file(self, store: Store, name: str) -> bytes | None:
        if not (name.isascii() and name.isprintable()):  # it comes from a URL, and PostgreSQL refuses a NUL
            return None
        return store.documents.get(self.prefix + name)

    def page(self, store: Store, name: str) -> StoredPage | None:
        content = self.file(store, f"{name}.json")
        return orjson.loads(content) if content else None

    def replace(self, store: Store, files: Mapping[str, bytes]) -> None:
        """In one step, so that no page shows a mix of two reports."""
        store.documents.put({self.prefix + name: content for name, content in files.items()}, clearing=self.prefix)


def page_files(name: str, report: "Report", sections: Sequence["Section"]) -> Files:
    """A page that shows these sections of a report, with an image of each chart and a CSV file of each table."""
    page: StoredPage = {
        "lead": report.lead,
        "facts": [(fact.value, fact.label) for fact in report.facts],
        "sections": [_stored_section(section) for section in sections],
    }
    files = {f"{name}.json": orjson.dumps(page)}
    for section in sections:
        for chart in section.charts:
            files[f"{chart.name}.svg"] = chart.svg().encode()
            if narrow := chart.narrow:
                files[f"{chart.name}-narrow.svg"] = narrow.svg().encode()
        for table in section.tables:
            files[f"{table.name}.csv"] = csv_bytes(table.write_csv)
    return files


def _stored_section(section: "Section") -> StoredSection:
    return {
        "title": section.title,
        "note": section.note,
        "charts": [_stored_chart(chart) for chart in section.charts],
        "tables": [_stored_table(table) for table in section.tables],
    }


def _stored_chart(chart: "Chart") -> StoredChart:
    return {"name": chart.name, "description": chart.description, "narrow": chart.narrow is not None}


def _stored_table(table: "Table") -> StoredTable:
    return {
        "name": table.name,
        "title": table.title,
        "empty": table.empty,
        "columns": [{"key": column.key, "label": column.label, "numeric": column.numeric} for column in table.columns],
        "rows": table.texts(),
    }
