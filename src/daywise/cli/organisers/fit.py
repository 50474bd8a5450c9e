"""`daywise fit`."""

from pathlib import Path
from typing import Annotated

import typer

from daywise.cli.printing.terminal import warn


def fit(
    events: Annotated[
        list[Path], typer.Argument(metavar="FOLDER...", help="Events, each a folder with its programme and picks.")
    ],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="Where to write the weights.")],
    timezone: Annotated[str | None, typer.Option(metavar="ZONE", help="For programmes that name no zone.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")] = False,
) -> None:
    """Fit the recommender's weights on real picks, for --weights or DAYWISE_WEIGHTS."""
    from daywise.formats.picks.editions import read_edition
    from daywise.programme import DaywiseError
    from daywise.scoring.training import fit_weights

    if output.exists() and not force:
        raise DaywiseError(f"{output} exists: choose another name, or give --force to replace it")
    crowds = [read_edition(folder, timezone) for folder in events]
    fit_weights(crowds).write(output)
    picks = sum(len(crowd.who) for crowd in crowds)
    warn(f"Fitted on {picks:,} picks. Use the result with --weights {output}")
