"""A forecast as tables and charts."""

from collections.abc import Sequence

from daywise.insights.demand.attendance import Forecast
from daywise.insights.demand.charts import flow_chart, seats_chart
from daywise.insights.demand.flows import Flow
from daywise.insights.demand.forecasting import Demand
from daywise.insights.reports.report import SIMULATED, Fact, Report, Section
from daywise.insights.reports.tables import BLANK, COUNT, Column, Record, Table

SHOWING_COLUMNS = (Column("title", "Activity"), Column("start", "When"), Column("room", "Room"))
_TOO_FEW = "None with enough people behind it to show."


def demand_report(demand: Demand) -> Report:
    """Four sections: attendance, clashes, room swaps and crowd flow."""
    facts = [
        Fact(f"{demand.expected:,}", "people expected"),
        Fact(f"{demand.planned:,}", "people's plans behind the forecast"),
    ]
    if demand.has_capacities:
        overflowing = sum(forecast.over > 0 for forecast in demand.showings)
        gained = sum(swap.seats for swap in demand.swaps)
        facts += [
            Fact(f"{overflowing:,}", "showings forecast to overflow"),
            Fact(f"{demand.seats_short:,}", "seats short in all"),
            Fact(f"{gained:,}", "seats gained by the swaps"),
        ]
    sections = (attendance_section(demand), clashes_section(demand), _swaps_section(demand), _flows_section(demand))
    return Report(f"Demand: {demand.programme.title}", lead(demand), tuple(facts), sections)


def lead(demand: Demand) -> str:
    """Says what the figures rest on."""
    drawn = f", drawn at random from {demand.known:,}" if demand.planned < demand.known else ""
    sentences = [SIMULATED] if demand.simulated else []
    sentences.append(
        f"This rests on the plans of {demand.planned:,} people{drawn}, scaled to a crowd of {demand.expected:,}."
    )
    if demand.smallest > 1:
        sentences.append(
            f"Groups of fewer than {demand.smallest} of them are hidden ({BLANK}), and other counts are rounded to "
            f"{demand.smallest}s before scaling."
        )
    return " ".join(sentences)


def showing_cells(demand: Demand, forecast: Forecast) -> Record:
    """The cells under `SHOWING_COLUMNS`."""
    return {
        "title": forecast.activity.title,
        "start": demand.programme.clock.local(forecast.showing.opens),
        "room": forecast.showing.room,
    }


def attendance_section(demand: Demand) -> Section:
    def fullest_first(forecast: Forecast) -> tuple[int, int, int]:
        return -forecast.over, -(forecast.at_once or 0), -(forecast.wanted or 0)

    ranked = sorted(demand.showings, key=fullest_first)
    columns = (
        *SHOWING_COLUMNS,
        Column("wanted", "Want it", COUNT),
        Column("people", "Forecast", COUNT),
        Column("low", "Low", COUNT),
        Column("high", "High", COUNT),
        Column("at_once", "At once", COUNT),
        Column("capacity", "Seats", COUNT),
        Column("over", "Over", COUNT),
        Column("activity"),
    )
    records: list[Record] = [
        {
            **showing_cells(demand, forecast),
            "wanted": forecast.wanted,
            "people": forecast.people,
            "low": forecast.low,
            "high": forecast.high,
            "at_once": forecast.at_once,
            "capacity": forecast.capacity,
            "over": None if forecast.capacity is None or forecast.people is None else forecast.over,
            "activity": forecast.activity.id,
        }
        for forecast in ranked
    ]
    table = Table.of("forecast", "By showing, fullest first", columns, records)
    note = (
        "From plans, in which nobody is in two rooms at once. Plans hold recommendations too, so a forecast can "
        "exceed those who want the activity. Low to high is a 90% range, if the known people are typical."
    )
    return Section("Attendance", note, (table,), seats_chart(ranked))


def clashes_section(demand: Demand) -> Section:
    clock = demand.programme.clock
    columns = (
        Column("people", "People", COUNT),
        Column("first_title", "This"),
        Column("first_start", "When"),
        Column("second_title", "And this"),
        Column("second_start", "When"),
        Column("cause", "Why"),
        Column("first"),
        Column("second"),
    )
    records: list[Record] = [
        {
            "people": clash.people,
            "first_title": clash.first.title,
            "first_start": clock.local(clash.first_showing.opens),
            "second_title": clash.second.title,
            "second_start": clock.local(clash.second_showing.opens),
            "cause": "overlap" if clash.overlap else "no time to walk",
            "first": clash.first.id,
            "second": clash.second.id,
        }
        for clash in demand.clashes
    ]
    table = Table.of("clashes", "The clashes that hurt most", columns, records, _TOO_FEW)
    note = "Pairs that the same people want and cannot both have, even by going to a repeat."
    return Section("Clashes", note, (table,))


def _swaps_section(demand: Demand) -> Section:
    def titles(forecasts: Sequence[Forecast]) -> str:
        return "; ".join(forecast.activity.title for forecast in forecasts)

    columns = (
        Column("seats", "More seated", COUNT),
        Column("start", "When"),
        Column("move", "Move"),
        Column("from", "From"),
        Column("to", "To"),
        Column("in_exchange", "In exchange for"),
    )
    records: list[Record] = [
        {
            "seats": swap.seats,
            "start": demand.programme.clock.local(swap.up[0].showing.opens),
            "move": titles(swap.up),
            "from": swap.small.name,
            "to": swap.large.name,
            "in_exchange": titles(swap.down) or "(it is free)",
        }
        for swap in demand.swaps
    ]
    empty = "No swap would seat more people."
    if not demand.has_capacities:
        empty = "No room or showing has a number of seats: give a table of rooms."
    table = Table.of("swaps", "Swaps that seat more people", columns, records, empty)
    note = "No time changes, and all of these can be made together. Check that each room suits its new use."
    return Section("Room swaps", note, (table,))


def _flows_section(demand: Demand) -> Section:
    buildings = {room.building for room in demand.programme.rooms if room.building}
    tables = [_flows_table("building", demand.building_flows)] if len(buildings) > 1 else []
    tables.append(_flows_table("room", demand.room_flows))
    note = (
        "People who leave in each quarter of an hour for a visit elsewhere that starts within the hour. Small groups "
        "are left out, from any sum too."
    )
    return Section("Crowd flow", note, tuple(tables), flow_chart(demand.building_flows or demand.room_flows))


def _flows_table(place: str, flows: Sequence[Flow]) -> Table:
    columns = (Column("people", "People", COUNT), Column("time", "When"), Column("from", "From"), Column("to", "To"))
    records: list[Record] = [
        {"people": flow.people, "time": flow.time, "from": flow.origin, "to": flow.target}
        for flow in sorted(flows, key=lambda flow: -flow.people)
    ]
    return Table.of(f"{place}_flows", f"Between {place}s, largest first", columns, records, _TOO_FEW)
