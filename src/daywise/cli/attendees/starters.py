"""`daywise starters`."""

from daywise.cli.options.common import DEFAULT_TOP, AsJson, CrowdPicks, Top
from daywise.cli.options.source import SourceOptions
from daywise.cli.printing.activities import activity_record, print_activities
from daywise.cli.printing.terminal import print_json, print_table


def starters(source: SourceOptions, picks: CrowdPicks = None, top: Top = DEFAULT_TOP, as_json: AsJson = False) -> None:
    """Offer a newcomer varied topics for --interest, and activities for --like or --skip."""
    from daywise.programme import Attendee
    from daywise.scoring import Evidence, Ranker

    crowd = source.read_crowd(picks)
    ranker = Ranker(Evidence(crowd))
    topics = ranker.topics(top)
    activities = ranker.starters(Attendee(), top)
    if as_json:
        print_json({"topics": topics, "activities": list(map(activity_record, activities))})
    else:
        print_table("Topics", ["For --interest"], [[topic] for topic in topics])
        print_activities("Activities, for --like or --skip", crowd.programme, activities)
