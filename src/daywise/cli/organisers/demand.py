"""`daywise demand`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

from daywise.cli.options.groups import grouped
from daywise.cli.options.source import Source
from daywise.cli.printing.reports import Outlets, Smallest
from daywise.cli.printing.terminal import progress

commands = typer.Typer()


@commands.command()
@grouped
def demand(
    source: Source,
    picks: Annotated[Path, typer.Option(metavar="FILE", help="A table of the known attendees' picks.")],
    outlets: Outlets,
    expected: Annotated[int | None, typer.Option(metavar="N", help="The size of the whole crowd, if larger.")] = None,
    revised: Annotated[str | None, typer.Option(metavar="PROGRAMME", help="Compare with this revision.")] = None,
    followed: Annotated[bool, typer.Option("--followed", help="Count every recommended visit in full.")] = False,
    sample: Annotated[int, typer.Option(metavar="N", help="The most plans to make.")] = 2000,
    smallest: Smallest = 5,
    seed: Annotated[int, typer.Option(metavar="N", help="Draws the sample.")] = 0,
) -> None:
    """Forecast attendance against capacity, with the worst clashes, room swaps and crowd flow."""
    from daywise.formats import read_picks
    from daywise.guide import Guide
    from daywise.insights import demand_report, forecast, preview, preview_report
    from daywise.programme import DaywiseError

    programme = source.read()
    guide = Guide(programme, read_picks(picks, programme))
    if expected is not None and expected < len(guide.crowd):
        raise DaywiseError(f"--expected {expected} is fewer than the {len(guide.crowd):,} attendees in {picks}")
    options: dict[str, Any] = {"followed": followed, "sample": sample, "smallest": smallest, "seed": seed}
    options["progress"] = lambda plans, total: progress(plans, "Planning", total)
    if revised:
        later = replace(source, programme=revised, timezone=source.timezone or programme.clock.zone).read()
        change = preview(guide, later, expected, **options)
        found, report, more = change.after, preview_report(change), {"better": change.better, "worse": change.worse}
    else:
        found = forecast(guide, expected, **options)
        report, more = demand_report(found), {}
    names = "known", "planned", "expected", "smallest", "simulated", "seats_short"
    outlets.show(report, "preview" if revised else "demand", **{name: getattr(found, name) for name in names}, **more)
