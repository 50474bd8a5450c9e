"""`daywise diff`."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Any

import typer

from daywise.cli.options.groups import grouped
from daywise.cli.options.source import Source
from daywise.cli.options.wishes import Rules
from daywise.cli.printing.terminal import AsJson, console, plain, print_json, print_table
from daywise.cli.who import Audience, Who

if TYPE_CHECKING:
    from daywise.programme import Showing, Visit, Wishes
    from daywise.programme.revisions import Change, Revision

KINDS = ("added", "cancelled", "retimed", "moved")
Visits = dict[str, list["Visit"]]  # those that leave the plan, and those that join it


@grouped
def diff(
    source: Source,
    revised: Annotated[str, typer.Argument(metavar="NEW", help="Its later version.")],
    who: Who,
    rules: Rules,
    as_json: AsJson = False,
) -> None:
    """List what a new version adds, cancels, retimes and moves; for an attendee, what that does to their plan."""
    from daywise.programme import revisions

    revision = revisions.diff(source.read(), replace(source, programme=revised).read())
    show = _print_json if as_json else _print
    if who == Who(weights=who.weights):
        show(revision, None, None)
        return
    audience = who.resolve(revision.old)
    for name, theirs, visits in _personal(revision, audience, who, rules.wishes(revision.old)):
        show(theirs, name, visits)


def _personal(
    revision: "Revision", audience: Audience, who: Who, wishes: "Wishes"
) -> Iterator[tuple[str, "Revision", Visits]]:
    from daywise.guide import Guide
    from daywise.programme import Crowd, DaywiseError, Pick, Situation

    if audience.scores is not None:
        raise DaywiseError("--scores are for one version of a programme; give --picks, --interest or --like")
    crowds = audience.crowd, Crowd.of(revision.new, map(revision.carry, audience.crowd))
    before, after = (
        Guide(crowd.programme, crowd, method=who.method, history=audience.history, weights=who.weights)
        for crowd in crowds
    )
    for attendee in audience.attendees:
        old = before.plan(attendee, wishes, explain=False).visits
        kept = revision.carry_visits(old)
        new = after.plan(revision.carry(attendee), wishes, Situation(kept), explain=False).visits
        had = {(revision.ids.get(v.activity.id), v.start, v.end, v.room): v for v in old}
        has = {(v.activity.id, v.start, v.end, v.room): v for v in new}
        visits = {"dropped": [had[key] for key in had if key not in has], "new": [has[k] for k in has if k not in had]}
        planned = tuple(Pick(visit.activity.id, start=visit.start) for visit in old)
        yield attendee.id, revision.touching(replace(attendee, picks=planned + attendee.picks)), visits


def span(showing: "Showing") -> str:
    return f"{showing.opens:%a %d %b %H:%M}–{showing.closes:%H:%M}"


def _print(revision: "Revision", attendee: str | None, visits: Visits | None) -> None:
    counts = ", ".join(f"{len(getattr(revision, kind))} {kind}" for kind in KINDS)
    console().print(plain(f"{revision.new.title}{f', for {attendee}' if attendee else ''}: {counts}", "bold"))
    for kind in KINDS:
        if changes := getattr(revision, kind):
            console().print()
            print_table(kind.capitalize(), ("title", "when", "room"), map(_row, changes))
    if visits is not None:
        marked = [("−", visit) for visit in visits["dropped"]] + [("+", visit) for visit in visits["new"]]
        marked.sort(key=lambda pair: pair[1].start)
        console().print("" if marked else "\nThe plan stays as it is.")
        if marked:
            rows = ((mark, f"{v.start:%a %H:%M}–{v.end:%H:%M}", v.room, v.activity.title) for mark, v in marked)
            print_table("In the plan", ("", "when", "room", "title"), rows)


def _row(change: "Change") -> tuple[str, str, str]:
    showings = [showing for showing in (change.old, change.new) if showing]
    times, rooms = dict.fromkeys(map(span, showings)), dict.fromkeys(showing.room or "?" for showing in showings)
    return change.activity.title, " → ".join(times), " → ".join(rooms)


def _print_json(revision: "Revision", attendee: str | None, visits: Visits | None) -> None:
    def place(showing: "Showing | None") -> dict[str, Any] | None:
        return {"room": showing.room, "start": showing.opens, "end": showing.closes} if showing else None

    record: dict[str, Any] = {
        kind: [
            {"activity": c.activity.id, "title": c.activity.title, "old": place(c.old), "new": place(c.new)}
            for c in getattr(revision, kind)
        ]
        for kind in KINDS
    }
    if visits is not None:
        record["attendee"] = attendee
        record["plan"] = {
            kind: [
                {"activity": v.activity.id, "title": v.activity.title, "room": v.room, "start": v.start, "end": v.end}
                for v in some
            ]
            for kind, some in visits.items()
        }
    print_json(record)
