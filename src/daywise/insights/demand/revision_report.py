"""The preview of a revision as tables and charts."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from daywise.insights.demand.attendance import Forecast
from daywise.insights.demand.charts import BeforeAndAfter, change_chart
from daywise.insights.demand.previewing import Preview
from daywise.insights.demand.report import SHOWING_COLUMNS, attendance_section, clashes_section, lead, showing_cells
from daywise.insights.reports.report import Fact, Report, Section
from daywise.insights.reports.tables import BLANK, COUNT, Column, Record, Table


@dataclass(frozen=True, slots=True)
class _Pair:
    """A showing's forecast under both programmes. Under one that lacks the showing, it is a forecast of nobody.

    Attributes:
        change: What the revision does to the showing itself; empty if nothing.
    """

    old: Forecast
    new: Forecast
    change: str

    @property
    def people(self) -> BeforeAndAfter:
        return BeforeAndAfter(self.new.activity.title, self.old.people or 0, self.new.people or 0)


def preview_report(preview: Preview) -> Report:
    """Three sections: what changes, and then the attendance and the clashes after the revision."""
    after = preview.after
    facts = [
        Fact(_count(preview.better), "people get to more of their picks"),
        Fact(_count(preview.worse), "people get to fewer of their picks"),
    ]
    if after.has_capacities:
        facts.append(Fact(f"{preview.before.seats_short:,} → {after.seats_short:,}", "seats short in all"))
    sections = (_changes_section(preview), attendance_section(after), clashes_section(after))
    return Report(f"Preview of a revision: {after.programme.title}", lead(after), tuple(facts), sections)


def _count(people: int | None) -> str:
    return BLANK if people is None else f"{people:,}"


def _changes_section(preview: Preview) -> Section:
    def revised_then_most_affected(pair: _Pair) -> tuple[bool, int]:
        return not pair.change, -abs(pair.people.after - pair.people.before)

    pairs = sorted(_changed_pairs(preview), key=revised_then_most_affected)
    columns = (
        *SHOWING_COLUMNS,
        Column("change", "Change"),
        Column("before", "Before", COUNT),
        Column("after", "After", COUNT),
        Column("over_before", "Over before", COUNT),
        Column("over_after", "Over after", COUNT),
    )
    records: list[Record] = [
        {
            **showing_cells(preview.after, pair.new),
            "change": pair.change,
            "before": pair.old.people,
            "after": pair.new.people,
            "over_before": pair.old.over,
            "over_after": pair.new.over,
        }
        for pair in pairs
    ]
    table = Table.of("changes", "Showings that change, or whose forecast does", columns, records)
    note = "The same people are planned under both programmes. One step of the rounding can be a single plan."
    return Section("Before and after", note, (table,), change_chart([pair.people for pair in pairs]))


def _changed_pairs(preview: Preview) -> Iterator[_Pair]:
    unmatched = {forecast.showing.id: forecast for forecast in preview.after.showings}
    for old in preview.before.showings:
        successor = preview.revision.successors.get(old.showing.id)
        new = unmatched.pop(successor.showing.id, None) if successor else None
        if new is None:
            yield _Pair(old, _of_nobody(old), "cancelled")
            continue
        change = _describe_change(old, new)
        if change or old.people != new.people or old.over != new.over:
            yield _Pair(old, new, change)
    for new in unmatched.values():
        yield _Pair(_of_nobody(new), new, "added")


def _of_nobody(forecast: Forecast) -> Forecast:
    return replace(forecast, people=0, at_once=0)


def _describe_change(old: Forecast, new: Forecast) -> str:
    words = []
    if old.showing.opens != new.showing.opens or old.showing.closes != new.showing.closes:
        words.append("retimed")
    if old.showing.room != new.showing.room:
        words.append("moved")
    return ", ".join(words)
