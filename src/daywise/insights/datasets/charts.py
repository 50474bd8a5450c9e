"""The charts of a data set's statistics: the 2019 paper's Figures 2 to 4."""

from collections.abc import Sequence
from datetime import datetime
from math import ceil
from typing import TYPE_CHECKING

import numpy as np

from daywise.insights.datasets.power_law import PowerLaw
from daywise.insights.datasets.results import Bin, EditionStatistics
from daywise.insights.reports.charts import BLUE, ORANGE, Chart, shorten

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

MAX_LEVEL_LABELS = 7
"""More labels than this fit under a histogram only at a slant."""
MAX_DAY_LABELS = 14
MAX_HOUR_LABELS = 12
QUARTERS = 4  # in an hour


def picks_chart(edition: EditionStatistics, name: str, number: int) -> Chart:
    """Histograms of picks per attendee and per activity. `number` tells the editions' charts apart."""

    def draw(figure: "Figure") -> None:
        left, right = figure.subplots(1, 2)
        _draw_histogram(left, edition.per_attendee.bins, f"Picks per attendee, {name}", "Attendees")
        _draw_histogram(right, edition.per_activity.bins, f"Picks per activity, {name}", "Activities")
        if edition.power_law:
            _draw_power_law(left, edition.per_attendee.bins, edition.power_law)

    return Chart(f"picks-{number}", f"How many picks attendees make and activities get, {name}.", draw)


def _draw_histogram(axes: "Axes", bins: Sequence[Bin], title: str, counted: str) -> None:
    positions = range(len(bins))
    axes.bar(positions, [bin.size or 0 for bin in bins], width=0.8, color=BLUE)
    rotation = 45 if len(bins) > MAX_LEVEL_LABELS else 0
    axes.set_xticks(positions, [bin.label for bin in bins], rotation=rotation, fontsize=9)
    axes.set(title=shorten(title, 44), xlabel="Picks", ylabel=counted)
    axes.grid(axis="y")


def _draw_power_law(axes: "Axes", bins: Sequence[Bin], law: PowerLaw) -> None:
    """What the law expects in each bin that lies wholly in its tail."""
    positions = [position for position, bin in enumerate(bins) if bin.low >= law.start]
    if not positions:
        return
    sizes = [law.at_least(bins[position].low) - law.at_least(bins[position].high + 1) for position in positions]
    axes.plot(positions, sizes, "o-", color=ORANGE, label=f"Power law, α = {law.alpha:.2f}")
    axes.set_ymargin(0.2)
    axes.legend(loc="upper right")


def parallel_chart(edition: EditionStatistics, name: str, number: int) -> Chart:
    """A heat map of the activities that are on, with a row for each day."""
    clock = edition.programme.clock
    days = sorted({clock.day_of(moment) for moment in edition.parallel})
    row_of = {day: row for row, day in enumerate(days)}

    def quarter_of(moment: datetime) -> int:
        """Counted from the midnight that starts its day, so that the small hours come last."""
        hour = 24 * (moment.date() - clock.day_of(moment)).days + moment.hour
        return hour * QUARTERS + moment.minute // 15

    def draw(figure: "Figure") -> None:
        hours = [quarter_of(moment) // QUARTERS for moment in edition.parallel]
        first = min(hours) * QUARTERS
        last = (max(hours) + 1) * QUARTERS
        grid = np.full((len(days), last - first), np.nan)
        for moment, count in edition.parallel.items():
            grid[row_of[clock.day_of(moment)], quarter_of(moment) - first] = count

        axes = figure.subplots()
        mesh = axes.pcolormesh(np.arange(first, last + 1), np.arange(len(days) + 1), grid, cmap="YlGnBu", vmin=0)
        mesh.set_edgecolor("face")
        axes.hlines(range(len(days) + 1), first, last, "white", linewidth=4)

        hours_apart = 2 if last - first > MAX_HOUR_LABELS * QUARTERS else 1
        ticks = range(first, last + 1, hours_apart * QUARTERS)
        axes.set_xticks(ticks, [f"{tick // QUARTERS % 24:02}:00" for tick in ticks])
        labelled = days[:: ceil(len(days) / MAX_DAY_LABELS)]
        axes.set_yticks([row_of[day] + 0.5 for day in labelled], [f"{day:%a} {day.day} {day:%b}" for day in labelled])
        axes.set(title=shorten(f"Activities at the same time, {name}", 80), ylim=(len(days), 0))
        figure.colorbar(mesh, aspect=12, pad=0.02)

    description = f"A heat map of the activities that are on in each quarter of an hour, {name}."
    return Chart(f"parallel-{number}", description, draw, height=1.1 + 0.36 * min(len(days), MAX_DAY_LABELS))
