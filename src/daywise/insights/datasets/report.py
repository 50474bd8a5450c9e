"""A data set's statistics as a report: its lead, its sections and how to read each."""

from daywise.insights.datasets import tables
from daywise.insights.datasets.charts import parallel_chart, picks_chart
from daywise.insights.datasets.results import Statistics
from daywise.insights.datasets.tables import Editions
from daywise.insights.reports.report import SIMULATED, Fact, Report, Section
from daywise.insights.reports.tables import BLANK


def statistics_report(found: Statistics) -> Report:
    """The tables and figures of the 2019 paper. The headline figures are those of the last edition."""
    names = _edition_names(found)
    editions = dict(zip(names, found.editions, strict=True))
    last = found.editions[-1]
    facts = (
        Fact(f"{len(last.programme.activities):,}", "activities"),
        Fact(BLANK if last.attendees is None else f"{last.attendees:,}", "attendees"),
        Fact(BLANK if last.picks is None else f"{last.picks:,}", "picks"),
        Fact(f"{max(last.parallel.values()):,}", "activities at once, at the peak"),
    )
    sections = (
        _size_section(editions),
        _picks_section(editions),
        _parallel_section(editions),
        _people_section(found, editions),
        _fitness_section(found),
    )
    return Report(f"Statistics: {last.programme.title}", _lead(found, names[-1]), facts, sections)


def _edition_names(found: Statistics) -> list[str]:
    """Their years, or their numbers and first days if two share a year."""
    starts = [edition.programme.days[0] for edition in found.editions]
    years = [str(start.year) for start in starts]
    if len(set(years)) == len(years):
        return years
    return [f"{number}: {start}" for number, start in enumerate(starts, 1)]


def _lead(found: Statistics, last_name: str) -> str:
    sentences = [SIMULATED] if found.simulated else []
    if len(found.editions) > 1:
        sentences.append(f"{len(found.editions)} editions; the headline figures are for {last_name}.")
    sentences.append("Picks show interest; they need not mean attendance.")
    if found.smallest > 1:
        sentences.append(
            f"Groups of fewer than {found.smallest} are hidden ({BLANK}), and others rounded to {found.smallest}s."
        )
    return " ".join(sentences)


def _size_section(editions: Editions) -> Section:
    note = "A day's attendees are those with a pick on it. A repeat's picks count on its first day."
    return Section("Size", note, (tables.totals(editions), tables.days(editions)))


def _picks_section(editions: Editions) -> Section:
    shown = (tables.picks(editions), tables.power_laws(editions), tables.popular(editions), tables.histograms(editions))
    charts = tuple(
        picks_chart(edition, name, number)
        for number, (name, edition) in enumerate(editions.items(), 1)
        if edition.per_activity.mean
    )
    note = "The power law is fitted to the tail that it suits best. A fit does not show that the data follow one."
    return Section("Picks", note, shown, charts)


def _parallel_section(editions: Editions) -> Section:
    charts = tuple(parallel_chart(edition, name, number) for number, (name, edition) in enumerate(editions.items(), 1))
    note = "An activity counts in each quarter of an hour that its window touches. Means leave out the empty ones."
    return Section("At the same time", note, (tables.parallel(editions),), charts)


def _people_section(found: Statistics, editions: Editions) -> Section:
    friends = {name: edition.friends for name, edition in editions.items()}
    note = "A pick is shared if one of the person's friends has it too. In all editions, one id is one person."
    if len(editions) == 1:
        return Section("People", note, (tables.friends(friends),))
    friends["all"] = found.friends
    shown = (tables.friends(friends), tables.returning(editions), tables.participation(found.participation))
    return Section("People", note, shown)


def _fitness_section(found: Statistics) -> Section:
    note = (
        "What a data set needs for evaluating the recommendation of events, of itineraries or of both. The first five "
        "are those of the DEvIR paper's Table 1. Where no duration is given, the service time is the whole window."
    )
    return Section("Fitness for research", note, (tables.attributes(found.attributes),))
