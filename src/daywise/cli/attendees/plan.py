"""`daywise plan`."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from daywise.cli.options.groups import grouped, option
from daywise.cli.options.source import Source
from daywise.cli.options.wishes import Rules, find_moment
from daywise.cli.printing.terminal import INTERRUPTED, AsJson, print_json, progress, warn
from daywise.cli.printing.timeline import print_plan
from daywise.cli.who import Who

if TYPE_CHECKING:
    from daywise.programme import Plan, Programme, Situation, Wishes

commands = typer.Typer()


@dataclass(frozen=True)
class Replanning:
    previous: Annotated[Path | None, option("FILE", "Your plan so far, from --json.", panel="Replanning")] = None
    now: Annotated[
        str | None, option("'DAY 14:10'", "Keep what is past, and plan from here on.", panel="Replanning")
    ] = None
    at: Annotated[str, option("ROOM", "Where you are now.", panel="Replanning")] = ""
    full: Annotated[list[str] | None, option("ROOM", "A room that is full now.", panel="Replanning")] = None

    def situation(self, programme: "Programme", wishes: "Wishes") -> "Situation":
        from daywise.formats.plans.previous import read_visits
        from daywise.programme import DaywiseError, Situation, find_room

        previous = read_visits(self.previous, programme) if self.previous else ()
        if self.now is None:
            if self.at or self.full:
                raise DaywiseError("--at and --full need --now")
            return Situation(previous)
        now = find_moment(programme, self.now, wishes.days or programme.days)
        rooms = (find_room(programme, room) for room in self.full or ())
        full = frozenset(showing for room in rooms for showing in programme.current(room, now))
        return Situation(previous, now, self.at, full)


@commands.command()
@grouped
def plan(
    source: Source,
    who: Who,
    rules: Rules,
    replanning: Replanning,
    together: Annotated[bool, option(None, "One plan for all who are named.", "--together", panel="Who")] = False,
    solver: Annotated[str, option("NAME", "default, or the papers' ils or ils-tp.", panel="Solving")] = "default",
    time_limit: Annotated[
        float | None, option("SECONDS", "Stop by the clock, not by work done.", panel="Solving")
    ] = None,
    seed: Annotated[int, option("N", "The search's seed.", panel="Solving")] = 0,
    ics: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write the plan as a calendar.")] = None,
    as_json: AsJson = False,
) -> None:
    """Build the best day that you can really walk."""
    from daywise.formats.plans.records import plan_record
    from daywise.guide import Guide
    from daywise.planning import Effort
    from daywise.programme import DaywiseError, Situation

    effort, programme = Effort(seconds=time_limit, seed=seed), source.read()
    wishes, audience = rules.wishes(programme), who.resolve(programme)
    situation, attendees = replanning.situation(programme, wishes), audience.attendees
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
        everyone = guide.plan_everyone(
            attendees, wishes, solver=solver, effort=effort, explain=not (who.everyone and as_json)
        )
        plans = progress(everyone, "Planning", len(attendees))
    said: set[str] = set()
    for found in plans:
        if as_json:
            print_json(plan_record(programme, found))
        else:
            print_plan(found, programme, named=together or bool(who.attendee) or who.everyone)
        for note in map(str, found.notes):
            if note not in said:
                said.add(note)
                warn(note)
        if ics:
            from daywise.formats.plans.ical import calendar

            ics.write_bytes(calendar(found, programme))
        if found.interrupted:
            warn("Stopped early: this is the best plan found so far.")
            raise typer.Exit(INTERRUPTED)
