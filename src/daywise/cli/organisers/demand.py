"""`daywise demand`."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from daywise.cli.options.common import SmallestGroup
from daywise.cli.options.reports import ReportOptions
from daywise.cli.options.source import SourceOptions
from daywise.cli.printing.terminal import progress

if TYPE_CHECKING:
    from daywise.insights import Demand


def demand(
    source: SourceOptions,
    picks: Annotated[Path, typer.Option(metavar="FILE", help="A table of the known attendees' picks.")],
    output: ReportOptions,
    expected: Annotated[int | None, typer.Option(metavar="N", help="The size of the whole crowd, if larger.")] = None,
    revised: Annotated[str | None, typer.Option(metavar="PROGRAMME", help="Compare with this revision.")] = None,
    followed: Annotated[bool, typer.Option("--followed", help="Count every recommended visit in full.")] = False,
    sample: Annotated[int, typer.Option(metavar="N", help="The most plans to make.")] = 2000,
    smallest: SmallestGroup = 5,
    seed: Annotated[int, typer.Option(metavar="N", help="Draws the sample.")] = 0,
) -> None:
    """Forecast attendance against capacity, with the worst clashes, room swaps and crowd flow."""
    from daywise.guide import Guide
    from daywise.insights import demand_report, forecast, preview, preview_report
    from daywise.programme import DaywiseError

    crowd = source.read_crowd(picks)
    if expected is not None and expected < len(crowd):
        raise DaywiseError(f"--expected {expected} is fewer than the {len(crowd):,} attendees in {picks}")
    guide = Guide(crowd.programme, crowd)
    settings: dict[str, Any] = {
        "followed": followed,
        "sample": sample,
        "smallest": smallest,
        "seed": seed,
        "progress": lambda plans, total: progress(plans, "Planning", total),
    }
    if revised:
        later = replace(source, programme=revised, timezone=source.timezone or crowd.programme.clock.zone).read()
        comparison = preview(guide, later, expected, **settings)
        summary = _summary(comparison.after) | {"better": comparison.better, "worse": comparison.worse}
        output.deliver(preview_report(comparison), "preview", summary)
    else:
        found = forecast(guide, expected, **settings)
        output.deliver(demand_report(found), "demand", _summary(found))


def _summary(forecast: "Demand") -> dict[str, object]:
    return {
        "known": forecast.known,
        "planned": forecast.planned,
        "expected": forecast.expected,
        "smallest": forecast.smallest,
        "simulated": forecast.simulated,
        "seats_short": forecast.seats_short,
    }
