"""Commands about what people did: `daywise attendance` and `daywise transitions`."""

from datetime import timedelta
from pathlib import Path
from typing import Annotated

import typer

from daywise.cli.options.groups import grouped
from daywise.cli.options.source import Source
from daywise.cli.printing.terminal import AsJson, print_json, print_table, warn

commands = typer.Typer()
GAP = 120
Gap = Annotated[int, typer.Option(metavar="MINUTES", min=0, max=525_600, help="The longest pause in a transition.")]


@commands.command()
@grouped
def attendance(
    source: Source,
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
    programme, presence = source.read(), Presence(radius, share, stay, hold)
    crowd = attendance(read_traces(traces, programme), programme, presence)
    write_picks(output, crowd)
    warn(f"Wrote {len(crowd.who):,} visits by {len(crowd):,} attendees to {output}")


@commands.command()
@grouped
def transitions(
    source: Source,
    picks: Annotated[Path, typer.Option(metavar="FILE", help="A table of picks, best of `attended` ones.")],
    attendee: Annotated[list[str] | None, typer.Option(metavar="ID", help="Repeatable; by default, everyone.")] = None,
    activities: Annotated[bool, typer.Option("--activities", help="Between activities, not categories.")] = False,
    gap: Gap = GAP,
    chart: Annotated[Path | None, typer.Option(metavar="FILE.svg", help="Draw the graph there.")] = None,
    as_json: AsJson = False,
) -> None:
    """Show what tends to follow what: the transition graph between categories or activities."""
    from daywise.formats import read_picks
    from daywise.programme import DaywiseError
    from daywise.scoring.papers.transitions import Transitions, sequences

    if chart and chart.suffix.lower() != ".svg":
        raise DaywiseError(f"{chart}: a chart's name must end in .svg")
    programme = source.read()
    crowd = read_picks(picks, programme)
    people = map(crowd.attendee, dict.fromkeys(attendee or crowd.attendees))
    found = Transitions.of(run for person in people for run in sequences(programme, person, timedelta(minutes=gap)))
    graph = found.activities if activities else found.categories
    names = {node: programme.activity(node).title if activities else node for node in graph.in_count}
    edges = [
        (*edge, n, graph.in_count[edge[1]], graph.probability(*edge)) for edge, n in graph.trans_count.most_common()
    ]
    if as_json:
        for edge in edges:
            print_json(dict(zip(("from", "to", "count", "in_count", "probability"), edge, strict=True)))
    elif edges:
        rows = ((names[origin], names[target], *counts, f"{chance:.2f}") for origin, target, *counts, chance in edges)
        print_table("", ("From", "To", "TransCount", "InCount", "Probability"), rows)
    else:
        warn(f"No two picks follow each other within {gap} minutes.")
    if chart:
        from daywise.insights.reports.research_charts import transition_chart

        chart.write_text(transition_chart(graph, names).svg(), "utf-8")
        warn(f"Wrote {chart}")
