"""What an attendee's picks do to their plan. Each action returns the changed account, and saves nothing."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import date

from daywise.formats.picks.stars import match_stars
from daywise.programme import DaywiseError, Level, Pick, Visit, Wishes
from daywise.programme.identity import anchored
from daywise.programme.messages import Message
from daywise.service.attending import history, messages, notices
from daywise.service.attending.plans import PlanService, visit_to
from daywise.service.attending.situation import has_begun
from daywise.service.messages import NoStarsMatched, PickLimitReached
from daywise.store import Account

MAX_PICKS = 1000
WANTING = (Level.LIKE, Level.MUST)

PickEdits = Mapping[str, Pick | None]
"""By activity id. None takes a pick back."""

_STEPS = {
    Level.LIKE: messages.Liked,
    Level.MUST: messages.MadeMustGo,
    Level.ATTENDED: messages.Went,
    Level.SKIP: messages.Skipped,
}


def set_picks(plans: PlanService, picks: PickEdits, wishes: Wishes | None = None) -> Account:
    """Sets picks, and any `wishes` that make room for them. Raises ConflictError for a must-go that clashes."""
    old = plans.account
    picks = {id: anchored(plans.programme, pick) if pick else None for id, pick in picks.items()}
    merged = history.merged_picks(old.picks, picks)
    if len(merged) > MAX_PICKS:
        raise DaywiseError(PickLimitReached(MAX_PICKS))
    wanted = [pick for pick in picks.values() if pick and pick.level in WANTING]
    if old.plan and merged == old.picks and not any(map(plans.obstacle, wanted)):
        return old

    named = {pick.showing for pick in wanted}
    state = replace(
        notices.answered(old.replanning, picks),
        full=tuple(found for found in old.replanning.full if found.showing not in named),  # they want to try again
        set_aside=tuple(id for id in old.replanning.set_aside if id not in picks),
    )
    leaving = [visit for visit in plans.visits if visit.activity.id in picks and _leaves(plans, visit, picks)]
    swapped_in = _swapped_in(plans, leaving, wanted) if len(picks) == 2 else None
    arriving = [swapped_in] if swapped_in else _timed_drop_ins(plans, wanted)
    replaced = {visit.showing.id for visit in (*leaving, *arriving)}
    new = plans.replan(
        replace(old, picks=merged, wishes=wishes or old.wishes, replanning=state),
        [*(visit for visit in plans.visits if visit.showing.id not in replaced), *arriving],
        insisted={pick.activity for pick in wanted if pick.level is Level.MUST},
        ease_wishes=bool(old.plan),  # a newcomer's have not been tried yet
        settled=swapped_in is not None,
    )
    about = messages.SwappedIn(swapped_in.activity.title) if swapped_in else _step_name(plans, picks)
    return history.as_step(plans, new, about)


def on_day(earlier: Pick | None, pick: Pick, day: date) -> Pick:
    """What a pick that is about one day comes to. Of an every-day pick, it drops or brings back only that day."""
    if earlier is None or not earlier.daily or earlier.level is Level.SKIP:
        return pick
    others = set(earlier.except_days) - {day}
    if pick.level is Level.SKIP:
        return replace(earlier, except_days=tuple(sorted({*others, day})))
    return replace(earlier, level=pick.level, except_days=tuple(sorted(others)))


def drops_day(earlier: Pick | None, pick: Pick) -> bool:
    return earlier is not None and len(pick.except_days) > len(earlier.except_days)


def add_picks(plans: PlanService, picks: Iterable[Pick]) -> Account:
    """As `set_picks`, but the attendee's picks so far are kept."""
    return set_picks(plans, {pick.activity: pick for pick in picks if pick.activity not in plans.account.picks})


def read_stars(plans: PlanService, content: bytes) -> tuple[list[Pick], list[str]]:
    """What was starred in another app, as picks; and the names of the stars that match nothing."""
    stars, unmatched = match_stars(content, plans.programme)
    picks: dict[str, Pick] = {}
    for star in stars:
        # Stars on several showings of one activity leave the choice to the planner.
        earlier = picks.get(star.activity, star)
        start = star.start if earlier.start == star.start else None
        # As must-gos, one clash would fail the whole file.
        level = Level.LIKE if star.level is Level.MUST else star.level
        picks[star.activity] = replace(star, level=level, start=start)
    if not picks:
        raise DaywiseError(NoStarsMatched())
    return list(picks.values()), unmatched


def _leaves(plans: PlanService, visit: Visit, picks: PickEdits) -> bool:
    """A visit goes with a pick that is taken back too, unless it has begun or the pick only said "I went"."""
    if plans.now and visit.end <= plans.now:
        return False
    if pick := picks[visit.activity.id]:
        return pick.level is Level.SKIP or visit.day in pick.except_days
    earlier = plans.account.picks.get(visit.activity.id)
    return earlier is not None and earlier.level is not Level.ATTENDED and not has_begun(visit, plans.now)


def _swapped_in(plans: PlanService, leaving: list[Visit], wanted: list[Pick]) -> Visit | None:
    """The visit that takes the place of one that is turned down: at the time that its pick names, or its fallback."""
    if len(leaving) != 1:
        return None
    [gone] = leaving
    pick = next((pick for pick in wanted if pick.activity != gone.activity.id), None)
    if pick is None:
        return None
    if pick.showing:
        named = visit_to(plans.programme, pick.showing, pick.start)
        return named if named.start < gone.end and gone.start < named.end else None
    fallback = plans.fallback_of(gone)
    return fallback if fallback and fallback.activity.id == pick.activity else None


def _timed_drop_ins(plans: PlanService, picks: list[Pick]) -> list[Visit]:
    """A drop-in comes at the time that its pick names, if it can."""
    timed = (visit_to(plans.programme, pick.showing, pick.start) for pick in picks if pick.showing and pick.start)
    return [visit for visit in timed if visit.showing.drop_in and not has_begun(visit, plans.now)]


def _step_name(plans: PlanService, picks: PickEdits) -> Message:
    musts = {id: pick for id, pick in picks.items() if pick and pick.level is Level.MUST}
    telling = musts if len(musts) == 1 else picks  # the others have made room for it
    if len(telling) != 1:
        return messages.ChangedPicks(len(picks))
    [(id, pick)] = telling.items()
    title = plans.snapshot.title_of(id)
    if pick is None:
        return messages.TookBack(title)
    if drops_day(plans.account.picks.get(id), pick):
        return messages.SkippedOneDay(title)
    return _STEPS[pick.level](title)
