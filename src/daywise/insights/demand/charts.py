"""The charts of a forecast. Each function gives one chart, or none if there is nothing to draw."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from daywise.insights.demand.attendance import Forecast
from daywise.insights.demand.flows import Flow
from daywise.insights.reports.charts import BLUE, INK, MUTED, NARROW_WIDTH, ORANGE, PALE, Chart, legend, shorten

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

MAX_BARS = 15
MAX_PLACES = 12
MAX_LEVEL_LABELS = 6
"""More names of places than this fit under a chart only at a slant."""
CAPACITY_REACH = 1.2
"""A capacity is drawn up to this many times the longest range. One further out would squeeze the bars."""
DARK_CELL = 0.55
"""The share of the largest flow from which a cell is dark enough to need white text."""


class BeforeAndAfter(NamedTuple):
    """The people at a showing under two programmes."""

    title: str
    before: int
    after: int


def seats_chart(forecasts: Sequence[Forecast]) -> tuple[Chart, ...]:
    """The first showings that have a forecast, each with its range and its room's capacity."""
    shown = [forecast for forecast in forecasts if forecast.people][:MAX_BARS]
    if not shown:
        return ()
    people = np.array([forecast.people for forecast in shown], float)
    low = np.array([forecast.low for forecast in shown], float)
    high = np.array([forecast.high for forecast in shown], float)
    at_once = np.array([forecast.at_once for forecast in shown], float)
    seats = np.array([forecast.capacity for forecast in shown], float)  # NaN where unknown
    seated = np.fmin(at_once, seats)

    def draw(figure: "Figure") -> None:
        rows = _rows(figure, len(shown))
        axes = figure.subplots()
        axes.barh(rows, seated, height=0.66, color=BLUE, label="In the room")
        if (at_once > seated).any():
            axes.barh(rows, at_once - seated, height=0.66, left=seated, color=ORANGE, label="Without a seat")
        near = seats <= CAPACITY_REACH * high.max()
        if near.any():
            axes.plot(seats[near], rows[near], "|", color=INK, markersize=17, markeredgewidth=2, label="Capacity")
        axes.hlines(rows, low * at_once / people, high * at_once / people, INK, linewidth=1, label="90% range")
        _label_bars(axes, rows, [forecast.activity.title for forecast in shown], "People at once")

    description = "The forecast for the showings in most demand, against the seats in their rooms."
    return (Chart("seats", description, draw, height=1 + 0.28 * len(shown), narrow_height=1.1 + 0.5 * len(shown)),)


def flow_chart(flows: Sequence[Flow]) -> tuple[Chart, ...]:
    """All changeovers added up, between the busiest places."""
    if not flows:
        return ()
    between = Counter[tuple[str, str]]()
    traffic = Counter[str]()
    for flow in flows:
        between[flow.origin, flow.target] += flow.people
        traffic[flow.origin] += flow.people
        traffic[flow.target] += flow.people
    places = sorted(place for place, _ in traffic.most_common(MAX_PLACES))
    grid = np.array([[between[origin, target] for target in places] for origin in places])

    def draw(figure: "Figure") -> None:
        axes = figure.subplots()
        axes.pcolormesh(np.ma.masked_equal(grid, 0), cmap="Blues", vmin=0, edgecolors="white", linewidth=2)
        for row, column in zip(*grid.nonzero(), strict=True):
            people = grid[row, column]
            colour = "white" if people > DARK_CELL * grid.max() else INK
            axes.text(column + 0.5, row + 0.5, f"{people:,}", ha="center", va="center", color=colour)
        middles = np.arange(len(places)) + 0.5
        names = [shorten(place, 18) for place in places]
        axes.set_xticks(middles, names, rotation=30 if len(places) > MAX_LEVEL_LABELS else 0, color=MUTED)
        axes.set_yticks(middles, names)
        axes.set(xlabel="To", ylabel="From", ylim=(len(places), 0))

    description = "People who go from each place to each other, over all changeovers."
    return (Chart("flows", description, draw, height=1.2 + 0.36 * len(places)),)


def change_chart(changes: Sequence[BeforeAndAfter]) -> tuple[Chart, ...]:
    """A pair of bars for each of the first changes."""
    shown = changes[:MAX_BARS]
    if not shown:
        return ()

    def draw(figure: "Figure") -> None:
        rows = _rows(figure, len(shown))
        axes = figure.subplots()
        axes.barh(rows - 0.19, [change.before for change in shown], height=0.36, color=PALE, label="Before")
        axes.barh(rows + 0.19, [change.after for change in shown], height=0.36, color=BLUE, label="After")
        _label_bars(axes, rows, [change.title for change in shown], "People")

    description = "The forecast before and after, for the revised showings and those most affected."
    return (Chart("changes", description, draw, height=1 + 0.34 * len(shown), narrow_height=1 + 0.55 * len(shown)),)


def _rows(figure: "Figure", count: int) -> NDArray[np.float64]:
    """Where the bars go. On a phone, each leaves room for its title above it."""
    return np.arange(count, dtype=float) * (1.7 if figure.get_figwidth() <= NARROW_WIDTH else 1)


def _label_bars(axes: "Axes", rows: NDArray[np.float64], titles: Sequence[str], measure: str) -> None:
    """Finishes a chart of level bars, with the first at the top."""
    labels = [shorten(title, 42) for title in titles]
    figure = axes.get_figure(root=True)
    narrow = figure is not None and figure.get_figwidth() <= NARROW_WIDTH
    if narrow:
        axes.set_yticks([])
        for row, label in zip(rows, labels, strict=True):
            axes.text(0.01, row - 0.45, label, transform=axes.get_yaxis_transform(), in_layout=False, va="bottom")
    else:
        axes.set_yticks(rows, labels)
    axes.set(xlabel=measure, ylim=(rows[-1] + 0.6, -1.2 if narrow else -0.6))
    axes.grid(axis="x")
    legend(axes, columns=2 if narrow else 6)
