"""`daywise stats`."""

from pathlib import Path
from typing import Annotated

import typer

from daywise.cli.options.common import SmallestGroup
from daywise.cli.options.reports import ReportOptions
from daywise.cli.options.source import SourceOptions, read_history


def stats(
    source: SourceOptions,
    output: ReportOptions,
    picks: Annotated[Path | None, typer.Option(metavar="FILE", help="A table of the attendees' picks.")] = None,
    history: Annotated[
        list[Path] | None, typer.Option(metavar="FOLDER", help="An earlier edition's programme and picks. Repeatable.")
    ] = None,
    smallest: SmallestGroup = 1,
) -> None:
    """Describe a data set as the DEvIR paper does. PROGRAMME may be a DEvIR folder."""
    from daywise.formats.devir import is_devir, read_devir
    from daywise.insights import statistics, statistics_report
    from daywise.programme import DaywiseError

    if is_devir(source.programme):
        if picks:
            raise DaywiseError(f"{source.programme}: a DEvIR folder holds its own picks, so leave out --picks")
        editions = list(read_devir(source.programme, timezone=source.timezone))
    else:
        editions = [source.read_crowd(picks)]
    editions += read_history(history, editions[-1].programme)
    editions.sort(key=lambda edition: edition.programme.days[:1])

    found = statistics(editions, smallest=smallest)
    summary: dict[str, object] = {"editions": len(editions), "smallest": smallest, "simulated": found.simulated}
    output.deliver(statistics_report(found), "stats", summary)
