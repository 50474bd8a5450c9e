"""Shows a plan in the terminal, a day at a time."""

from collections.abc import Iterator
from datetime import date, datetime
from typing import TYPE_CHECKING

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.table import Table

from daywise.cli.printing.terminal import console, plain

if TYPE_CHECKING:
    from daywise.programme import Plan, Programme, Visit

FREE_TIME = 30  # minutes; a shorter gap is not worth a line


def print_plan(plan: "Plan", programme: "Programme", named: bool) -> None:
    out = console()
    out.print(plain(programme.title + f": {plan.attendee}" * named, "bold"))
    for day in sorted({v.day for v in plan.visits} | {programme.clock.day_of(a.start) for a in plan.appointments}):
        table = Table(box=None, pad_edge=False, header_style="dim")
        table.add_column("Time", no_wrap=True)
        table.add_column("Walk", no_wrap=True, justify="right", style="dim")
        table.add_column("Room", max_width=max(12, out.width // 5), overflow="fold", style="cyan")
        table.add_column("What, and why", overflow="fold")
        for row in _rows(plan, programme, day):
            table.add_row(*row)
        out.print(plain(f"\n{day:%A} {day.day} {day:%B %Y}", "bold magenta"), table, sep="\n")
    if not plan.visits:
        out.print("\nNothing fits, or nothing is worth the walk. Try other interests, wider hours or --fill.")

    lists = {
        "Did not fit": [f"{missed.activity.title}: {missed.reason}" for missed in plan.missed],
        "Watch later": [f"{activity.title} {activity.link}" for activity in plan.watch_later],
        "Share of each member's own best plan": [f"{who}: {share:.0%}" for who, share in plan.shares.items()],
    }
    for heading, lines in lists.items():
        if lines:
            out.print(plain(f"\n{heading}", "bold"), *(plain(f"  {line}") for line in lines), sep="\n")
    quality = "optimal" if plan.optimal else f"within {max(plan.gap, 0.001):.1%} of the highest possible"
    visits, walked = len(plan.visits), sum(visit.walk for visit in plan.visits)
    out.print(plain(f"\n{visits} visit{'s' * (visits != 1)}, {walked} min on foot. Score {plan.score:.1f}, {quality}."))


def _rows(plan: "Plan", programme: "Programme", day: date) -> Iterator[tuple[RenderableType, ...]]:
    clock = programme.clock
    entries: list[tuple[datetime, datetime, int, str, RenderableType]]
    entries = [(v.start, v.end, v.walk, v.room, _about(v)) for v in plan.visits if v.day == day]
    entries += [
        (clock.local(own.start), clock.local(own.end), 0, own.room, plain(own.title, "bold yellow"))
        for own in plan.appointments
        if clock.day_of(own.start) == day
    ]
    entries += [(rest.start, rest.end, 0, "", plain("Break", "green")) for rest in plan.breaks if rest.day == day]
    free: datetime | None = None
    for start, end, walk, room, what in sorted(entries, key=lambda entry: entry[0]):
        if free and (spare := int((start - free).total_seconds()) // 60 - walk) >= FREE_TIME:
            yield "", "", "", plain(f"free for {_length(spare)}", "dim italic")
        yield f"{start:%H:%M}–{end:%H:%M}", f"{walk} min" if walk else "", plain(room), what
        free = end


def _about(visit: "Visit") -> Group:
    cuts = [f"arrive {visit.late} min late"] * bool(visit.late) + [f"leave {visit.early} min early"] * bool(visit.early)
    if visit.showing.drop_in:
        cuts.append(f"drop in, open {visit.showing.opens:%H:%M}–{visit.showing.closes:%H:%M}")
    title = plain(visit.activity.title, "bold") + plain(f" ({', '.join(cuts)})" * bool(cuts), "yellow")
    notes = [plain(str(visit.reason))] * bool(visit.reason)
    if other := visit.fallback:
        where = f" in {other.room}" * bool(other.room and other.room != visit.room)
        notes.append(plain(f"or {other.start:%H:%M}{where}: {other.activity.title}", "dim"))
        notes[-1].no_wrap, notes[-1].overflow = True, "ellipsis"
    return Group(title, *(Padding(note, (0, 0, 0, 2)) for note in notes))


def _length(minutes: int) -> str:
    hours, minutes = divmod(minutes, 60)
    return " ".join([f"{hours} h"] * bool(hours) + [f"{minutes} min"] * bool(minutes))
