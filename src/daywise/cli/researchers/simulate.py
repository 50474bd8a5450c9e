"""`daywise simulate`."""

from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from daywise.cli.printing.terminal import warn

commands = typer.Typer()
MOST_EDITIONS, LAST_YEAR = 20, 2027


class Size(StrEnum):
    CRUISE = "cruise"
    COMIC_CON = "comic-con"


def _count(text: str) -> Any:
    return typer.Option(metavar="N", min=1, help=f"{text}, in place of the preset's.", show_default=False)


@commands.command()
def simulate(
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="A new or empty folder for the tables.")],
    preset: Annotated[Size, typer.Option(help="The size of the event.")] = Size.CRUISE,
    example: Annotated[bool, typer.Option("--example", help="Use the built-in festival as the programme.")] = False,
    activities: Annotated[int | None, _count("Activities")] = None,
    days: Annotated[int | None, _count("Days")] = None,
    rooms: Annotated[int | None, _count("Rooms")] = None,
    attendees: Annotated[int | None, _count("Attendees")] = None,
    picks: Annotated[int | None, _count("Mean picks per attendee")] = None,
    editions: Annotated[int, typer.Option(min=1, max=MOST_EDITIONS, help="Earlier ones get a subfolder each.")] = 1,
    traces: Annotated[bool, typer.Option("--traces", help="Also write attendance and noisy positions.")] = False,
    seed: Annotated[int, typer.Option(metavar="N", min=0, help="The same seed gives the same files.")] = 0,
) -> None:
    """Invent a programme and its attendees, for trials and benchmarks."""
    from daywise import formats
    from daywise.evaluation import simulate as invent
    from daywise.programme import DaywiseError

    if folder.exists() and any(folder.iterdir()):
        raise DaywiseError(f"{folder}: it is not empty, and nothing in it will be overwritten")
    if example and (activities or days or rooms or editions > 1):
        raise DaywiseError("--example has one edition, with its own activities, days and rooms")
    size = replace(invent.PRESETS[preset], attendees=300, picks=12) if example else invent.PRESETS[preset]
    programmes = [
        formats.example()
        if example
        else invent.simulate_programme(
            activities=activities or size.activities,
            days=days or size.days,
            rooms=rooms or (None if activities or days else size.rooms),
            year=year + 1,
            seed=seed,
        )
        for year in range(LAST_YEAR - editions, LAST_YEAR)
    ]
    crowds = invent.simulate_editions(programmes, attendees or size.attendees, picks=picks or size.picks, seed=seed)
    for crowd in crowds:
        programme = crowd.programme
        place = folder if crowd is crowds[-1] else folder / str(programme.days[0].year)
        place.mkdir(parents=True, exist_ok=True)
        (place / "README.txt").write_text(f"Simulated by Daywise with seed {seed}. Nobody and nothing here is real.\n")
        (place / "timezone.txt").write_text(f"{programme.clock.zone}\n")
        formats.write_programme(place / "programme.csv", programme)
        formats.write_rooms(place / "rooms.csv", programme)
        formats.write_picks(place / "picks.csv", crowd)
        if traces:
            attended = invent.simulate_attendance(crowd, seed=seed)
            formats.write_picks(place / "attended.csv", attended)
            formats.write_csv(place / "traces.csv", invent.Fix._fields, invent.simulate_traces(attended, seed=seed))
        warn(f"Wrote {len(programme.ids):,} activities and {len(crowd):,} simulated attendees to {place}")
