"""`daywise devir`: data sets in the layout of DEvIR."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from daywise.cli.options.groups import grouped
from daywise.cli.options.source import Source
from daywise.cli.printing.terminal import warn
from daywise.cli.who import read_edition

commands = typer.Typer(help="Build and unpack data sets in the layout of DEvIR.", no_args_is_help=True)
Output = Annotated[
    Path, typer.Option("--output", "-o", metavar="FOLDER", help="A new or empty folder.", file_okay=False)
]


@commands.command()
@grouped
def build(
    source: Source,
    picks: Annotated[Path, typer.Option(metavar="FILE", help="The picks; a column `private` leaves people out.")],
    output: Output,
    history: Annotated[list[Path] | None, typer.Option(metavar="FOLDER", help="An earlier edition.")] = None,
    private: Annotated[Path | None, typer.Option(metavar="FILE", help="A table of attendees to leave out.")] = None,
    stated: Annotated[bool, typer.Option(help="Take durations that descriptions state.")] = True,
    durations: Annotated[Path | None, typer.Option(metavar="FILE", help="A table of activity and minutes.")] = None,
    minutes: Annotated[list[str] | None, typer.Option(metavar="CATEGORY=N", help="A category's duration.")] = None,
) -> None:
    """Turn a programme and its picks into a data set with pseudonyms, for sharing."""
    from daywise.formats import devir, read_picks
    from daywise.programme import DaywiseError

    by_category = dict(devir.PAPER_MINUTES)
    for text in minutes or ():
        category, _, number = text.rpartition("=")
        if not (category and number.strip().isdecimal()):
            raise DaywiseError(f"--minutes {text!r} is not a category with its minutes, such as Signings=20")
        by_category[category] = float(number)
    rules = devir.Durations(stated, devir.read_minutes(durations) if durations else {}, by_category)
    programme = source.read()
    editions = [*(read_edition(folder, programme.clock.zone) for folder in history or ()), read_picks(picks, programme)]
    hidden = devir.read_private(private) if private else set()
    for file in (picks, *(file for folder in history or () for file in folder.glob("picks.*"))):
        hidden |= devir.read_private(file, listed=False)
    shared = devir.anonymised([replace(e, programme=rules.apply(e.programme)) for e in editions], hidden)
    devir.write_devir(shared, output)
    before, after = (len({name for edition in some for name in edition.attendees}) for some in (editions, shared))
    warn(f"Wrote {after:,} attendees to {output}, and left out {before - after:,} private ones.")


@commands.command()
def unpack(
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="A data set in the layout of DEvIR.")],
    output: Output,
    timezone: Annotated[str | None, typer.Option(metavar="ZONE", help="By default, San Diego's.")] = None,
) -> None:
    """Write each edition as Daywise's own tables, which every command reads."""
    from daywise.formats import devir

    for place in devir.unpack(devir.read_devir(folder, timezone=timezone), output):
        warn(f"Wrote {place}")
