"""The charts of a data set's statistics: the 2019 paper's Figures 2 to 4."""

from datetime import datetime
from typing import TYPE_CHECKING

import numpy as np

from daywise.insights.datasets.analysis import Edition, Spread
from daywise.insights.reports.charts import BLUE, ORANGE, Chart, label

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


def span(since: int, until: int) -> str:
    return f"{since:,}" if since == until else f"{since:,}–{until:,}"


def picks_chart(edition: Edition, name: str, number: int) -> Chart:
    def bars(axes: "Axes", spread: Spread, title: str, counted: str) -> None:
        axes.bar(range(len(spread.bins)), [size or 0 for _, _, size in spread.bins], 0.8, color=BLUE)
        names = [span(since, until) for since, until, _ in spread.bins]
        axes.set_xticks(range(len(names)), names, rotation=45 * (len(names) > 7), fontsize=9)
        axes.set(title=label(title, 44), xlabel="Picks", ylabel=counted)
        axes.grid(axis="y")

    def draw(figure: "Figure") -> None:
        left, right = figure.subplots(1, 2)
        bars(left, edition.per_attendee, f"Picks per attendee, {name}", "Attendees")
        bars(right, edition.per_activity, f"Picks per activity, {name}", "Activities")
        if law := edition.power_law:
            bins = enumerate(edition.per_attendee.bins)
            tail = {
                k: law.at_least(since) - law.at_least(until + 1) for k, (since, until, _) in bins if since >= law.start
            }
            if tail:
                left.plot(list(tail), list(tail.values()), "o-", color=ORANGE, label=f"Power law, α = {law.alpha:.2f}")
                left.set_ymargin(0.2)
                left.legend(loc="upper right")

    return Chart(f"picks-{number}", f"How many picks attendees make and activities get, {name}.", draw)


def parallel_chart(edition: Edition, name: str, number: int) -> Chart:
    clock = edition.programme.clock
    days = {day: row for row, day in enumerate(sorted(set(map(clock.day_of, edition.parallel))))}

    def quarter(moment: datetime) -> int:
        """From the midnight that starts its day, so that the small hours come last."""
        return (moment.date() - clock.day_of(moment)).days * 96 + moment.hour * 4 + moment.minute // 15

    def draw(figure: "Figure") -> None:
        axes, quarters = figure.subplots(), list(map(quarter, edition.parallel))
        first, last = min(quarters) // 4 * 4, max(quarters) // 4 * 4 + 4
        grid = np.full((len(days), last - first), np.nan)
        for column, (moment, count) in zip(quarters, edition.parallel.items(), strict=True):
            grid[days[clock.day_of(moment)], column - first] = count
        mesh = axes.pcolormesh(np.arange(first, last + 1), np.arange(len(days) + 1), grid, cmap="YlGnBu", vmin=0)
        mesh.set_edgecolor("face")
        axes.hlines(range(len(days) + 1), first, last, "white", linewidth=4)
        hours, step = range(first, last + 1, 8 if last - first > 48 else 4), -(-len(days) // 14)
        axes.set_xticks(hours, [f"{hour // 4 % 24:02}:00" for hour in hours])
        axes.set_yticks(np.arange(len(days))[::step] + 0.5, [f"{day:%a} {day.day} {day:%b}" for day in days][::step])
        axes.set(title=label(f"Activities at the same time, {name}", 80), ylim=(len(days), 0))
        figure.colorbar(mesh, aspect=12, pad=0.02)

    description = f"A heat map of the activities that are on in each quarter of an hour, {name}."
    return Chart(f"parallel-{number}", description, draw, 1.1 + 0.36 * min(len(days), 14))
