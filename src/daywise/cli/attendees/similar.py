"""`daywise similar`."""

from typing import Annotated

import typer

from daywise.cli.options.common import DEFAULT_TOP, AsJson, CrowdPicks, Top
from daywise.cli.options.source import SourceOptions
from daywise.cli.printing.activities import activity_record, print_activities
from daywise.cli.printing.terminal import print_json, warn


def similar(
    source: SourceOptions,
    activity: Annotated[str, typer.Argument(metavar="ID_OR_TITLE", help="An id, or part of a title.")],
    picks: CrowdPicks = None,
    top: Top = DEFAULT_TOP,
    as_json: AsJson = False,
) -> None:
    """List more like this activity."""
    from daywise.programme import find_activity
    from daywise.scoring import Evidence, Ranker

    crowd = source.read_crowd(picks)
    chosen = find_activity(crowd.programme, activity)
    nearest = Ranker(Evidence(crowd)).similar(chosen.id, top)
    if as_json:
        print_json({"activity": chosen.id, "similar": list(map(activity_record, nearest))})
    elif nearest:
        print_activities(f"More like {chosen.title}", crowd.programme, nearest)
    else:
        warn(f"Nothing else in the programme is like {chosen.title!r}.")
