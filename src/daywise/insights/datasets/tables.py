"""A data set's statistics as tables and charts."""

from collections.abc import Mapping
from statistics import fmean

from daywise.insights.datasets.analysis import Edition, Friends, Spread, Statistics
from daywise.insights.datasets.charts import parallel_chart, picks_chart, span
from daywise.insights.reports.report import BLANK, Cell, Report, Section, Table

Editions = Mapping[str, Edition]
_EDITION = "edition|Edition"
_SPREAD = ("mean|Mean|.2f", "deviation|SD|.2f", "median|Median|,g", "most|Most|,")


def statistics_report(found: Statistics) -> Report:
    starts = [edition.programme.days[0] for edition in found.editions]
    names = [str(start.year) for start in starts]
    if len(set(names)) < len(names):
        names = [f"{number}: {start}" for number, start in enumerate(starts, 1)]
    editions, last = dict(zip(names, found.editions, strict=True)), found.editions[-1]
    lead = "Simulated attendees, not real people. " * found.simulated
    lead += f"{len(editions)} editions; the headline figures are for {names[-1]}. " * (len(editions) > 1)
    lead += "Picks show interest; they need not mean attendance."
    if found.smallest > 1:
        lead += f" Groups of fewer than {found.smallest} are hidden ({BLANK}), and others rounded to {found.smallest}s."
    facts = (
        (f"{len(last.programme.activities):,}", "activities"),
        (f"{last.attendees:,}", "attendees"),
        (f"{last.picks:,}", "picks"),
        (f"{max(last.parallel.values()):,}", "activities at once, at the peak"),
    )
    sections = _overview(editions), _picks(editions), _parallel(editions), _people(found, editions), _check(found)
    return Report(f"Statistics: {last.programme.title}", lead, facts, sections)


def _outline(spread: Spread) -> tuple[Cell, ...]:
    return spread.mean, spread.deviation, spread.median, spread.most


def _overview(editions: Editions) -> Section:
    def totals(e: Edition) -> tuple[Cell, ...]:
        minutes = fmean(s.duration.total_seconds() / 60 for a in e.programme.activities for s in a.showings)
        return (
            len(e.programme.ids),
            len(e.programme.rooms),
            e.categories,
            e.tags,
            e.attendees,
            e.friendships,
            e.picks,
            minutes,
        )

    columns = (
        _EDITION, "activities|Activities|,", "rooms|Rooms|,", "categories|Categories|,", "tags|Tags|,",
        "attendees|Attendees|,", "friendships|Friends listed|,", "picks|Picks|,", "minutes|Mean minutes|.1f",
    )  # fmt: skip
    by_day = (
        _EDITION, "day|Day", "activities|Activities|,", "attendees|Attendees|,", "returning|From an earlier day|,",
        "mean|Picks each|.2f", "deviation|SD|.2f",
    )  # fmt: skip
    days = (
        (name, d.day, d.activities, d.attendees, d.returning, d.picks.mean, d.picks.deviation)
        for name, edition in editions.items()
        for d in edition.days
    )
    tables = (
        Table.of("editions", "In all", columns, ((name, *totals(edition)) for name, edition in editions.items())),
        Table.of("days", "By day", by_day, days),
    )
    return Section(
        "Size", "A day's attendees are those with a pick on it. A repeat's picks count on its first day.", tables
    )


def _picks(editions: Editions) -> Section:
    spreads = [
        (name, per, spread)
        for name, edition in editions.items()
        for per, spread in (("attendee", edition.per_attendee), ("activity", edition.per_activity))
    ]
    laws = ((name, p.alpha, p.start, p.tail, p.distance) for name, e in editions.items() if (p := e.power_law))
    law_columns = (
        _EDITION,
        "alpha|Exponent α|.3f",
        "start|From picks|,",
        "tail|Attendees|,",
        "distance|KS distance|.3f",
    )
    popular = ((name, a.title, picks) for name in reversed(list(editions)) for a, picks in editions[name].popular)
    bins = (
        (name, per, span(since, until), size) for name, per, spread in spreads for since, until, size in spread.bins
    )
    tables = (
        Table.of(
            "picks",
            "Picks per attendee and per activity",
            (_EDITION, "per|Per", *_SPREAD),
            ((name, per, *_outline(spread)) for name, per, spread in spreads),
        ),
        Table.of("power_law", "Power law of picks per attendee", law_columns, laws, "Too few attendees to fit one."),
        Table.of("popular", "Most picked", (_EDITION, "title|Activity", "picks|Picks|,"), popular),
        Table.of("histograms", "Distributions", (_EDITION, "per|Per", "picks|Picks", "count|How many|,"), bins),
    )
    charts = (picks_chart(e, name, k) for k, (name, e) in enumerate(editions.items(), 1) if e.per_activity.mean)
    note = "The power law is fitted to the tail that it suits best. A fit does not show that the data follow one."
    return Section("Picks", note, tables, tuple(charts))


def _parallel(editions: Editions) -> Section:
    def row(edition: Edition) -> tuple[Cell, ...]:
        peak, most = max(edition.parallel.items(), key=lambda slot: slot[1])
        return fmean(edition.parallel.values()), most, peak, edition.simultaneous

    columns = (
        _EDITION,
        "mean|Activities, mean|.1f",
        "most|Most|,",
        "peak|First at",
        "simultaneous|One person's picks, mean|.2f",
    )
    table = Table.of("parallel", "Per quarter of an hour", columns, ((name, *row(e)) for name, e in editions.items()))
    charts = tuple(parallel_chart(edition, name, k) for k, (name, edition) in enumerate(editions.items(), 1))
    note = "An activity counts in each quarter of an hour that its window touches. Means leave out the empty ones."
    return Section("At the same time", note, (table,), charts)


def _people(found: Statistics, editions: Editions) -> Section:
    groups: dict[str, Friends] = {name: edition.friends for name, edition in editions.items()}
    groups |= {"all": found.friends} if len(editions) > 1 else {}
    rows = ((name, f.attendees, f.listed.mean, f.listed.most, f.overlap) for name, f in groups.items() if f.attendees)
    columns = (_EDITION, "attendees|With friends|,", "mean|Friends each|.2f", "most|Most|,", "overlap|Picks shared|.1%")
    tables = [Table.of("friends", "Friends", columns, rows, "Too few people list friends, or none.")]
    if len(editions) > 1:
        back = ((name, edition.attendees, edition.returning) for name, edition in editions.items())
        tables += [
            Table.of("returning", "Returning", (_EDITION, "attendees|Attendees|,", "returning|Came before|,"), back),
            Table.of(
                "participation",
                "Editions attended",
                ("editions|Editions", "attendees|Attendees|,"),
                enumerate(found.participation, 1),
            ),
        ]
    note = "A pick is shared if one of the person's friends has it too. In all editions, one id is one person."
    return Section("People", note, tuple(tables))


def _check(found: Statistics) -> Section:
    columns = (
        "attribute|Attribute",
        "needed_for|Needed for",
        "present|Present",
        "count|In|,",
        "total|Of|,",
        "kind|What",
    )
    rows = ((a.name, a.needed_for, a.verdict, a.count, a.total, a.kind) for a in found.attributes)
    note = (
        "What a data set needs for evaluating the recommendation of events, of itineraries or of both. The first five "
        "are those of the DEvIR paper's Table 1. Where no duration is given, the service time is the whole window."
    )
    return Section("Fitness for research", note, (Table.of("attributes", "Required attributes", columns, rows),))
