"""`daywise convert`."""

import io
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from daywise.cli.options.source import SourceOptions
from daywise.cli.printing.terminal import plain, warn

if TYPE_CHECKING:
    from daywise.programme import Programme


def convert(
    source: SourceOptions,
    target: Annotated[Path | None, typer.Argument(metavar="[TABLE.csv]", help="By default, standard output.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace files that exist.")] = False,
) -> None:
    """Write a programme as a table to correct in a spreadsheet, with a table of its rooms beside it."""
    programme = source.read()
    if target is None:
        _print_table(programme)
    else:
        _write_tables(programme, target, force=force)


def _print_table(programme: "Programme") -> None:
    """Exactly as in a file, unless it goes to a terminal, which must not be sent control characters."""
    from daywise.formats import write_programme

    table = io.StringIO()
    write_programme(table, programme)
    text = table.getvalue()
    if sys.stdout.isatty():
        text = plain(text).plain
    sys.stdout.buffer.write(text.encode())


def _write_tables(programme: "Programme", target: Path, *, force: bool) -> None:
    from daywise.formats import write_programme, write_rooms, write_travel
    from daywise.programme import DaywiseError

    if target.suffix.lower() != ".csv":
        raise DaywiseError(
            f"{target}: the table is written as CSV, which spreadsheets open; give a name ending in .csv"
        )
    rooms = target.with_stem(f"{target.stem}-rooms")
    writers = {target: write_programme, rooms: write_rooms}
    arguments = f"{target} --rooms {rooms}"
    if programme.travel:
        travel = target.with_stem(f"{target.stem}-travel")
        writers[travel] = write_travel
        arguments += f" --travel {travel}"

    for path in writers:
        if path.exists() and not force:
            raise DaywiseError(f"{path} exists and may hold your corrections; --force replaces it")
    for path, write in writers.items():
        write(path, programme)
    warn(f"Written. Read it back as: {arguments}")
