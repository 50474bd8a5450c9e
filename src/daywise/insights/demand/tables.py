"""A forecast, or the preview of a revision, as tables and charts."""

from collections.abc import Iterator, Sequence

from daywise.insights.demand.charts import change_chart, flow_chart, seats_chart
from daywise.insights.demand.flows import Flow
from daywise.insights.demand.forecasting import Demand, Preview
from daywise.insights.demand.forecasts import Forecast
from daywise.insights.reports.report import BLANK, Cell, Report, Section, Table

TOO_FEW = "None with enough people behind it to show."


def demand_report(demand: Demand) -> Report:
    facts = [(f"{demand.expected:,}", "people expected"), (f"{demand.planned:,}", "people's plans behind the forecast")]
    if _has_capacities(demand):
        facts += [
            (f"{sum(forecast.over > 0 for forecast in demand.showings):,}", "showings forecast to overflow"),
            (f"{demand.seats_short:,}", "seats short in all"),
            (f"{sum(swap.seats for swap in demand.swaps):,}", "seats gained by the swaps"),
        ]
    sections = _attendance(demand), _clashes(demand), _swaps(demand), _flows(demand)
    return Report(f"Demand: {demand.programme.title}", _basis(demand), tuple(facts), sections)


def preview_report(preview: Preview) -> Report:
    before, after = preview.before, preview.after
    facts = [
        (BLANK if people is None else f"{people:,}", f"people get to {amount} of their picks")
        for people, amount in ((preview.better, "more"), (preview.worse, "fewer"))
    ]
    if _has_capacities(after):
        facts.append((f"{before.seats_short:,} → {after.seats_short:,}", "seats short in all"))
    changed = sorted(
        _changed(preview), key=lambda pair: (not _change(*pair), -abs(_people(pair[1]) - _people(pair[0])))
    )
    rows: list[list[Cell]] = []
    bars = []
    for old, new in changed:
        if shown := new or old:
            figures = [f.people if f else 0 for f in (old, new)] + [f.over if f else 0 for f in (old, new)]
            rows.append([*_where(after, shown), _change(old, new), *figures])
            bars.append((shown.activity.title, _people(old), _people(new)))
    columns = (
        *_WHERE, "change|Change", "before|Before|,", "after|After|,", "over_before|Over before|,",
        "over_after|Over after|,",
    )  # fmt: skip
    table = Table.of("changes", "Showings that change, or whose forecast does", columns, rows)
    note = "The same people are planned afresh under both programmes. One step of the rounding can be a single plan."
    sections = Section("Before and after", note, (table,), change_chart(bars)), _attendance(after), _clashes(after)
    return Report(f"Preview of a revision: {after.programme.title}", _basis(after), tuple(facts), sections)


_WHERE = ("title|Activity", "start|When", "room|Room")


def _where(demand: Demand, forecast: Forecast) -> list[Cell]:
    return [forecast.activity.title, demand.programme.clock.local(forecast.showing.opens), forecast.showing.room]


def _people(forecast: Forecast | None) -> int:
    return (forecast and forecast.people) or 0


def _has_capacities(demand: Demand) -> bool:
    return any(forecast.capacity is not None for forecast in demand.showings)


def _basis(demand: Demand) -> str:
    sampled = f", drawn at random from {demand.known:,}" * (demand.planned < demand.known)
    text = f"This rests on the plans of {demand.planned:,} people{sampled}, scaled to a crowd of {demand.expected:,}."
    if demand.smallest > 1:
        text += (
            f" Groups of fewer than {demand.smallest} of them are hidden ({BLANK}), and other counts are rounded to "
            f"{demand.smallest}s before scaling."
        )
    return "Simulated attendees, not real people. " * demand.simulated + text


