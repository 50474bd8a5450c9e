"""The options and the output of every command that makes a report."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from daywise.cli.output import AsJson, console, plain, print_json, print_table, warn

if TYPE_CHECKING:
    from daywise.insights import Report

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
            print_table(table.title, [column.label for column in table.columns], table.texts()[: table.brief])
            if len(table.rows) > table.brief:
                out.print(plain(f"and {len(table.rows) - table.brief:,} more, with --html, --csv or --json", "dim"))
