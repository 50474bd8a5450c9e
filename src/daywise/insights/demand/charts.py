"""The charts of a forecast."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from daywise.insights.demand.flows import Flow
from daywise.insights.demand.forecasts import Forecast
from daywise.insights.reports.charts import BLUE, INK, MUTED, ORANGE, Chart, label, legend

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_BARS, MOST_PLACES = 15, 12


def seats_chart(showings: Sequence[Forecast]) -> tuple[Chart, ...]:
    """The first showings that have a forecast, each with its range and its room's capacity."""
    shown = [forecast for forecast in showings if forecast.people][:MOST_BARS]
    people, low, high, at_once, seats = (
        np.array([getattr(f, name) for f in shown], float) for name in ("people", "low", "high", "at_once", "capacity")
    )

    def draw(figure: "Figure") -> None:
        axes, rows, seated = figure.subplots(), np.arange(len(shown)), np.fmin(at_once, seats)
        axes.barh(rows, seated, 0.66, color=BLUE, label="In the room")
        if (at_once > seated).any():
            axes.barh(rows, at_once - seated, 0.66, seated, color=ORANGE, label="Without a seat")
        if (within := seats <= 1.2 * high.max()).any():
            axes.plot(seats[within], rows[within], "|", color=INK, markersize=17, markeredgewidth=2, label="Capacity")
        axes.hlines(rows, low * at_once / people, high * at_once / people, INK, linewidth=1, label="90% range")
        axes.set_yticks(rows, [label(forecast.activity.title, 42) for forecast in shown])
        axes.set(xlabel="People at once", ylim=(len(shown) - 0.4, -0.6))
        axes.grid(axis="x")
        legend(axes)

    description = "The forecast for the showings in most demand, against the seats in their rooms."
    return (Chart("seats", description, draw, 1 + 0.28 * len(shown)),) if shown else ()


def flow_chart(flows: Sequence[Flow]) -> tuple[Chart, ...]:
    """All changeovers added up, between the busiest places."""
    moves, traffic = Counter[tuple[str, str]](), Counter[str]()
    for flow in flows:
        moves[flow.origin, flow.target] += flow.people
        traffic.update({flow.origin: flow.people, flow.target: flow.people})
    places = sorted(place for place, _ in traffic.most_common(MOST_PLACES))

    def draw(figure: "Figure") -> None:
        axes, grid = figure.subplots(), np.array([[moves[origin, target] for target in places] for origin in places])
        axes.pcolormesh(np.ma.masked_equal(grid, 0), cmap="Blues", vmin=0, edgecolors="white", linewidth=2)
        for row, column in zip(*grid.nonzero(), strict=True):
            colour = "white" if grid[row, column] > 0.55 * grid.max() else INK
            axes.text(column + 0.5, row + 0.5, f"{grid[row, column]:,}", ha="center", va="center", color=colour)
        middles, names = np.arange(len(places)) + 0.5, [label(place, 18) for place in places]
        axes.set_xticks(middles, names, rotation=30 * (len(places) > 6), color=MUTED)
        axes.set_yticks(middles, names)
        axes.set(xlabel="To", ylabel="From", ylim=(len(places), 0))

    description = "People who go from each place to each other, over all changeovers."
    return (Chart("flows", description, draw, 1.2 + 0.36 * len(places)),) if places else ()


def change_chart(changes: Sequence[tuple[str, int, int]]) -> tuple[Chart, ...]:
    """The first of these (title, before, after)."""
    shown = changes[:MOST_BARS]

    def draw(figure: "Figure") -> None:
        axes, rows, (titles, before, after) = figure.subplots(), np.arange(len(shown)), zip(*shown, strict=True)
        axes.barh(rows - 0.19, before, 0.36, color="#b8c2cc", label="Before")
        axes.barh(rows + 0.19, after, 0.36, color=BLUE, label="After")
        axes.set_yticks(rows, [label(title, 42) for title in titles])
        axes.set(xlabel="People", ylim=(len(shown) - 0.4, -0.6))
        axes.grid(axis="x")
        legend(axes)

    description = "The forecast before and after, for the revised showings and those most affected."
    return (Chart("changes", description, draw, 1 + 0.34 * len(shown)),) if shown else ()
