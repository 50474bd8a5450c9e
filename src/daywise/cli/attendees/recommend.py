"""`daywise recommend`, `similar`, `starters` and `fit`."""

from collections.abc import Sequence
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from daywise.cli.options.groups import grouped
from daywise.cli.options.source import Source
from daywise.cli.printing.terminal import AsJson, print_json, print_table, progress, warn
from daywise.cli.who import Who, read_edition

if TYPE_CHECKING:
    from daywise.programme import Activity, Programme
    from daywise.scoring import Ranker

commands = typer.Typer()
Top = Annotated[int, typer.Option(min=1, metavar="N", help="How many to list.")]
Picks = Annotated[Path | None, typer.Option(metavar="FILE", help="A table of the crowd's picks.")]


@commands.command()
@grouped
def recommend(
    source: Source,
    who: Who,
    day: Annotated[str | None, typer.Option(metavar="DATE", help="Only this date or weekday.")] = None,
    top: Top = 10,
    as_json: AsJson = False,
) -> None:
    """List what someone would like best, and why."""
    from daywise import scoring
    from daywise.cli.options.wishes import find_day

    programme = source.read()
    only, audience = None if day is None else find_day(programme, day), who.resolve(programme)
    scorer: scoring.Scorer | None = audience.scores
    if scorer is None:
        scorer = scoring.method(who.method, who.weights)(scoring.Evidence(audience.crowd, audience.history, only))
    attendees = audience.attendees
    lists = scoring.recommend(scorer, programme, attendees.in_bulk(), day=only, top=top)
    for id, best in progress(zip(attendees.ids, lists, strict=True), "Recommending", len(attendees)):
        if as_json:
            lines = [{"activity": a.id, "title": a.title, "score": score, "reason": str(why)} for a, score, why in best]
            print_json({"attendee": id, "recommendations": lines})
        else:
            rows = [(f"{score:.2f}", _when(programme, a, only), a.title, str(why)) for a, score, why in best]
            print_table(f"For {id}", ["Score", "When", "Title", "Why"], rows)


@commands.command()
@grouped
def similar(
    source: Source,
    activity: Annotated[str, typer.Argument(metavar="ID_OR_TITLE", help="An id, or part of a title.")],
    picks: Picks = None,
    top: Top = 10,
    as_json: AsJson = False,
) -> None:
    """List more like this activity."""
    from daywise.programme import find_activity

    programme = source.read()
    chosen = find_activity(programme, activity)
    found = _ranker(programme, picks).similar(chosen.id, top)
    if as_json:
        print_json({"activity": chosen.id, "similar": _records(found)})
    elif found:
        _print_activities(f"More like {chosen.title}", programme, found)
    else:
        warn(f"Nothing else in the programme is like {chosen.title!r}.")


@commands.command()
@grouped
def starters(source: Source, picks: Picks = None, top: Top = 10, as_json: AsJson = False) -> None:
    """Offer a newcomer varied topics for --interest, and activities for --like or --skip."""
    from daywise.programme import Attendee

    programme = source.read()
    ranker = _ranker(programme, picks)
    topics, found = ranker.topics(top), ranker.starters(Attendee(), top)
    if as_json:
        print_json({"topics": topics, "activities": _records(found)})
    else:
        print_table("Topics", ["For --interest"], [[topic] for topic in topics])
        _print_activities("Activities, for --like or --skip", programme, found)


@commands.command()
def fit(
    events: Annotated[
        list[Path], typer.Argument(metavar="FOLDER...", help="Events, each a folder with its programme and picks.")
    ],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="Where to write the weights.")],
    timezone: Annotated[str | None, typer.Option(metavar="ZONE", help="For programmes that name no zone.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")] = False,
) -> None:
    """Fit the recommender's weights on real picks, for --weights or DAYWISE_WEIGHTS."""
    from daywise.programme import DaywiseError
    from daywise.scoring.training import fit_weights

    if output.exists() and not force:
        raise DaywiseError(f"{output} exists: choose another name, or give --force to replace it")
    crowds = [read_edition(folder, timezone) for folder in events]
    fit_weights(crowds).write(output)
    warn(f"Fitted on {sum(len(crowd.who) for crowd in crowds):,} picks. Use the result with --weights {output}")


def _ranker(programme: "Programme", picks: Path | None) -> "Ranker":
    from daywise.formats import read_picks
    from daywise.programme import Crowd
    from daywise.scoring import Evidence, Ranker

    return Ranker(Evidence(read_picks(picks, programme) if picks else Crowd.of(programme)))


def _when(programme: "Programme", activity: "Activity", day: date | None = None) -> str:
    clock = programme.clock
    starts = sorted(showing.opens for showing in activity.showings if day in (None, clock.day_of(showing.opens)))
    return f"{clock.local(starts[0]):%a %H:%M}" + (f" +{len(starts) - 1}" if starts[1:] else "")


def _records(activities: Sequence["Activity"]) -> list[dict[str, str]]:
    return [{"activity": activity.id, "title": activity.title} for activity in activities]


def _print_activities(heading: str, programme: "Programme", activities: Sequence["Activity"]) -> None:
    print_table(heading, ["When", "Title", "Id"], [(_when(programme, a), a.title, a.id) for a in activities])
