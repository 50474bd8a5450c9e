"""`daywise stats`."""

from pathlib import Path
from typing import Annotated

import typer

from daywise.cli.options.groups import grouped
from daywise.cli.options.source import Source
from daywise.cli.printing.reports import Outlets, Smallest
from daywise.cli.who import read_edition

commands = typer.Typer()


@commands.command()
@grouped
def stats(
    source: Source,
    outlets: Outlets,
    picks: Annotated[Path | None, typer.Option(metavar="FILE", help="A table of the attendees' picks.")] = None,
    history: Annotated[
        list[Path] | None, typer.Option(metavar="FOLDER", help="An earlier edition's programme and picks. Repeatable.")
    ] = None,
    smallest: Smallest = 1,
) -> None:
    """Describe a data set as the DEvIR paper does. PROGRAMME may be a DEvIR folder."""
    from daywise.formats import read_picks
    from daywise.formats.devir import is_devir, read_devir
    from daywise.insights import statistics, statistics_report
    from daywise.programme import Crowd, DaywiseError

    if is_devir(source.programme):
        if picks:
            raise DaywiseError(f"{source.programme}: a DEvIR folder holds its own picks, so leave out --picks")
        editions = list(read_devir(source.programme, timezone=source.timezone))
    else:
        programme = source.read()
        editions = [read_picks(picks, programme) if picks else Crowd.of(programme)]
    editions += [read_edition(folder, editions[-1].programme.clock.zone) for folder in history or ()]
    found = statistics(sorted(editions, key=lambda crowd: crowd.programme.days[:1]), smallest=smallest)
    outlets.show(
        statistics_report(found), "stats", editions=len(editions), smallest=smallest, simulated=found.simulated
    )
