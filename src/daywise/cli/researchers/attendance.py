"""`daywise attendance`."""

from pathlib import Path
from typing import Annotated

import typer

from daywise.cli.options.source import SourceOptions
from daywise.cli.printing.terminal import warn


def attendance(
    source: SourceOptions,
    traces: Annotated[Path, typer.Option(metavar="FILE", help="Attendee, time, and a room or coordinates.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="The new table of picks.")],
    radius: Annotated[float, typer.Option(metavar="METRES", help="How far from a room is still in it.")] = 30,
    share: Annotated[float, typer.Option(help="The least part of an activity that counts as attending.")] = 0.5,
    stay: Annotated[float, typer.Option(metavar="MINUTES", help="Anything shorter is passing by.")] = 4,
    hold: Annotated[float | None, typer.Option(metavar="MINUTES", help="How long a last fix holds.")] = None,
) -> None:
    """Work out from traces of position who attended what, in which order."""
    from daywise.formats import write_picks
    from daywise.formats.picks.attendance import Presence, attendance
    from daywise.formats.picks.traces import read_traces
    from daywise.programme import DaywiseError

    if output.exists():
        raise DaywiseError(f"{output}: it exists already; name a new file")
    programme = source.read()
    presence = Presence(radius, share, stay, hold)
    crowd = attendance(read_traces(traces, programme), programme, presence)
    write_picks(output, crowd)
    warn(f"Wrote {len(crowd.who):,} visits by {len(crowd):,} attendees to {output}")
