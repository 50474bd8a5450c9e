"""`daywise inspect` and `daywise convert`."""

import io
import sys
from collections.abc import Sequence
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from daywise.cli.attendees.diff import diff, span
from daywise.cli.options.groups import grouped
from daywise.cli.options.source import Source
from daywise.cli.printing.terminal import AsJson, console, plain, print_json, print_table, warn

if TYPE_CHECKING:
    from daywise.programme import Activity, Programme, Showing

commands = typer.Typer()
SHOWN = 12  # rows of each list, without --all


@commands.command()
@grouped
def inspect(
    source: Source,
    everything: Annotated[bool, typer.Option("--all", help="List every showing, and shorten no list.")] = False,
    as_json: AsJson = False,
) -> None:
    """Show what a programme holds, what was guessed, and what could not be used."""
    programme = source.read()
    if not as_json:
        return _describe(programme, everything)
    showings = [_showing(activity, showing) for activity in programme.activities for showing in activity.showings]
    about = {"title": programme.title, "timezone": programme.clock.zone, "days": programme.days}
    return print_json(about | {"rooms": programme.rooms, "showings": showings, "skipped": programme.skipped})


@commands.command()
@grouped
def convert(
    source: Source,
    target: Annotated[Path | None, typer.Argument(metavar="[TABLE.csv]", help="By default, standard output.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace files that exist.")] = False,
) -> None:
    """Write a programme as a table to correct in a spreadsheet, with a table of its rooms beside it."""
    from daywise.formats import write_programme, write_rooms, write_travel
    from daywise.programme import DaywiseError

    programme = source.read()
    if target is None:
        write_programme(table := io.StringIO(), programme)
        text = table.getvalue()
        sys.stdout.buffer.write((plain(text).plain if sys.stdout.isatty() else text).encode())
        return
    if target.suffix.lower() != ".csv":
        raise DaywiseError(
            f"{target}: the table is written as CSV, which spreadsheets open; give a name ending in .csv"
        )
    writers = {target: write_programme, target.with_stem(f"{target.stem}-rooms"): write_rooms}
    if programme.travel:
        writers[target.with_stem(f"{target.stem}-travel")] = write_travel
    for path in writers:
        if path.exists() and not force:
            raise DaywiseError(f"{path} exists and may hold your corrections; --force replaces it")
    for path, write in writers.items():
        write(path, programme)
    options = zip(("", "--rooms ", "--travel "), writers, strict=False)
    warn(f"Written. Read it back as: {' '.join(f'{option}{path}' for option, path in options)}")


commands.command()(diff)


def _minutes(length: timedelta) -> float:
    minutes = length / timedelta(minutes=1)
    return int(minutes) if minutes.is_integer() else minutes


def _showing(activity: "Activity", showing: "Showing") -> dict[str, object]:
    return {
        "activity": activity.id,
        "title": activity.title,
        "room": showing.room,
        "start": showing.opens,
        "end": showing.closes,
        "duration": _minutes(showing.duration),
        "drop_in": showing.drop_in,
        "filler": activity.filler,
    }


def _describe(programme: "Programme", everything: bool) -> None:
    def section(title: str, header: tuple[str, ...], rows: Sequence[tuple[object, ...]]) -> None:
        if rows:
            console().print(plain(f"\n{title}", "bold"))
            print_table("", header, rows if everything else rows[:SHOWN])
            if len(rows) > SHOWN and not everything:
                console().print(plain(f"… and {len(rows) - SHOWN} more (--all lists them)", "dim"))

    activities, rooms = programme.activities, programme.rooms
    pairs = [pair for day in programme.by_day.values() for pair in day]
    placed = sum(room.latitude is not None for room in rooms)
    console().print(plain(programme.title, "bold"))
    console().print(
        plain(
            f"{len(activities):,} activities, {len(pairs):,} showings, {len(rooms)} rooms ({placed} with a position)\n"
            f"Times are in {programme.clock.zone}; days end at {programme.clock.day_change:%H:%M}"
        )
    )
    days = [
        (f"{day:%a %Y-%m-%d}", len(on), f"{on[0][1].opens:%H:%M}", f"{max(s.closes for _, s in on):%H:%M}")
        for day, on in programme.by_day.items()
    ]
    section("Days", ("day", "showings", "from", "until"), days)
    offered = [(activity, showing) for activity, showing in pairs if not activity.filler]
    drop_ins = {a.id: (a.title, span(s), f"{_minutes(s.duration)} min") for a, s in offered[::-1] if s.drop_in}
    section("Drop-ins (--whole NAME undoes one)", ("title", "first open", "visit"), [*drop_ins.values()][::-1])
    long = {a.id: (a.title, span(s)) for a, s in offered if s.duration >= timedelta(hours=4)}
    section("Long, and attended whole (--drop-in NAME changes one)", ("title", "when"), [*long.values()])
    section("Never recommended", ("title",), [(t,) for t in dict.fromkeys(a.title for a in activities if a.filler)])
    section("Skipped", ("where", "reason"), [(entry.where, entry.reason) for entry in programme.skipped])
    if everything:
        section("Showings", ("when", "room", "title", "id"), [(span(s), s.room, a.title, a.id) for a, s in pairs])
