"""Shows what a programme holds, in the terminal or as JSON."""

from datetime import timedelta
from typing import TYPE_CHECKING

from daywise.cli.printing.activities import activity_record, format_window
from daywise.cli.printing.guesses import Section, guessed_sections
from daywise.cli.printing.terminal import print_json, print_line, print_table

if TYPE_CHECKING:
    from daywise.programme import Activity, Programme, Showing
    from daywise.programme.model import Listed

MAX_ROWS = 12  # Of each list, unless all are asked for.
LONG_SHOWING = timedelta(hours=4)  # From here on it may be a drop-in that was not recognised, so it is pointed out.
_SHOWING_FIELDS = ("seats", "sitting", "spot", "end_guessed")
_ACTIVITY_FIELDS = (
    "min_age", "max_age", "meal", "one_a_day", "one_of", "cohort", "series", "part", "all_parts", "plenary",
)  # fmt: skip


def print_programme(programme: "Programme", *, in_full: bool) -> None:
    """A summary, and the guesses worth checking. With `in_full`, no list is cut and every showing is listed."""
    showings = [pair for day in programme.by_day.values() for pair in day]
    placed = sum(room.latitude is not None for room in programme.rooms)
    print_line(programme.title, "bold")
    print_line(
        f"{len(programme.activities):,} activities, {len(showings):,} showings, "
        f"{len(programme.rooms)} rooms ({placed} with a position)"
    )
    print_line(f"Times are in {programme.clock.zone}; days end at {programme.clock.day_change:%H:%M}")

    sections = [
        _days(programme),
        _drop_ins(showings),
        _long_showings(showings),
        *guessed_sections(programme, in_full=in_full),
        _fillers(programme),
        _skipped(programme),
    ]
    if in_full:
        sections.append(_all_showings(showings))
    for title, header, rows in sections:
        if not rows:
            continue
        shown = rows if in_full else rows[:MAX_ROWS]
        print_line(f"\n{title}", "bold")
        print_table("", header, shown)
        if len(shown) < len(rows):
            print_line(f"… and {len(rows) - len(shown)} more (--all lists them)", "dim")
    print_line("\n--correct 'NAME: FIELD=VALUE' puts right a field that a heading names.", "dim")


def print_programme_json(programme: "Programme") -> None:
    showings = [_record(activity, showing) for activity in programme.activities for showing in activity.showings]
    print_json(
        {
            "title": programme.title,
            "timezone": programme.clock.zone,
            "days": programme.days,
            "rooms": programme.rooms,
            "showings": showings,
            "skipped": programme.skipped,
        }
    )


def _record(activity: "Activity", showing: "Showing") -> dict[str, object]:
    return {
        **activity_record(activity),
        "room": showing.room,
        "start": showing.opens,
        "end": showing.closes,
        "duration": _minutes(showing.duration),
        "drop_in": showing.drop_in,
        "filler": activity.filler,
        "availability": showing.state,
        "price": activity.price_of(showing),
        **{name: getattr(showing, name) for name in _SHOWING_FIELDS},
        **{name: getattr(activity, name) for name in _ACTIVITY_FIELDS},
    }


def _days(programme: "Programme") -> Section:
    rows = []
    for day, showings in programme.by_day.items():
        opens = min(showing.opens for _, showing in showings)
        closes = max(showing.closes for _, showing in showings)
        rows.append((f"{day:%a %Y-%m-%d}", len(showings), f"{opens:%H:%M}", f"{closes:%H:%M}"))
    return Section("Days", ("day", "showings", "from", "until"), rows)


def _drop_ins(showings: list["Listed"]) -> Section:
    """A row for each activity, with its first window, in the order of their last ones."""
    rows = {
        activity.id: (activity.title, format_window(showing), f"{_minutes(showing.duration)} min")
        for activity, showing in reversed(showings)
        if showing.drop_in and not activity.filler
    }
    header = ("title", "first open", "visit")
    return Section("Drop-ins (--whole NAME undoes one)", header, list(reversed(rows.values())))


def _long_showings(showings: list["Listed"]) -> Section:
    """A row for each activity, with its last long showing."""
    rows = {
        activity.id: (activity.title, format_window(showing))
        for activity, showing in showings
        if showing.duration >= LONG_SHOWING and not activity.filler
    }
    return Section("Long, and attended whole (--drop-in NAME changes one)", ("title", "when"), list(rows.values()))


def _fillers(programme: "Programme") -> Section:
    titles = dict.fromkeys(activity.title for activity in programme.activities if activity.filler)
    return Section("Never recommended", ("title",), [(title,) for title in titles])


def _skipped(programme: "Programme") -> Section:
    return Section("Skipped", ("where", "reason"), [(entry.where, entry.reason) for entry in programme.skipped])


def _all_showings(showings: list["Listed"]) -> Section:
    rows = [(format_window(showing), showing.room, activity.title, activity.id) for activity, showing in showings]
    return Section("Showings", ("when", "room", "title", "id"), rows)


def _minutes(length: timedelta) -> float:
    """A whole number where it is one, so that it prints as 45 and not as 45.0."""
    minutes = length / timedelta(minutes=1)
    return int(minutes) if minutes.is_integer() else minutes
