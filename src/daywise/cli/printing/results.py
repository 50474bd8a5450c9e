"""Shows the results of an evaluation in the terminal."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from daywise.cli.printing.terminal import print_table

if TYPE_CHECKING:
    from daywise.evaluation import Disagreement, Figure, Results


def print_results(results: "Results", protocol: str) -> None:
    """Each metric over all parts, the last one part by part, and the plans of each solver."""
    from daywise.evaluation import ALL, SIMILARITY

    of_plans = [metric for metric in results.metrics if metric.startswith(SIMILARITY)]
    of_scores = [metric for metric in results.metrics if metric not in of_plans]
    attendees = max(figure.attendees for figure in results)
    tested = "labels" if protocol == "interests" else "attendees"
    print(f"Protocol {protocol}, {attendees:,} {tested}. After ±: half the width of the 95% bootstrap interval.")
    if of_scores:
        _print_by_method("Scores", results, {metric: (metric, ALL) for metric in of_scores})
    if of_scores and len(results.parts) > 1:
        headline = of_scores[-1]
        parts_are = "days of history" if protocol == "2017" else "day"
        _print_by_method(f"{headline} by {parts_are}", results, {part: (headline, part) for part in results.parts})
    if of_plans:
        columns = {metric.removeprefix(SIMILARITY): (metric, ALL) for metric in of_plans}
        _print_by_method("Similarity of plans, by solver", results, columns)


def print_ratios(baseline: str, ratios: Sequence["Figure"]) -> None:
    rows = [
        (ratio.method, ratio.metric, f"{ratio.value:.3f}", f"{ratio.low:.3f} to {ratio.high:.3f}") for ratio in ratios
    ]
    print_table(f"\nPaired with {baseline}", ("Method", "Metric", "Ratio", "95% interval"), rows)


def print_transition_gains(ratios: Sequence["Figure"]) -> None:
    rows = [
        (ratio.method, ratio.part, f"{ratio.value - 1:+.1%}", f"{ratio.low - 1:+.1%} to {ratio.high - 1:+.1%}")
        for ratio in ratios
    ]
    print_table("\nils-tp over ils", ("Method", "Part", "Gain", "95% interval"), rows)


def print_disagreement(disagreement: "Disagreement") -> None:
    rows = [(figure.metric, _format_figure(figure), figure.attendees) for figure in disagreement]
    print_table("\nInterest against attendance", ("", "Share", "Attendees"), rows)


def _print_by_method(title: str, results: "Results", columns: dict[str, tuple[str, str]]) -> None:
    """`columns` gives the metric and the part under each heading. A method with none of them gets no row."""
    rows = []
    for method in results.methods:
        keys = [(method, metric, part) for metric, part in columns.values()]
        cells = [_format_figure(results[key]) if key in results else "" for key in keys]
        if any(cells):
            rows.append((method, *cells))
    print_table(f"\n{title}", ("Method", *columns), rows)


def _format_figure(figure: "Figure") -> str:
    return f"{figure.value:.3f} ±{(figure.high - figure.low) / 2:.3f}"
