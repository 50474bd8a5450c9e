"""Single options that several commands have."""

from pathlib import Path
from typing import Annotated

import typer

DEFAULT_DATABASE = "daywise.db"
DEFAULT_TOP = 10
DEFAULT_GAP_MINUTES = 120  # The papers' `MAX_GAP`, which cannot be imported without NumPy.
MAX_GAP_MINUTES = 365 * 24 * 60  # Longer than any event, and far from what overflows a date.

AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object per line.")]
Top = Annotated[int, typer.Option(min=1, metavar="N", help="How many to list.")]
CrowdPicks = Annotated[Path | None, typer.Option(metavar="FILE", help="A table of the crowd's picks.")]
DatabaseUrl = Annotated[
    str, typer.Option(metavar="URL", envvar="DAYWISE_DATABASE", help="A SQLite file, or postgresql://USER@HOST/NAME.")
]
GapMinutes = Annotated[
    int, typer.Option(metavar="MINUTES", min=0, max=MAX_GAP_MINUTES, help="The longest pause in a transition.")
]
SmallestGroup = Annotated[
    int, typer.Option("--smallest-group", metavar="N", help="Hide smaller groups, and round counts to multiples of it.")
]
