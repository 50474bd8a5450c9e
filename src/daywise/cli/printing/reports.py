"""Shows a report of `insights` in the terminal, or as JSON."""

from typing import TYPE_CHECKING

import rich.table

from daywise.cli.printing.terminal import console, plain, print_json, print_line

if TYPE_CHECKING:
    from daywise.insights import Report, Table

MAX_UNWRAPPED_WIDTH = 12  # Characters, as in "Sat 24 09:00".
COLUMN_PADDING = 2


def print_report(report: "Report") -> None:
    print_line(report.title, "bold")
    print_line(report.lead)
    print_line()
    print_line("\n".join(f"{value:>9}  {label}" for value, label in report.facts))
    for section in report.sections:
        print_line()
        print_line(section.title, "bold underline")
        print_line(section.note, "dim")
        for table in section.tables:
            _print_table(table)


def print_report_json(report: "Report", summary: dict[str, object]) -> None:
    """The first line holds the summary; each other line is a row, with the name of its table."""
    print_json({"table": "summary", **summary})
    for name, table in report.tables.items():
        for record in table.records():
            print_json({"table": name, **record})


def _print_table(table: "Table") -> None:
    print_line()
    print_line(table.title, "bold")
    if not table.rows:
        print_line(table.empty)
        return
    console().print(_grid(table))
    if len(table.rows) > table.brief:
        print_line(f"and {len(table.rows) - table.brief:,} more, with --html, --csv or --json", "dim")


def _grid(table: "Table") -> rich.table.Table:
    """Numbers and times keep their width, so that only names wrap in a narrow terminal."""
    rows = table.texts()[: table.brief]
    labels = [column.label for column in table.columns]
    natural_width = sum(max(map(len, cells)) + COLUMN_PADDING for cells in zip(labels, *rows, strict=True))
    crowded = natural_width > console().width
    grid = rich.table.Table(box=None, pad_edge=False, collapse_padding=crowded, header_style="dim")
    for column, cells in zip(table.columns, zip(*rows, strict=True), strict=True):
        width = max(map(len, (*cells, *column.label.split())))
        grid.add_column(
            plain(column.label),
            justify="right" if column.numeric else "left",
            overflow="fold",
            width=width if width <= MAX_UNWRAPPED_WIDTH else None,
        )
    for row in rows:
        grid.add_row(*map(plain, row))
    return grid