def _attendance(demand: Demand) -> Section:
    ranked = sorted(demand.showings, key=lambda f: (-f.over, -(f.at_once or 0), -(f.wanted or 0)))
    columns = (
        *_WHERE, "wanted|Want it|,", "people|Forecast|,", "low|Low|,", "high|High|,", "at_once|At once|,",
        "capacity|Seats|,", "over|Over|,", "activity|",
    )  # fmt: skip
    rows = (
        [
            *_where(demand, f), f.wanted, f.people, f.low, f.high, f.at_once, f.capacity,
            None if f.capacity is None or f.people is None else f.over, f.activity.id,
        ]
        for f in ranked
    )  # fmt: skip
    note = (
        "From plans, in which nobody is in two rooms at once. Plans hold recommendations too, so a forecast can "
        "exceed those who want the activity. Low to high is a 90% range, if the known people are typical."
    )
    return Section(
        "Attendance", note, (Table.of("forecast", "By showing, fullest first", columns, rows),), seats_chart(ranked)
    )


def _clashes(demand: Demand) -> Section:
    local = demand.programme.clock.local
    columns = (
        "people|People|,", "first_title|This", "first_start|When", "second_title|And this", "second_start|When",
        "cause|Why", "first|", "second|",
    )  # fmt: skip
    rows = (
        (
            c.people, c.first.title, local(c.first_showing.opens), c.second.title, local(c.second_showing.opens),
            "overlap" if c.overlap else "no time to walk", c.first.id, c.second.id,
        )
        for c in demand.clashes
    )  # fmt: skip
    note = "Pairs that the same people want and cannot both have, even by going to a repeat."
    return Section("Clashes", note, (Table.of("clashes", "The clashes that hurt most", columns, rows, TOO_FEW),))


def _swaps(demand: Demand) -> Section:
    def titles(forecasts: Sequence[Forecast]) -> str:
        return "; ".join(forecast.activity.title for forecast in forecasts)

    local = demand.programme.clock.local
    columns = ("seats|More seated|,", "start|When", "move|Move", "from|From", "to|To", "in_exchange|In exchange for")
    rows = (
        (
            s.seats,
            local(s.up[0].showing.opens),
            titles(s.up),
            s.small.name,
            s.large.name,
            titles(s.down) or "(it is free)",
        )
        for s in demand.swaps
    )
    empty = (
        "No swap would seat more people."
        if _has_capacities(demand)
        else "No room has a capacity: give a table of rooms."
    )
    note = "No time changes, and all of these can be made together. Check that each room suits its new use."
    return Section("Room swaps", note, (Table.of("swaps", "Swaps that seat more people", columns, rows, empty),))


def _flows(demand: Demand) -> Section:
    def table(kind: str, flows: Sequence[Flow]) -> Table:
        rows = ((f.people, f.time, f.origin, f.target) for f in sorted(flows, key=lambda flow: -flow.people))
        columns = ("people|People|,", "time|When", "from|From", "to|To")
        return Table.of(f"{kind}_flows", f"Between {kind}s, largest first", columns, rows, TOO_FEW)

    tables = table("building", demand.building_flows), table("room", demand.room_flows)
    buildings = len({room.building for room in demand.programme.rooms} - {""}) > 1
    note = (
        "People who leave in each quarter of an hour for a visit elsewhere that starts within the hour. Small groups "
        "are left out, from any sum too."
    )
    return Section(
        "Crowd flow", note, tables if buildings else tables[1:], flow_chart(demand.building_flows or demand.room_flows)
    )


def _changed(preview: Preview) -> Iterator[tuple[Forecast | None, Forecast | None]]:
    later = {(forecast.activity.id, forecast.showing): forecast for forecast in preview.after.showings}
    for old in preview.before.showings:
        change = preview.revision.successors.get((old.activity.id, old.showing))
        new = later.pop((change.activity.id, change.new), None) if change and change.new else None
        if not new or _change(old, new) or (old.people, old.over) != (new.people, new.over):
            yield old, new
    yield from ((None, new) for new in later.values())


def _change(old: Forecast | None, new: Forecast | None) -> str:
    if not (old and new):
        return "cancelled" if old else "added"
    retimed = (old.showing.opens, old.showing.closes) != (new.showing.opens, new.showing.closes)
    return ", ".join(["retimed"] * retimed + ["moved"] * (old.showing.room != new.showing.room))
