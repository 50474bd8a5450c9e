"""An account at one moment, and the one way in which its plan is made again."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from datetime import datetime
from functools import cached_property

from daywise.formats.plans.messages import decode
from daywise.formats.plans.stored import (
    StoredPlan,
    StoredVisit,
    dump_plan,
    load_plan,
    plan_of,
    stored_plan,
    visits_of,
)
from daywise.planning import Concessions, allowance
from daywise.planning.messages import Over
from daywise.programme import Activity, Attendee, Level, Missed, Pick, Plan, Programme, Situation, Visit, Wishes
from daywise.programme.identity import anchored, picked_showings
from daywise.programme.messages import Message
from daywise.service.attending import notices
from daywise.service.attending.messages import OnDayOff, WaitsForJointPlan
from daywise.service.attending.past import with_past
from daywise.service.attending.situation import has_begun, late_arrivals, situation_of, with_walk_begun
from daywise.service.snapshot import Snapshot
from daywise.service.wishes import applicable
from daywise.store import Account
from daywise.store.attendees.replanning import FoundFull, ReplanningState

MAX_FULL_ROOMS = 50
"""That are remembered, so that an account stays small."""

Visits = tuple[Visit, ...]


class OutdatedPlanError(allowance.NoAllowanceError):
    """A stored plan has to catch up with a revision, where no planning was allowed."""


class PlanService:
    """One account at one moment. It saves nothing.

    Attributes:
        time: What the event's clocks show.
        now: The same once the event has begun, else None. For someone who came only after it was over there is no past
            to protect either, so last year's programme can still be tried out.
    """

    def __init__(self, snapshot: Snapshot, account: Account, time: datetime) -> None:
        self.snapshot = snapshot
        self.programme = snapshot.programme
        self.account = account
        self.time = time
        overview = snapshot.overview
        came_late = account.replanning.trial
        if came_late is None:
            came_late = not account.plan or account.updated >= overview.ends.timestamp()
        self.is_trial = came_late and overview.is_over(time)
        self.now = time if overview.starts <= time and not self.is_trial else None

    @cached_property
    def attendee(self) -> Attendee:
        return self._attendee(self.account)

    @cached_property
    def wishes(self) -> Wishes:
        return applicable(self.programme, self.account.wishes)

    @cached_property
    def stored(self) -> StoredPlan:
        assert self.account.plan, "only a newcomer has no plan"
        return load_plan(self.account.plan)

    @property
    def stored_visits(self) -> list[StoredVisit]:
        return self.stored["visits"] if self.account.plan else []

    @cached_property
    def visits(self) -> Visits:
        """The stored visits, as they stand in the current programme."""
        return visits_of(self.programme, self.stored_visits)

    @property
    def begun(self) -> Visits:
        return tuple(visit for visit in self.visits if has_begun(visit, self.now))

    @property
    def plan(self) -> Plan:
        """Its attendee's id is unique across events, as a calendar's entries need."""
        return plan_of(self.programme, f"{self.snapshot.edition.uid}-{self.account.id}", self.stored)

    def of(self, account: Account) -> "PlanService":
        """Another account, or a changed one, at the same moment."""
        return self if account is self.account else PlanService(self.snapshot, account, self.time)

    def situation(self) -> Situation:
        """What a new plan would have to take account of."""
        return self._situation(self.account, self.visits)

    def relevant_activities(self) -> list[Activity]:
        """Those of the visits, their fallbacks, and the picks that are not skips."""
        fallbacks = [visit["fallback"] for visit in self.stored_visits if visit["fallback"]]
        ids = {visit["activity"] for visit in (*self.stored_visits, *fallbacks)}
        ids |= {pick.activity for pick in self.account.picks.values() if pick.level is not Level.SKIP}
        return [self.programme.activity(id) for id in sorted(ids) if id in self.programme.index]

    def fallback_of(self, visit: Visit) -> Visit | None:
        """The one that was printed under it."""
        printed = (one["fallback"] for one in self.stored_visits if one["showing"] == visit.showing.id)
        return next(iter(visits_of(self.programme, filter(None, printed))), None)

    def warnings(self) -> list[Message]:
        """The appointments that a reported delay has put out of reach."""
        since = self.account.replanning.free_from
        now = self.now
        if now is None or since is None:
            return []
        ahead = tuple(own for own in self.wishes.appointments if own.end > now)
        if not ahead:
            return []
        situation = situation_of(self.snapshot, self.account.replanning, self.visits, since)
        walks = self.snapshot.guide.planner(self.wishes).candidates.walks
        return list(late_arrivals(situation, replace(self.wishes, appointments=ahead), walks, since))

    def obstacle(self, pick: Pick) -> Message | None:
        """Why a pick is not in the plan; None if it is."""
        if any(visit["activity"] == pick.activity for visit in self.stored_visits):
            return None
        if missed := next((one for one in self.stored["missed"] if one["activity"] == pick.activity), None):
            return decode(missed["reason"])
        showings = picked_showings(self.programme.activity(pick.activity), pick)
        return Over() if self.now and all(showing.closes <= self.time for showing in showings) else OnDayOff()

    def catch_up(self) -> Account:
        """Plans for the current programme, and notes what that changed. Nothing is steered, so that little does."""
        allowance.require(OutdatedPlanError)
        old = self.account
        kept = self.visits
        if restored := notices.restored_showings(self.programme, old.replanning.changes):
            stayed = (visit for visit in kept if visit.showing.id not in old.replanning.stand_ins)
            back = (visit_to(self.programme, id) for id in restored)
            kept = in_order([*stayed, *(visit for visit in back if not has_begun(visit, self.now))])
        state = notices.watching(self.snapshot, old.replanning, old.picks, self.stored_visits)
        account = replace(old, picks=following_showings(self.programme, old.picks.values()), replanning=state)
        plan = self._plan(account, replace(self._situation(old, kept), crowded=frozenset()))
        known = {visit["activity"] for visit in self.stored_visits} | set(restored)
        came = [one.showing.id for one in plan.visits if known.isdisjoint({one.activity.id, one.showing.id})]
        stand_ins = (*state.stand_ins, *came) if old.plan else ()
        return self._with_plan(replace(account, replanning=replace(state, stand_ins=stand_ins)), plan)

    def replan(
        self,
        account: Account,
        kept: Iterable[Visit],
        *,
        insisted: Collection[str] = (),
        ease_wishes: bool = True,
        settled: bool = False,
    ) -> Account:
        """The changed account, with a plan that holds on to `kept` where it can. If `settled`, it suggests no more.

        Raises ConflictError for a conflict over an `insisted` must-go, or among wishes that may not be eased. Any
        other comes from a revision; the attendee still needs a plan, so something gives way.
        """
        situation = self._situation(account, self._in_time(account, kept))
        if settled:
            situation = replace(situation, settled=True)
        return self._with_plan(account, self._plan(account, situation, insisted=insisted, ease_wishes=ease_wishes))

    def _in_time(self, account: Account, visits: Iterable[Visit]) -> Visits:
        """In order, and without those that would have had to begin already but did not."""
        if self.now is None:
            return in_order(visits)
        free_from = max(self.now, account.replanning.free_from or self.now)
        begun = {(visit.showing.id, visit.start) for visit in self.begun}
        return in_order(one for one in visits if one.start >= free_from or (one.showing.id, one.start) in begun)

    def _attendee(self, account: Account) -> Attendee:
        """If the showing that a pick names is gone, any other will do for as long as it is."""
        attendee = account.attendee(self.programme)
        waiting = account.replanning.set_aside
        picks = (anchored(self.programme, pick) for pick in attendee.picks if pick.activity not in waiting)
        return replace(attendee, picks=tuple(picks))

    def _situation(self, account: Account, kept: Visits) -> Situation:
        state = account.replanning
        situation = situation_of(self.snapshot, state, kept, self.now)
        before = self.account.replanning
        just_reported = (state.free_from, state.room) != (before.free_from, before.room)
        if just_reported or situation.now != self.now:
            return situation
        return with_walk_begun(situation, self.visits, account.wishes.buffer)

    def _plan(
        self, account: Account, situation: Situation, *, insisted: Collection[str] = (), ease_wishes: bool = True
    ) -> Plan:
        plan = self.snapshot.guide.plan(
            self._attendee(account),
            applicable(self.programme, account.wishes),
            situation,
            concessions=Concessions(insisted=insisted, waived=account.replanning.waived, ease_wishes=ease_wishes),
        )
        if waiting := set(account.replanning.set_aside) - {visit.activity.id for visit in plan.visits}:
            listed = (self.programme.activity(id) for id in sorted(waiting) if id in self.programme.index)
            plan = replace(plan, missed=(*plan.missed, *(Missed(one, WaitsForJointPlan()) for one in listed)))
        return _still_steered(plan, situation.previous, account.picks)

    def _with_plan(self, account: Account, plan: Plan) -> Account:
        stored = stored_plan(self.programme, plan)
        if self.now and self.account.plan:
            stored = with_past(self.programme, stored, self.stored, self.now)
        state = replace(self._with_marks(account.replanning, plan), waived=plan.waived, trial=self.is_trial)
        state = notices.refreshed(self.programme, state, account.picks, stored["visits"])
        return replace(account, revision=self.snapshot.revision, plan=dump_plan(stored), replanning=state)

    def _with_marks(self, state: ReplanningState, plan: Plan) -> ReplanningState:
        """Remembers what the organiser's marks have cost the attendee, to tell them if a room reopens."""
        marked = {showing.id for showing in self.snapshot.full}
        if not marked and not state.full:
            return state
        planned = {visit.showing.id for visit in plan.visits}
        lost = [FoundFull(one.showing.id, one.showing.opens) for one in self.visits if one.showing.id in marked]
        full = {
            found.showing: replace(found, marked=True) if found.showing in marked else found
            for found in (*state.full, *lost)
            if found.showing not in planned
        }
        return replace(state, full=tuple(full.values())[-MAX_FULL_ROOMS:])


