"""`daywise devir`: data sets in the layout of DEvIR."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from daywise.cli.options.source import SourceOptions, read_history
from daywise.cli.printing.terminal import warn

if TYPE_CHECKING:
    from daywise.programme import Crowd

OutputFolder = Annotated[
    Path, typer.Option("--output", "-o", metavar="FOLDER", help="A new or empty folder.", file_okay=False)
]


def build(
    source: SourceOptions,
    picks: Annotated[Path, typer.Option(metavar="FILE", help="The picks; a column `private` leaves people out.")],
    output: OutputFolder,
    history: Annotated[list[Path] | None, typer.Option(metavar="FOLDER", help="An earlier edition.")] = None,
    private: Annotated[Path | None, typer.Option(metavar="FILE", help="A table of attendees to leave out.")] = None,
    stated: Annotated[bool, typer.Option(help="Take durations that descriptions state.")] = True,
    durations: Annotated[Path | None, typer.Option(metavar="FILE", help="A table of activity and minutes.")] = None,
    minutes: Annotated[list[str] | None, typer.Option(metavar="CATEGORY=N", help="A category's duration.")] = None,
) -> None:
    """Turn a programme and its picks into a data set with pseudonyms, for sharing."""
    from daywise.formats import devir
    from daywise.formats.picks.editions import PICKS_PATTERN

    by_category = dict(devir.PAPER_MINUTES)
    by_category.update(map(_parse_minutes, minutes or ()))
    by_activity = devir.read_minutes(durations) if durations else {}
    duration_rules = devir.Durations(stated, by_activity, by_category)
    crowd = source.read_crowd(picks)
    editions = [*read_history(history, crowd.programme), crowd]

    hidden = devir.read_private(private) if private else set()
    earlier_picks = [file for folder in history or () for file in folder.glob(PICKS_PATTERN)]
    for file in (picks, *earlier_picks):
        hidden |= devir.read_private(file, listed=False)

    timed = [replace(edition, programme=duration_rules.apply(edition.programme)) for edition in editions]
    shared = devir.anonymised(timed, hidden)
    devir.write_devir(shared, output)
    written = _count_people(shared)
    warn(f"Wrote {written:,} attendees to {output}, and left out {_count_people(editions) - written:,} private ones.")


def unpack(
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="A data set in the layout of DEvIR.")],
    output: OutputFolder,
    timezone: Annotated[str | None, typer.Option(metavar="ZONE", help="By default, San Diego's.")] = None,
) -> None:
    """Write each edition as Daywise's own tables, which every command reads."""
    from daywise.formats import devir

    editions = devir.read_devir(folder, timezone=timezone)
    for written in devir.unpack(editions, output):
        warn(f"Wrote {written}")


def _parse_minutes(text: str) -> tuple[str, float]:
    from daywise.programme import DaywiseError

    category, _, number = text.rpartition("=")
    if not (category and number.strip().isdecimal()):
        raise DaywiseError(f"--minutes {text!r} is not a category with its minutes, such as Signings=20")
    return category, float(number)


def _count_people(editions: Iterable["Crowd"]) -> int:
    return len({id for edition in editions for id in edition.attendees})
