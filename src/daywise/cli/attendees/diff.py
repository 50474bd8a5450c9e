"""`daywise diff`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import typer

from daywise.cli.options.common import AsJson
from daywise.cli.options.source import SourceOptions
from daywise.cli.options.who import WhoOptions
from daywise.cli.options.wishes import WishOptions
from daywise.cli.printing.revisions import PlanDiff, print_revision, print_revision_json

if TYPE_CHECKING:
    from daywise.programme import Visit
    from daywise.programme.revisions import Revision


def diff(
    source: SourceOptions,
    revised: Annotated[str, typer.Argument(metavar="NEW", help="Its later version.")],
    who: WhoOptions,
    wish_options: WishOptions,
    as_json: AsJson = False,
) -> None:
    """List what a new version adds, cancels, retimes and moves; for an attendee, what that does to their plan."""
    from daywise.programme import revisions

    revision = revisions.diff(source.read(), replace(source, programme=revised).read())
    show = print_revision_json if as_json else print_revision
    if who.is_empty:
        show(revision)
        return
    for own_changes, plan_diff in _replan_each(revision, who, wish_options):
        show(own_changes, plan_diff)


def _replan_each(
    revision: "Revision", who: WhoOptions, wish_options: WishOptions
) -> Iterator[tuple["Revision", PlanDiff]]:
    """For each attendee, the changes that touch their picks or their plan, and how replanning answers them."""
    from daywise.guide import Guide
    from daywise.programme import Crowd, DaywiseError, Pick, Situation

    audience = who.resolve(revision.old)
    wishes = wish_options.wishes(revision.old)
    if audience.scores is not None:
        raise DaywiseError("--scores are for one version of a programme; give --picks, --interest or --like")

    def guide_for(crowd: Crowd) -> Guide:
        return Guide(crowd.programme, crowd, method=who.method, history=audience.history, weights=who.weights)

    old_guide = guide_for(audience.crowd)
    new_guide = guide_for(Crowd.of(revision.new, map(revision.carry, audience.crowd)))
    for attendee in audience.attendees:
        old = old_guide.plan(attendee, wishes, explain=False).visits
        situation = Situation(revision.carry_visits(old))
        new = new_guide.plan(revision.carry(attendee), wishes, situation, explain=False).visits
        planned = tuple(Pick(visit.activity.id, start=visit.start) for visit in old)
        own_changes = revision.touching(replace(attendee, picks=planned + attendee.picks))
        yield own_changes, _compare(attendee.id, old, new, revision)


def _compare(attendee: str, old: Sequence["Visit"], new: Sequence["Visit"], revision: "Revision") -> PlanDiff:
    """A visit stays if its activity, times and room do, even where the activity's id has changed."""
    before = {(revision.ids.get(visit.activity.id), visit.start, visit.end, visit.room): visit for visit in old}
    after = {(visit.activity.id, visit.start, visit.end, visit.room): visit for visit in new}
    return PlanDiff(
        attendee,
        dropped=[visit for key, visit in before.items() if key not in after],
        new=[visit for key, visit in after.items() if key not in before],
    )
