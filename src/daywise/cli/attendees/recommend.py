"""`daywise recommend`."""

from typing import Annotated

import typer

from daywise.cli.options.common import DEFAULT_TOP, AsJson, Top
from daywise.cli.options.source import SourceOptions
from daywise.cli.options.times import parse_day
from daywise.cli.options.who import WhoOptions
from daywise.cli.printing.activities import format_starts
from daywise.cli.printing.terminal import print_json, print_table, progress


def recommend(
    source: SourceOptions,
    who: WhoOptions,
    day: Annotated[str | None, typer.Option(metavar="DATE", help="Only this date or weekday.")] = None,
    top: Top = DEFAULT_TOP,
    as_json: AsJson = False,
) -> None:
    """List what someone would like best, and why."""
    from daywise import scoring

    programme = source.read()
    only_day = None if day is None else parse_day(programme, day)
    audience = who.resolve(programme)
    scorer: scoring.SupportsScore | None = audience.scores
    if scorer is None:
        evidence = scoring.Evidence(audience.crowd, audience.history, only_day)
        scorer = scoring.fit_scorer(who.method, evidence, who.weights)

    attendees = audience.attendees
    lists = scoring.recommend(scorer, programme, attendees.in_bulk(), day=only_day, top=top)
    for id, best in progress(zip(attendees.ids, lists, strict=True), "Recommending", len(attendees)):
        if as_json:
            records = [
                {"activity": activity.id, "title": activity.title, "score": score, "reason": str(reason)}
                for activity, score, reason in best
            ]
            print_json({"attendee": id, "recommendations": records})
        else:
            rows = [
                (f"{score:.2f}", format_starts(programme, activity, only_day), activity.title, reason)
                for activity, score, reason in best
            ]
            print_table(f"For {id}", ("Score", "When", "Title", "Why"), rows)
