"""The tables of a data set's statistics, one function for each."""

from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean

from daywise.insights.datasets.attributes import Attribute
from daywise.insights.datasets.results import Distribution, EditionStatistics, FriendStatistics
from daywise.insights.reports.tables import COUNT, Column, Record, Table
from daywise.programme import Programme

Editions = Mapping[str, EditionStatistics]
"""By the names that the report gives them, oldest first."""

_EDITION = Column("edition", "Edition")
_ACTIVITIES = Column("activities", "Activities", COUNT)
_ATTENDEES = Column("attendees", "Attendees", COUNT)
_PICKS = Column("picks", "Picks", COUNT)
_PER = Column("per", "Per")
_DEVIATION = Column("deviation", "SD", ".2f")
_MOST = Column("most", "Most", COUNT)


def totals(editions: Editions) -> Table:
    columns = (
        _EDITION,
        _ACTIVITIES,
        Column("rooms", "Rooms", COUNT),
        Column("categories", "Categories", COUNT),
        Column("tags", "Tags", COUNT),
        _ATTENDEES,
        Column("friendships", "Friends listed", COUNT),
        _PICKS,
        Column("minutes", "Mean minutes", ".1f"),
    )
    records: list[Record] = [
        {
            "edition": name,
            "activities": len(edition.programme.activities),
            "rooms": len(edition.programme.rooms),
            "categories": edition.categories,
            "tags": edition.tags,
            "attendees": edition.attendees,
            "friendships": edition.friendships,
            "picks": edition.picks,
            "minutes": _mean_minutes(edition.programme),
        }
        for name, edition in editions.items()
    ]
    return Table.of("editions", "In all", columns, records)


def _mean_minutes(programme: Programme) -> float:
    showings = (showing for activity in programme.activities for showing in activity.showings)
    return fmean(showing.duration.total_seconds() / 60 for showing in showings)


def days(editions: Editions) -> Table:
    columns = (
        _EDITION,
        Column("day", "Day"),
        _ACTIVITIES,
        _ATTENDEES,
        Column("returning", "From an earlier day", COUNT),
        Column("mean", "Picks each", ".2f"),
        _DEVIATION,
    )
    records: list[Record] = [
        {
            "edition": name,
            "day": day.day,
            "activities": day.activities,
            "attendees": day.attendees,
            "returning": day.returning,
            "mean": day.picks.mean,
            "deviation": day.picks.deviation,
        }
        for name, edition in editions.items()
        for day in edition.days
    ]
    return Table.of("days", "By day", columns, records)


def _pick_distributions(editions: Editions) -> Iterator[tuple[Record, Distribution]]:
    """Each distribution of picks, with the cells that name it."""
    for name, edition in editions.items():
        yield {"edition": name, "per": "attendee"}, edition.per_attendee
        yield {"edition": name, "per": "activity"}, edition.per_activity


def picks(editions: Editions) -> Table:
    columns = (_EDITION, _PER, Column("mean", "Mean", ".2f"), _DEVIATION, Column("median", "Median", ",g"), _MOST)
    records: list[Record] = [
        {**naming, "mean": counts.mean, "deviation": counts.deviation, "median": counts.median, "most": counts.most}
        for naming, counts in _pick_distributions(editions)
    ]
    return Table.of("picks", "Picks per attendee and per activity", columns, records)


def histograms(editions: Editions) -> Table:
    columns = (_EDITION, _PER, Column("picks", "Picks"), Column("count", "How many", COUNT))
    records: list[Record] = [
        {**naming, "picks": bin.label, "count": bin.size}
        for naming, counts in _pick_distributions(editions)
        for bin in counts.bins
    ]
    return Table.of("histograms", "Distributions", columns, records)


def power_laws(editions: Editions) -> Table:
    columns = (
        _EDITION,
        Column("alpha", "Exponent α", ".3f"),
        Column("start", "From picks", COUNT),
        Column("tail", "Attendees", COUNT),
        Column("distance", "KS distance", ".3f"),
    )
    records: list[Record] = [
        {"edition": name, "alpha": law.alpha, "start": law.start, "tail": law.tail, "distance": law.distance}
        for name, edition in editions.items()
        if (law := edition.power_law)
    ]
    return Table.of("power_law", "Power law of picks per attendee", columns, records, "Too few attendees to fit one.")


def popular(editions: Editions) -> Table:
    """The last edition first."""
    records: list[Record] = [
        {"edition": name, "title": activity.title, "picks": count}
        for name in reversed(list(editions))
        for activity, count in editions[name].popular
    ]
    return Table.of("popular", "Most picked", (_EDITION, Column("title", "Activity"), _PICKS), records)


def parallel(editions: Editions) -> Table:
    columns = (
        _EDITION,
        Column("mean", "Activities, mean", ".1f"),
        _MOST,
        Column("peak", "First at"),
        Column("simultaneous", "One person's picks, mean", ".2f"),
    )
    records: list[Record] = []
    for name, edition in editions.items():
        peak, most = max(edition.parallel.items(), key=lambda slot: slot[1])
        mean = fmean(edition.parallel.values())
        records.append(
            {"edition": name, "mean": mean, "most": most, "peak": peak, "simultaneous": edition.simultaneous}
        )
    return Table.of("parallel", "Per quarter of an hour", columns, records)


def friends(groups: Mapping[str, FriendStatistics]) -> Table:
    columns = (
        _EDITION,
        Column("attendees", "With friends", COUNT),
        Column("mean", "Friends each", ".2f"),
        _MOST,
        Column("overlap", "Picks shared", ".1%"),
    )
    records: list[Record] = [
        {
            "edition": name,
            "attendees": group.attendees,
            "mean": group.listed.mean,
            "most": group.listed.most,
            "overlap": group.overlap,
        }
        for name, group in groups.items()
        if group.attendees
    ]
    return Table.of("friends", "Friends", columns, records, "Too few people list friends, or none.")


def returning(editions: Editions) -> Table:
    columns = (_EDITION, _ATTENDEES, Column("returning", "Came before", COUNT))
    records: list[Record] = [
        {"edition": name, "attendees": edition.attendees, "returning": edition.returning}
        for name, edition in editions.items()
    ]
    return Table.of("returning", "Returning", columns, records)


def participation(people: Sequence[int | None]) -> Table:
    records = [{"editions": editions, "attendees": count} for editions, count in enumerate(people, 1)]
    return Table.of("participation", "Editions attended", (Column("editions", "Editions"), _ATTENDEES), records)


def attributes(checked: Sequence[Attribute]) -> Table:
    columns = (
        Column("attribute", "Attribute"),
        Column("needed_for", "Needed for"),
        Column("present", "Present"),
        Column("count", "In", COUNT),
        Column("total", "Of", COUNT),
        Column("kind", "What"),
    )
    records: list[Record] = [
        {
            "attribute": attribute.name,
            "needed_for": attribute.needed_for,
            "present": attribute.verdict,
            "count": attribute.count,
            "total": attribute.total,
            "kind": attribute.kind,
        }
        for attribute in checked
    ]
    return Table.of("attributes", "Required attributes", columns, records)
