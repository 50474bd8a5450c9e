"""`daywise transitions`."""

from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from daywise.cli.options.common import DEFAULT_GAP_MINUTES, AsJson, GapMinutes
from daywise.cli.options.source import SourceOptions
from daywise.cli.printing.terminal import print_json, print_table, warn

if TYPE_CHECKING:
    from daywise.scoring.papers.transitions import Graph


def transitions(
    source: SourceOptions,
    picks: Annotated[Path, typer.Option(metavar="FILE", help="A table of picks, best of `attended` ones.")],
    attendee: Annotated[list[str] | None, typer.Option(metavar="ID", help="Repeatable; by default, everyone.")] = None,
    activities: Annotated[bool, typer.Option("--activities", help="Between activities, not categories.")] = False,
    gap: GapMinutes = DEFAULT_GAP_MINUTES,
    chart: Annotated[Path | None, typer.Option(metavar="FILE.svg", help="Draw the graph there.")] = None,
    as_json: AsJson = False,
) -> None:
    """Show what tends to follow what: the transition graph between categories or activities."""
    from daywise.programme import DaywiseError
    from daywise.scoring.papers.transitions import Transitions, sequences

    if chart and chart.suffix.lower() != ".svg":
        raise DaywiseError(f"{chart}: a chart's name must end in .svg")
    crowd = source.read_crowd(picks)
    programme = crowd.programme
    people = map(crowd.attendee, dict.fromkeys(attendee or crowd.attendees))
    graphs = Transitions.of(run for person in people for run in sequences(programme, person, timedelta(minutes=gap)))
    graph = graphs.activities if activities else graphs.categories
    labels = {node: programme.activity(node).title if activities else node for node in graph.in_count}

    if as_json:
        _print_edges_json(graph)
    elif graph.trans_count:
        _print_edges(graph, labels)
    else:
        warn(f"No two picks follow each other within {gap} minutes.")
    if chart:
        from daywise.insights.reports.research_charts import transition_chart

        chart.write_text(transition_chart(graph, labels).svg(), "utf-8")
        warn(f"Wrote {chart}")


def _print_edges(graph: "Graph", labels: dict[str, str]) -> None:
    rows = [
        (labels[origin], labels[target], count, graph.in_count[target], f"{graph.probability(origin, target):.2f}")
        for (origin, target), count in graph.trans_count.most_common()
    ]
    print_table("", ("From", "To", "TransCount", "InCount", "Probability"), rows)


def _print_edges_json(graph: "Graph") -> None:
    for (origin, target), count in graph.trans_count.most_common():
        print_json(
            {
                "from": origin,
                "to": target,
                "count": count,
                "in_count": graph.in_count[target],
                "probability": graph.probability(origin, target),
            }
        )
