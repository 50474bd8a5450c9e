"""The lists of `daywise inspect` that say how activities relate and who can get in, whether stated or guessed."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from daywise.cli.printing.activities import format_starts, format_window

if TYPE_CHECKING:
    from daywise.programme import Activity, Programme

MAX_NAMED = 4  # titles in one cell, unless all are asked for


class Section(NamedTuple):
    title: str
    header: tuple[str, ...]
    rows: Sequence[tuple[object, ...]]


def guessed_sections(programme: "Programme", *, in_full: bool) -> Iterator[Section]:
    """A heading names the field by which `--correct` changes what is under it."""
    offered = [activity for activity in programme.activities if not activity.filler]

    def sets(heading: str, key: Callable[["Activity"], Iterable[str]], label: Callable[["Activity"], str]) -> Section:
        members = defaultdict(list)
        for activity in sorted(offered, key=lambda activity: activity.part):
            for name in filter(None, key(activity)):
                members[name].append(label(activity))
        rows = [(name, _listed(labels, in_full)) for name, labels in members.items()]
        return Section(heading, ("name", "activities"), rows)

    yield _repeats(programme, offered)
    yield sets("One of each set is enough (one_of)", lambda activity: [activity.one_of], _title)
    yield sets("One a day (meal, one_a_day)", lambda activity: [activity.daily_set], _title)
    yield sets("Cohorts (cohort)", lambda activity: [activity.cohort], _title)
    yield sets("Series (series, part, all_parts)", lambda activity: [activity.series], _part)
    yield sets("Shared sittings (sitting)", lambda activity: [shown.sitting for shown in activity.showings], _title)
    plenaries = [(activity.title, format_starts(programme, activity)) for activity in offered if activity.plenary]
    yield Section("For everybody (plenary)", ("title", "when"), plenaries)
    yield _admission(programme)
    ages = [(activity.title, _ages(activity)) for activity in offered if activity.max_age is not None]
    yield Section("For the young (min_age, max_age)", ("title", "ages"), ages)
    yield Section("Online rooms (online)", ("room",), [(room.name,) for room in programme.rooms if room.online])
    retimed = [(one.title, format_window(shown)) for one, shown in programme.showings.values() if shown.end_guessed]
    yield Section("Times guessed, where the file has no end or a slip of twelve hours", ("title", "when"), retimed)


def _title(activity: "Activity") -> str:
    return activity.title


def _part(activity: "Activity") -> str:
    return f"{activity.part}. {activity.title}{' (with all other parts)' if activity.all_parts else ''}"


def _ages(activity: "Activity") -> str:
    return f"{activity.min_age}–{activity.max_age}" if activity.min_age else f"up to {activity.max_age}"


def _listed(labels: Sequence[str], in_full: bool) -> str:
    if in_full or len(labels) <= MAX_NAMED:
        return "\n".join(labels)
    return "\n".join([*labels[: MAX_NAMED - 1], f"… and {len(labels) - MAX_NAMED + 1} more"])


def _repeats(programme: "Programme", offered: Iterable["Activity"]) -> Section:
    repeated = [activity for activity in offered if len(activity.showings) > 1]
    repeated.sort(key=lambda activity: -len(activity.showings))
    rows = [(activity.title, len(activity.showings), format_starts(programme, activity)) for activity in repeated]
    return Section("Repeats", ("title", "showings", "first"), rows)


def _admission(programme: "Programme") -> Section:
    """What cannot be had comes first, since a wrong guess there hides something."""
    from daywise.programme import State

    counts: defaultdict[tuple[str, State], int] = defaultdict(int)
    for activity, showing in programme.showings.values():
        if showing.state is not State.OPEN:
            counts[activity.title, showing.state] += 1
    rows = [(title, state, count) for (title, state), count in counts.items()]
    rows.sort(key=lambda row: row[1].available)
    return Section("Not open to all (availability)", ("title", "availability", "showings"), rows)
