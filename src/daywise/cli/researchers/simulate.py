"""`daywise simulate`."""

from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from daywise.cli.printing.terminal import warn

if TYPE_CHECKING:
    from daywise.programme import Crowd

MAX_EDITIONS = 20  # All are held in memory at once.
LAST_YEAR = 2027  # Fixed, so that a seed gives the same files in any year.
EXAMPLE_ATTENDEES = 300
EXAMPLE_PICKS = 12


class PresetName(StrEnum):
    CRUISE = "cruise"
    COMIC_CON = "comic-con"


def _count(text: str) -> Any:
    return typer.Option(metavar="N", min=1, help=f"{text}, in place of the preset's.", show_default=False)


def simulate(
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="A new or empty folder for the tables.")],
    preset: Annotated[PresetName, typer.Option(help="The size of the event.")] = PresetName.CRUISE,
    example: Annotated[bool, typer.Option("--example", help="Use the built-in festival as the programme.")] = False,
    activities: Annotated[int | None, _count("Activities")] = None,
    days: Annotated[int | None, _count("Days")] = None,
    rooms: Annotated[int | None, _count("Rooms")] = None,
    attendees: Annotated[int | None, _count("Attendees")] = None,
    picks: Annotated[int | None, _count("Mean picks per attendee")] = None,
    editions: Annotated[int, typer.Option(min=1, max=MAX_EDITIONS, help="Earlier ones get a subfolder each.")] = 1,
    traces: Annotated[bool, typer.Option("--traces", help="Also write attendance and noisy positions.")] = False,
    seed: Annotated[int, typer.Option(metavar="N", min=0, help="The same seed gives the same files.")] = 0,
) -> None:
    """Invent a programme and its attendees, for trials and benchmarks."""
    from daywise import formats
    from daywise.evaluation.simulate import PRESETS, simulate_editions, simulate_programme
    from daywise.programme import DaywiseError

    resized = activities or days
    if folder.exists() and any(folder.iterdir()):
        raise DaywiseError(f"{folder}: it is not empty, and nothing in it will be overwritten")
    if example and (resized or rooms or editions > 1):
        raise DaywiseError("--example has one edition, with its own activities, days and rooms")

    size = PRESETS[preset]
    if example:
        size = replace(size, attendees=EXAMPLE_ATTENDEES, picks=EXAMPLE_PICKS)
        programmes = [formats.example()]
    else:
        if rooms is None and not resized:  # A programme of another size gets as many rooms as it needs.
            rooms = size.rooms
        programmes = [
            simulate_programme(
                activities=activities or size.activities, days=days or size.days, rooms=rooms, year=year, seed=seed
            )
            for year in range(LAST_YEAR - editions + 1, LAST_YEAR + 1)
        ]
    crowds = simulate_editions(programmes, attendees or size.attendees, picks=picks or size.picks, seed=seed)
    for crowd in crowds:
        programme = crowd.programme
        target = folder if crowd is crowds[-1] else folder / str(programme.days[0].year)
        _write_edition(crowd, target, seed)
        if traces:
            _write_traces(crowd, target, seed)
        warn(f"Wrote {len(programme.ids):,} activities and {len(crowd):,} simulated attendees to {target}")


def _write_edition(crowd: "Crowd", folder: Path, seed: int) -> None:
    from daywise.formats import write_picks, write_programme, write_rooms
    from daywise.formats.files import TIMEZONE_FILE

    folder.mkdir(parents=True, exist_ok=True)
    (folder / "README.txt").write_text(f"Simulated by Daywise with seed {seed}. Nobody and nothing here is real.\n")
    (folder / TIMEZONE_FILE).write_text(f"{crowd.programme.clock.zone}\n")
    write_programme(folder / "programme.csv", crowd.programme)
    write_rooms(folder / "rooms.csv", crowd.programme)
    write_picks(folder / "picks.csv", crowd)


def _write_traces(crowd: "Crowd", folder: Path, seed: int) -> None:
    from daywise.evaluation.simulate import Fix, simulate_attendance, simulate_traces
    from daywise.formats import write_csv, write_picks

    attended = simulate_attendance(crowd, seed=seed)
    write_picks(folder / "attended.csv", attended)
    write_csv(folder / "traces.csv", Fix._fields, simulate_traces(attended, seed=seed))
