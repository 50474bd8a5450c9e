"""Charts of an evaluation and of a transition graph."""

from collections.abc import Mapping, Sequence
from math import ceil, cos, pi, sin
from typing import TYPE_CHECKING

from daywise.evaluation import Results
from daywise.insights.reports.charts import BLUE, COLOURS, INK, MUTED, ORANGE, Chart, shorten
from daywise.scoring.papers import STRATEGY_2
from daywise.scoring.papers.transitions import Graph

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

MAX_NODES = 16
MAX_EDGES = 24
"""With more nodes or arrows, their labels run into each other."""
MAX_LEVEL_LABELS = 4
"""More names of parts than this fit under a panel only at a slant."""
BEND = 0.15
"""Of an arrow, so that those there and back lie apart."""
LABEL_ALONG = 0.4
"""Where an arrow's label lies: off its middle, where the arrows between opposite nodes would all meet."""
_TITLES = {"mae": "MAE (lower is better)", "rmse": "RMSE (lower is better)", "auc": "AUC"}

_Point = tuple[float, float]


def evaluation_charts(results: Results) -> list[Chart]:
    """Each figure with its interval and, if the protocol has parts, the counterpart of the 2017 paper's Figure 1."""
    charts = [_intervals_chart(results)]
    if len(results.parts) > 1:
        charts.append(_parts_chart(results))
    return charts


def _panels(figure: "Figure", metrics: Sequence[str], columns: int, *, sharey: bool = False) -> dict[str, "Axes"]:
    """A titled panel for each metric."""
    grid = figure.subplots(ceil(len(metrics) / columns), columns, sharey=sharey, squeeze=False).ravel()
    for spare in grid[len(metrics) :]:
        spare.remove()
    panels = dict(zip(metrics, grid, strict=False))
    for metric, axes in panels.items():
        axes.set_title(_TITLES.get(metric, metric))
    return panels


def _intervals_chart(results: Results) -> Chart:
    methods = results.methods
    columns = 2 if len(results.metrics) == 4 else min(3, len(results.metrics))
    rows = ceil(len(results.metrics) / columns)

    def draw(figure: "Figure") -> None:
        for metric, axes in _panels(figure, results.metrics, columns, sharey=True).items():
            for position, method in enumerate(methods):
                if (method, metric) in results:
                    estimate = results[method, metric]
                    colour = ORANGE if method == "default" else BLUE
                    axes.plot([estimate.low, estimate.high], [position, position], color=colour)
                    axes.plot(estimate.value, position, "o", color=colour, markersize=4)
            axes.set_ylim(len(methods) - 0.5, -0.5)
            axes.set_yticks(range(len(methods)), [shorten(method, 30) for method in methods])
            axes.locator_params("x", nbins=5)
            axes.grid()

    height = rows * (0.8 + 0.22 * len(methods))
    return Chart("intervals", "Each method's mean, with its 95% interval", draw, height)


def _parts_chart(results: Results) -> Chart:
    """A model has one colour under both strategies, and the second is dashed."""
    parts = results.parts
    columns = min(2, len(results.metrics))
    rows = ceil(len(results.metrics) / columns)
    models = list(dict.fromkeys(method.removesuffix(STRATEGY_2) for method in results.methods))

    def colour_of(method: str) -> str:
        if method == "default":
            return INK
        return COLOURS[models.index(method.removesuffix(STRATEGY_2)) % len(COLOURS)]

    def draw(figure: "Figure") -> None:
        lines = {}
        for metric, axes in _panels(figure, results.metrics, columns).items():
            for method in results.methods:
                positions = [position for position, part in enumerate(parts) if (method, metric, part) in results]
                values = [results[method, metric, parts[position]].value for position in positions]
                style = "--" if method.endswith(STRATEGY_2) else "-"
                [line] = axes.plot(positions, values, style, color=colour_of(method), marker=".")
                lines[shorten(method, 30)] = line
            axes.set_xticks(range(len(parts)), parts, rotation=30 if len(parts) > MAX_LEVEL_LABELS else 0)
            axes.grid(axis="y")
        figure.legend(list(lines.values()), list(lines), loc="outside right upper")

    height = max(2.8 * rows, 0.25 * len(results.methods))
    return Chart("parts", "Each metric by day, or by days of history", draw, height, width=10)


def transition_chart(graph: Graph, names: Mapping[str, str] | None = None) -> Chart:
    """Nodes on a circle with their InCount, and arrows with P_T. A large graph shows its busiest parts."""
    busiest = {node for node, _ in graph.in_count.most_common(MAX_NODES)}
    nodes = [node for node in graph.in_count if node in busiest]
    edges = [
        (origin, target)
        for (origin, target), _ in graph.trans_count.most_common()
        if origin != target and {origin, target} <= busiest
    ]
    places = dict(zip(nodes, _clockwise_circle(len(nodes)), strict=True))
    key = "In circles: InCount. On arrows: transition probability."
    if len(nodes) < len(graph.in_count) or len(edges) > MAX_EDGES:
        key += f"\nOnly the busiest {len(nodes)} of {len(graph.in_count)} nodes, and up to {MAX_EDGES} arrows."

    def draw(figure: "Figure") -> None:
        axes = figure.subplots()
        axes.set(xlim=(-2.2, 2.2), ylim=(-1.45, 1.45), aspect="equal", title=key)
        axes.set_axis_off()
        for node, place in places.items():
            name = shorten((names or {}).get(node, node), 26)
            if (node, node) in graph.trans_count:
                name += f" (↻ {graph.probability(node, node):.2f})"
            _draw_node(axes, place, graph.in_count[node], name)
        for origin, target in edges[:MAX_EDGES]:
            _draw_arrow(axes, places[origin], places[target], graph.probability(origin, target))

    return Chart("transitions", "A transition graph", draw, height=8, width=12)


def _clockwise_circle(count: int) -> list[_Point]:
    """Points evenly spread on the unit circle, from the top."""
    angles = (pi / 2 - 2 * pi * number / count for number in range(count))
    return [(cos(angle), sin(angle)) for angle in angles]


def _draw_node(axes: "Axes", place: _Point, count: int, name: str) -> None:
    """The name goes outside the circle: beside the node, or above or below one at the top or the bottom."""
    x, y = place
    axes.plot(x, y, "o", markersize=28, color=BLUE)
    axes.text(x, y, str(count), color="white", size=9, ha="center", va="center_baseline")
    if abs(x) < 0.1:
        axes.text(1.14 * x, 1.22 * y, name, ha="center", va="center")
    else:
        axes.text(1.14 * x, 1.14 * y, name, ha="left" if x > 0 else "right", va="center")


def _draw_arrow(axes: "Axes", origin: _Point, target: _Point, probability: float) -> None:
    arrow = {
        "arrowstyle": "-|>",
        "connectionstyle": f"arc3,rad={BEND}",
        "color": MUTED,
        "lw": 0.6 + probability,
        "shrinkA": 15,
        "shrinkB": 15,
    }
    axes.annotate("", target, origin, arrowprops=arrow)
    # The arc is a quadratic Bézier curve, which lies this far to the side of its chord.
    aside = 2 * LABEL_ALONG * (1 - LABEL_ALONG) * BEND
    dx = target[0] - origin[0]
    dy = target[1] - origin[1]
    x = origin[0] + LABEL_ALONG * dx + aside * dy
    y = origin[1] + LABEL_ALONG * dy - aside * dx
    box = {"facecolor": "white", "edgecolor": "none", "pad": 1}
    axes.text(x, y, f"{probability:.2f}", color=INK, size=8, ha="center", va="center", bbox=box)