def visit_to(programme: Programme, showing_id: str, start: datetime | None = None) -> Visit:
    """A whole visit to a showing. A drop-in's begins at `start`, if that leaves time for it."""
    activity, showing = programme.showings[showing_id]
    if start is None or not showing.opens <= start <= showing.closes - showing.duration:
        start = showing.opens
    clock = programme.clock
    return Visit(activity, showing, clock.day_of(start), clock.local(start), clock.local(start + showing.duration))


def in_order(visits: Iterable[Visit]) -> Visits:
    return tuple(sorted(visits, key=lambda visit: visit.start))


def following_showings(programme: Programme, picks: Iterable[Pick]) -> dict[str, Pick]:
    """With the present times of the showings that they name. One that is gone is still named: it may come back."""
    moved = ((pick, anchored(programme, pick)) for pick in picks)
    return {pick.activity: present if present.names_showing else pick for pick, present in moved}


def _still_steered(plan: Plan, previous: Visits, picked: Collection[str]) -> Plan:
    """The planner marks a visit only as it steers it. The mark stays until the attendee picks the activity."""
    steered = {visit.showing.id for visit in previous if visit.steered and visit.activity.id not in picked}
    if not steered:
        return plan
    visits = (replace(visit, steered=True) if visit.showing.id in steered else visit for visit in plan.visits)
    return replace(plan, visits=tuple(visits))
