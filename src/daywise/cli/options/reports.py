"""The options of every command that makes a report."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from daywise.cli.options.common import AsJson
from daywise.cli.printing.reports import print_report, print_report_json
from daywise.cli.printing.terminal import warn

if TYPE_CHECKING:
    from daywise.insights import Report


@dataclass(frozen=True)
class ReportOptions:
    """Where a report goes."""

    html: Annotated[Path | None, typer.Option(metavar="FILE", help="Write one self-contained page with charts.")] = None
    csv: Annotated[Path | None, typer.Option(metavar="FOLDER", help="Write each table in full, as a CSV file.")] = None
    json: AsJson = False

    def deliver(self, report: "Report", prefix: str, summary: dict[str, object]) -> None:
        """`prefix` starts the CSV files' names, which spares the user's own picks.csv. `summary` is for `--json`."""
        if self.html:
            self.html.write_text(report.html(), encoding="utf-8")
            warn(f"Wrote {self.html}")
        if self.csv:
            self.csv.mkdir(parents=True, exist_ok=True)
            for name, table in report.tables.items():
                table.write_csv(self.csv / f"{prefix}-{name}.csv")
            warn(f"Wrote {len(report.tables)} tables to {self.csv}")
        if self.json:
            print_report_json(report, summary)
        else:
            print_report(report)
