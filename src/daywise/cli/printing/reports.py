"""The options and the output of every command that makes a report."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer
from rich.table import Table as Grid

from daywise.cli.printing.terminal import AsJson, console, plain, print_json, warn

if TYPE_CHECKING:
    from daywise.insights import Report, Table

SHORT = 12  # characters, as in "Sat 24 09:00"
Smallest = Annotated[
    int, typer.Option("--smallest-group", metavar="N", help="Hide smaller groups, and round counts to multiples of it.")
]


@dataclass
class Outlets:
    html: Annotated[Path | None, typer.Option(metavar="FILE", help="Write one self-contained page with charts.")] = None
    csv: Annotated[Path | None, typer.Option(metavar="FOLDER", help="Write each table in full, as a CSV file.")] = None
    json: AsJson = False

    def show(self, report: "Report", kind: str, **basis: object) -> None:
        """With --json, the first line holds `basis`; each other line is a row, with the name of its table."""
        if self.html:
            self.html.write_text(report.html(), encoding="utf-8")
            warn(f"Wrote {self.html}")
        if self.csv:
            self.csv.mkdir(parents=True, exist_ok=True)
            for name, table in report.tables.items():
                table.write_csv(self.csv / f"{kind}-{name}.csv")  # The prefix spares the user's own picks.csv.
            warn(f"Wrote {len(report.tables)} tables to {self.csv}")
        if not self.json:
            return _print(report)
        print_json({"table": "summary", **basis})
        for name, table in report.tables.items():
            for record in table.records():
                print_json({"table": name, **record})
        return None


def _print(report: "Report") -> None:
    out = console()
    out.print(plain(report.title, "bold"), plain(report.lead), "", sep="\n")
    out.print(plain("\n".join(f"{value:>9}  {label}" for value, label in report.facts)))
    for section in report.sections:
        out.print("", plain(section.title, "bold underline"), plain(section.note, "dim"), sep="\n")
        for table in section.tables:
            out.print()
            if not table.rows:
                out.print(plain(table.title, "bold"), plain(table.empty), sep="\n")
                continue
            out.print(plain(table.title, "bold"), _grid(table), sep="\n")
            if len(table.rows) > table.brief:
                out.print(plain(f"and {len(table.rows) - table.brief:,} more, with --html, --csv or --json", "dim"))


def _grid(table: "Table") -> Grid:
    """Numbers and times keep their width, so that only names wrap in a narrow terminal."""
    rows = table.texts()[: table.brief]
    natural = sum(max(map(len, cells)) + 2 for cells in zip([c.label for c in table.columns], *rows, strict=True))
    grid = Grid(box=None, pad_edge=False, collapse_padding=natural > console().width, header_style="dim")
    for column, cells in zip(table.columns, zip(*rows, strict=True), strict=True):
        width = max(map(len, (*cells, *column.label.split())))
        justify: Literal["left", "right"] = "right" if column.numeric else "left"
        grid.add_column(plain(column.label), justify=justify, overflow="fold", width=width if width <= SHORT else None)
    for row in rows:
        grid.add_row(*map(plain, row))
    return grid
