"""Shows a plan in the terminal, a day at a time."""

from collections.abc import Iterator
from datetime import date, datetime, timedelta
from typing import TYPE_CHECKING, NamedTuple

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.table import Table

from daywise.cli.printing.terminal import console, plain, print_line

if TYPE_CHECKING:
    from daywise.programme import Missed, Plan, Programme, Visit

MIN_FREE_MINUTES = 30  # A shorter gap is not worth a line.
MIN_ROOM_WIDTH = 12  # Rooms take at most a fifth of the terminal, but may always take this.
MIN_SHOWN_GAP = 0.001  # A plan that is not proved optimal must not read "within 0.0%".
NOTE_PADDING = (0, 0, 0, 2)  # Top, right, bottom, left.


class _Entry(NamedTuple):
    """A visit, an appointment or a break, after a walk of so many minutes."""

    start: datetime
    end: datetime
    what: RenderableType
    room: str = ""
    walk: int = 0


def print_plan(plan: "Plan", programme: "Programme", *, named: bool) -> None:
    """With `named`, the heading says whose plan it is."""
    print_line(f"{programme.title}: {plan.attendee}" if named else programme.title, "bold")
    days = {visit.day for visit in plan.visits}
    days.update(programme.clock.day_of(appointment.start) for appointment in plan.appointments)
    for day in sorted(days):
        print_line(f"\n{day:%A} {day.day} {day:%B %Y}", "bold magenta")
        _print_timeline(list(_entries(plan, programme, day)))
    if not plan.visits:
        print_line("\nNothing fits, or nothing is worth the walk. Try other interests, wider hours or --fill.")

    _print_list("Did not fit", [line for missed in plan.missed for line in _missed_lines(missed)])
    _print_list("To book", [_booking(visit) for visit in plan.to_book])
    _print_list("Watch later", [f"{activity.title} {activity.link}" for activity in plan.watch_later])
    _print_list("Share of each member's own best plan", [f"{who}: {share:.0%}" for who, share in plan.shares.items()])

    visits = "1 visit" if len(plan.visits) == 1 else f"{len(plan.visits)} visits"
    walked = sum(visit.walk for visit in plan.visits) + sum(plan.appointment_walks.values())
    quality = "optimal" if plan.optimal else f"within {max(plan.gap, MIN_SHOWN_GAP):.1%} of the highest possible"
    cost = f", costing {_amount(plan.total)} in all" if plan.total else ""
    print_line(f"\n{visits}, {walked} min on foot{cost}. Score {plan.score:.1f}, {quality}.")


def _missed_lines(missed: "Missed") -> Iterator[str]:
    yield f"{missed.activity.title}: {missed.reason}"
    if offer := missed.offer:
        yield (
            f"  or “{offer.first.title}” until {offer.leave:%H:%M}"
            f" and “{offer.second.title}” from {offer.arrive:%H:%M}:"
            f" --split {offer.split.first}+{offer.split.second}"
        )


def _booking(visit: "Visit") -> str:
    from daywise.formats.plans.records import web_link

    details = [
        f"{visit.start:%a %H:%M} {visit.activity.title}",
        f"costs {_amount(visit.price)}" if visit.price else "",
        f"id {visit.showing.uid}" if visit.showing.uid else "",
        web_link(visit.activity, visit.showing),
    ]
    return ", ".join(filter(None, details))


def _amount(price: float) -> str:
    return f"{price:.2f}".removesuffix(".00")


def _entries(plan: "Plan", programme: "Programme", day: date) -> Iterator[_Entry]:
    clock = programme.clock
    for visit in plan.visits:
        if visit.day == day:
            yield _Entry(visit.start, visit.end, _describe(visit), visit.showing.place, visit.walk)
    for appointment in plan.appointments:
        if clock.day_of(appointment.start) == day:
            title = plain(appointment.title, "bold yellow")
            yield _Entry(
                clock.local(appointment.start),
                clock.local(appointment.end),
                title,
                appointment.room,
                plan.appointment_walks.get(appointment, 0),
            )
    for scheduled in plan.breaks:
        if scheduled.day == day:
            yield _Entry(scheduled.start, scheduled.end, plain(scheduled.name or "Break", "green"))


def _print_timeline(entries: list[_Entry]) -> None:
    out = console()
    table = Table(box=None, pad_edge=False, header_style="dim")
    table.add_column("Time", no_wrap=True)
    table.add_column("Walk", no_wrap=True, justify="right", style="dim")
    table.add_column("Room", max_width=max(MIN_ROOM_WIDTH, out.width // 5), overflow="fold", style="cyan")
    table.add_column("What, and why", overflow="fold")
    previous_end = None
    for entry in sorted(entries, key=lambda entry: entry.start):
        if previous_end:
            free_minutes = (entry.start - previous_end) // timedelta(minutes=1) - entry.walk
            if free_minutes >= MIN_FREE_MINUTES:
                table.add_row("", "", "", plain(f"free for {_hours_and_minutes(free_minutes)}", "dim italic"))
        walk = f"{entry.walk} min" if entry.walk else ""
        table.add_row(f"{entry.start:%H:%M}–{entry.end:%H:%M}", walk, plain(entry.room), entry.what)
        previous_end = entry.end
    out.print(table)


def _describe(visit: "Visit") -> Group:
    """The title and what is unusual about the visit, over its reason and its fallback."""
    remarks = []
    if visit.late:
        remarks.append(f"arrive {visit.late} min late")
    if visit.early:
        remarks.append(f"leave {visit.early} min early")
    if visit.showing.drop_in:
        remarks.append(f"drop in, open {visit.showing.opens:%H:%M}–{visit.showing.closes:%H:%M}")
    if visit.price:
        remarks.append(f"costs {_amount(visit.price)}")
    title = plain(visit.activity.title, "bold")
    if remarks:
        title += plain(f" ({', '.join(remarks)})", "yellow")

    notes = []
    if reason := str(visit.reason):
        notes.append(plain(reason))
    if fallback := visit.fallback:
        where = f" in {fallback.room}" if fallback.room and fallback.room != visit.room else ""
        one_line = plain(f"or {fallback.start:%H:%M}{where}: {fallback.activity.title}", "dim")
        one_line.no_wrap = True
        one_line.overflow = "ellipsis"
        notes.append(one_line)
    return Group(title, *(Padding(note, NOTE_PADDING) for note in notes))


def _print_list(heading: str, lines: list[str]) -> None:
    if lines:
        print_line(f"\n{heading}", "bold")
    for line in lines:
        print_line(f"  {line}")


def _hours_and_minutes(total_minutes: int) -> str:
    hours, minutes = divmod(total_minutes, 60)
    if hours and minutes:
        return f"{hours} h {minutes} min"
    return f"{hours} h" if hours else f"{minutes} min"
