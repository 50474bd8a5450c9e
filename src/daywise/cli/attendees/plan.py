"""`daywise plan`."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from daywise.cli.options.common import AsJson
from daywise.cli.options.groups import option
from daywise.cli.options.source import SourceOptions
from daywise.cli.options.times import parse_moment
from daywise.cli.options.who import WhoOptions
from daywise.cli.options.wishes import WishOptions
from daywise.cli.printing.plans import print_plan
from daywise.cli.printing.terminal import EXIT_INTERRUPTED, print_json, progress, warn

if TYPE_CHECKING:
    from daywise.programme import Plan, Programme, Situation, Wishes

_replanning_option = partial(option, panel="Replanning")
_solving_option = partial(option, panel="Solving")


@dataclass(frozen=True)
class ReplanningOptions:
    """Where things stand, once the day is under way."""

    previous: Annotated[Path | None, _replanning_option("FILE", "Your plan so far, from --json.")] = None
    now: Annotated[str | None, _replanning_option("'DAY 14:10'", "Keep what is past, and plan from here on.")] = None
    at: Annotated[str, _replanning_option("ROOM", "Where you are now.")] = ""
    full: Annotated[list[str] | None, _replanning_option("ROOM", "A room that is full now.")] = None

    def situation(self, programme: "Programme", wishes: "Wishes") -> "Situation":
        from daywise.formats.plans.previous import read_visits
        from daywise.programme import DaywiseError, Situation, find_room

        previous = read_visits(self.previous, programme) if self.previous else ()
        if self.now is None:
            if self.at or self.full:
                raise DaywiseError("--at and --full need --now")
            return Situation(previous)
        now = parse_moment(programme, self.now, wishes.days or programme.days)
        rooms = [find_room(programme, room) for room in self.full or ()]
        full = frozenset(showing for room in rooms for showing in programme.current(room, now))
        return Situation(previous, now, self.at, full)


def plan(
    source: SourceOptions,
    who: WhoOptions,
    wish_options: WishOptions,
    replanning: ReplanningOptions,
    together: Annotated[bool, option(None, "One plan for all who are named.", "--together", panel="Who")] = False,
    solver: Annotated[str, _solving_option("NAME", "default, or the papers' ils or ils-tp.")] = "default",
    time_limit: Annotated[float | None, _solving_option("SECONDS", "Stop by the clock, not by work done.")] = None,
    seed: Annotated[int, _solving_option("N", "The search's seed.")] = 0,
    ics: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write the plan as a calendar.")] = None,
    as_json: AsJson = False,
) -> None:
    """Build the best day that you can really walk."""
    from daywise.guide import Guide
    from daywise.planning import Effort
    from daywise.programme import DaywiseError, Situation

    effort = Effort(seconds=time_limit, seed=seed)
    programme = source.read()
    wishes = wish_options.wishes(programme)
    audience = who.resolve(programme, wishes.cohort)
    situation = replanning.situation(programme, wishes)
    attendees = audience.attendees
    alone = len(attendees) == 1 and not who.everyone
    if ics and not (len(attendees) == 1 or together):
        raise DaywiseError("--ics holds one plan: name one --attendee, or plan --together")
    if situation != Situation() and (together or not alone):
        raise DaywiseError("replanning is for one attendee at a time")
    if together and solver != "default":
        raise DaywiseError("--together needs the default solver")

    guide = Guide(
        programme,
        audience.crowd,
        method=who.method,
        history=audience.history,
        weights=who.weights,
        day=min(wishes.days, default=None),
        scores=audience.scores,
    )
    plans: Iterable[Plan]
    if together:
        plans = [guide.plan_together(list(attendees), wishes, effort=effort)]
    elif alone:
        plans = [guide.plan(attendee, wishes, situation, solver=solver, effort=effort) for attendee in attendees]
    else:
        explain = not (who.everyone and as_json)  # A script that plans a whole crowd wants speed.
        each = guide.plan_everyone(attendees, wishes, solver=solver, effort=effort, explain=explain)
        plans = progress(each, "Planning", len(attendees))
    _deliver(plans, programme, as_json=as_json, named=together or who.names_attendees, ics=ics, buffer=wishes.buffer)


def _deliver(
    plans: Iterable["Plan"], programme: "Programme", *, as_json: bool, named: bool, ics: Path | None, buffer: int
) -> None:
    """Prints each plan as it comes. A note that several plans share is said once."""
    from daywise.formats.plans.records import plan_record

    said: set[str] = set()
    for found in plans:
        if as_json:
            print_json(plan_record(programme, found))
        else:
            print_plan(found, programme, named=named)
        for note in map(str, found.notes):
            if note not in said:
                said.add(note)
                warn(note)
        if ics:
            from daywise.formats.plans.ical import calendar

            ics.write_bytes(calendar(found, programme, buffer=buffer))
        if found.interrupted:
            warn("Stopped early: this is the best plan found so far.")
            raise typer.Exit(EXIT_INTERRUPTED)
