"""Shows how a programme was revised, and what that does to a plan, in the terminal or as JSON."""

from typing import TYPE_CHECKING, NamedTuple

from daywise.cli.printing.activities import activity_record, format_window
from daywise.cli.printing.terminal import print_json, print_line, print_table

if TYPE_CHECKING:
    from daywise.programme import Showing, Visit
    from daywise.programme.revisions import Change, Revision


class PlanDiff(NamedTuple):
    """The visits that leave an attendee's plan, and those that join it."""

    attendee: str
    dropped: list["Visit"]
    new: list["Visit"]


def print_revision(revision: "Revision", plan: PlanDiff | None = None) -> None:
    by_kind = _changes_by_kind(revision)
    heading = f"{revision.new.title}, for {plan.attendee}" if plan else revision.new.title
    counts = ", ".join(f"{len(changes)} {kind}" for kind, changes in by_kind.items())
    print_line(f"{heading}: {counts}", "bold")
    for kind, changes in by_kind.items():
        if changes:
            print_line()
            print_table(kind.capitalize(), ("title", "when", "room"), map(_change_row, changes))
    if plan:
        print_line()
        _print_plan_diff(plan)


def print_revision_json(revision: "Revision", plan: PlanDiff | None = None) -> None:
    record: dict[str, object] = {}
    for kind, changes in _changes_by_kind(revision).items():
        record[kind] = [_change_record(change) for change in changes]
    if plan:
        record["attendee"] = plan.attendee
        record["plan"] = {
            "dropped": [_visit_record(visit) for visit in plan.dropped],
            "new": [_visit_record(visit) for visit in plan.new],
        }
    print_json(record)


def _changes_by_kind(revision: "Revision") -> dict[str, tuple["Change", ...]]:
    return {
        "added": revision.added,
        "cancelled": revision.cancelled,
        "retimed": revision.retimed,
        "moved": revision.moved,
    }


def _print_plan_diff(plan: PlanDiff) -> None:
    signed = [("−", visit) for visit in plan.dropped] + [("+", visit) for visit in plan.new]
    if not signed:
        print_line("The plan stays as it is.")
        return
    rows = [
        (sign, f"{visit.start:%a %H:%M}–{visit.end:%H:%M}", visit.room, visit.activity.title)
        for sign, visit in sorted(signed, key=lambda pair: pair[1].start)
    ]
    print_table("In the plan", ("", "when", "room", "title"), rows)


def _change_row(change: "Change") -> tuple[str, str, str]:
    """A time or a room that stays is said once."""
    showings = [showing for showing in (change.old, change.new) if showing]
    times = dict.fromkeys(map(format_window, showings))
    rooms = dict.fromkeys(showing.room or "?" for showing in showings)
    return change.activity.title, " → ".join(times), " → ".join(rooms)


def _change_record(change: "Change") -> dict[str, object]:
    return {**activity_record(change.activity), "old": _showing_record(change.old), "new": _showing_record(change.new)}


def _showing_record(showing: "Showing | None") -> dict[str, object] | None:
    return {"room": showing.room, "start": showing.opens, "end": showing.closes} if showing else None


def _visit_record(visit: "Visit") -> dict[str, object]:
    return {**activity_record(visit.activity), "room": visit.room, "start": visit.start, "end": visit.end}
