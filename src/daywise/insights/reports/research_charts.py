"""Charts of an evaluation and of a transition graph."""

from math import ceil, cos, pi, sin
from typing import TYPE_CHECKING

from daywise.evaluation import Results
from daywise.insights.reports.charts import BLUE, COLOURS, INK, MUTED, ORANGE, Chart, label
from daywise.scoring.papers import STRATEGY_2
from daywise.scoring.papers.transitions import Graph

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_NODES, MOST_EDGES = 16, 24
_TITLES = {"mae": "MAE (lower is better)", "rmse": "RMSE (lower is better)", "auc": "AUC"}


def evaluation_charts(results: Results) -> list[Chart]:
    """Each figure with its interval and, if the protocol has parts, the counterpart of the 2017 paper's Figure 1."""
    return [_intervals(results), *([_by_part(results)] if len(results.parts) > 1 else [])]


def _title(metric: str) -> str:
    return _TITLES.get(metric, metric)


def _intervals(results: Results) -> Chart:
    columns = min(3, len(results.metrics)) if len(results.metrics) != 4 else 2
    rows = ceil(len(results.metrics) / columns)

    def draw(figure: "Figure") -> None:
        panels = figure.subplots(rows, columns, sharey=True, squeeze=False).ravel()
        for axes, metric in zip(panels, results.metrics, strict=False):
            for position, method in enumerate(results.methods):
                if (method, metric) in results:
                    found, colour = results[method, metric], ORANGE if method == "default" else BLUE
                    axes.plot([found.low, found.high], [position] * 2, color=colour)
                    axes.plot(found.value, position, "o", color=colour, markersize=4)
            axes.set(title=_title(metric), ylim=(len(results.methods) - 0.5, -0.5))
            axes.set_yticks(range(len(results.methods)), [label(method, 30) for method in results.methods])
            axes.locator_params("x", nbins=5)
            axes.grid()
        for axes in panels[len(results.metrics) :]:
            axes.remove()

    height = rows * (0.8 + 0.22 * len(results.methods))
    return Chart("intervals", "Each method's mean, with its 95% interval", draw, height)


def _by_part(results: Results) -> Chart:
    columns = min(2, len(results.metrics))
    rows = ceil(len(results.metrics) / columns)
    models = list(dict.fromkeys(method.removesuffix(STRATEGY_2) for method in results.methods))

    def draw(figure: "Figure") -> None:
        panels, lines = figure.subplots(rows, columns, squeeze=False).ravel(), {}
        for axes, metric in zip(panels, results.metrics, strict=False):
            for method in results.methods:
                known = [k for k, part in enumerate(results.parts) if (method, metric, part) in results]
                values = [results[method, metric, results.parts[k]].value for k in known]
                colour = COLOURS[models.index(method.removesuffix(STRATEGY_2)) % len(COLOURS)]
                colour = INK if method == "default" else colour
                dashes = "--" if method.endswith(STRATEGY_2) else "-"
                [lines[label(method, 30)]] = axes.plot(known, values, dashes, color=colour, marker=".")
            axes.set_title(_title(metric))
            axes.set_xticks(range(len(results.parts)), results.parts, rotation=30 * (len(results.parts) > 4))
            axes.grid(axis="y")
        for axes in panels[len(results.metrics) :]:
            axes.remove()
        figure.legend(list(lines.values()), list(lines), loc="outside right upper")

    height = max(2.8 * rows, 0.25 * len(results.methods))
    return Chart("parts", "Each metric by day, or by days of history", draw, height, width=10)


def transition_chart(graph: Graph, names: dict[str, str] | None = None) -> Chart:
    """Nodes on a circle with their InCount, and arrows with P_T. A large graph shows its busiest parts."""
    kept = {node for node, _ in graph.in_count.most_common(MOST_NODES)}
    nodes = [node for node in graph.in_count if node in kept]
    turns = {node: pi / 2 - 2 * pi * k / len(nodes) for k, node in enumerate(nodes)}
    places = {node: (cos(turn), sin(turn)) for node, turn in turns.items()}
    key = "In circles: InCount. On arrows: transition probability."
    edges = [edge for edge, _ in graph.trans_count.most_common() if edge[0] != edge[1] and kept.issuperset(edge)]
    if len(nodes) < len(graph.in_count) or len(edges) > MOST_EDGES:
        key += f"\nOnly the busiest {len(nodes)} of {len(graph.in_count)} nodes, and up to {MOST_EDGES} arrows."

    def draw(figure: "Figure") -> None:
        axes = figure.subplots()
        axes.set(xlim=(-2.2, 2.2), ylim=(-1.45, 1.45), aspect="equal", title=key)
        axes.set_axis_off()
        for node, (x, y) in places.items():
            axes.plot(x, y, "o", markersize=28, color=BLUE)
            axes.text(x, y, str(graph.in_count[node]), color="white", size=9, ha="center", va="center_baseline")
            loop = f" (↻ {graph.probability(node, node):.2f})" * ((node, node) in graph.trans_count)
            side, rise = "center" if abs(x) < 0.1 else "left" if x > 0 else "right", 1.14 + 0.08 * (abs(x) < 0.1)
            axes.text(1.14 * x, rise * y, label((names or {}).get(node, node), 26) + loop, ha=side, va="center")
        for origin, target in edges[:MOST_EDGES]:
            chance, (x, y), (to_x, to_y) = graph.probability(origin, target), places[origin], places[target]
            arrow = {"arrowstyle": "-|>", "connectionstyle": "arc3,rad=0.15", "color": MUTED, "lw": 0.6 + chance}
            axes.annotate("", (to_x, to_y), (x, y), arrowprops=arrow | {"shrinkA": 15, "shrinkB": 15})
            # On the arc, and off its middle, where the arrows between opposite nodes would all meet.
            along, bulge = 0.4, 2 * 0.4 * 0.6 * 0.15
            at = x + along * (to_x - x) + bulge * (to_y - y), y + along * (to_y - y) - bulge * (to_x - x)
            box = {"facecolor": "white", "edgecolor": "none", "pad": 1}
            axes.text(*at, f"{chance:.2f}", color=INK, size=8, ha="center", va="center", bbox=box)

    return Chart("transitions", "A transition graph", draw, height=8, width=12)
