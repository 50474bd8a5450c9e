"""What an attendee's actions do to their stored plan."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from datetime import datetime, timedelta
from functools import cached_property

from daywise.formats.plans.stored import StoredPlan, StoredVisit, dump_plan, load_plan, plan_of, visits_of
from daywise.planning import Concessions
from daywise.programme import Activity, Attendee, DaywiseError, Level, Pick, Plan, Situation, Visit, Wishes
from daywise.programme.identity import anchored
from daywise.service.attending import history
from daywise.service.attending.situation import has_begun, situation_of, with_walk_begun
from daywise.service.messages import EventNotUnderWay, PickLimitReached, VisitNotAhead
from daywise.service.snapshot import Snapshot
from daywise.service.wishes import applicable
from daywise.store import Account
from daywise.store.replanning import FoundFull

MAX_PICKS = 1000
MAX_REMEMBERED = 50
"""Of full rooms and of unseen changes, so that an account stays small."""
AT_THE_DOOR = timedelta(minutes=20)
"""Someone who finds a room full this close to the start is taken to be standing there."""

Visits = tuple[Visit, ...]


class PlanService:
    """One account at one moment. Each action returns the changed account, and saves nothing.

    An action raises ConflictError for a conflict of the attendee's own making. Any other comes from a revision; they
    still need a plan, so something gives way.

    Attributes:
        time: What the event's clocks show.
        now: The same while the event is under way, else None. Outside its days there is no past to protect, and last
            year's programme can still be tried out.
    """

    def __init__(self, snapshot: Snapshot, account: Account, time: datetime) -> None:
        self.snapshot = snapshot
        self.programme = snapshot.programme
        self.account = account
        self.time = time
        self.now = time if snapshot.overview.is_under_way(time) else None

    @cached_property
    def attendee(self) -> Attendee:
        return self.account.attendee(self.programme)

    @cached_property
    def wishes(self) -> Wishes:
        return applicable(self.programme, self.account.wishes)

    @cached_property
    def stored(self) -> StoredPlan:
        assert self.account.plan, "only a newcomer has no plan"
        return load_plan(self.account.plan)

    @cached_property
    def visits(self) -> Visits:
        """The stored visits, as they stand in the current programme."""
        return visits_of(self.programme, self._stored_visits)

    @property
    def plan(self) -> Plan:
        """Its attendee's id is unique across events, as a calendar's entries need."""
        return plan_of(self.programme, f"{self.snapshot.edition.uid}-{self.account.id}", self.stored)

    def situation(self) -> Situation:
        """What a new plan would have to take account of."""
        return self._situation(self.account, self.visits)

    def relevant_activities(self) -> list[Activity]:
        """Those of the visits, their fallbacks, and the picks that are not skips."""
        fallbacks = [visit["fallback"] for visit in self._stored_visits if visit["fallback"]]
        ids = {visit["activity"] for visit in (*self._stored_visits, *fallbacks)}
        ids |= {pick.activity for pick in self.attendee.picks if pick.level is not Level.SKIP}
        return [self.programme.activity(id) for id in sorted(ids)]

    def try_pick(self, pick: Pick) -> Plan:
        """The plan that one more pick would give, without reasons or fallbacks."""
        account = replace(self.account, picks={**self.account.picks, pick.activity: pick})
        return self._plan(account, self._situation(account, self.visits), insisted={pick.activity}, explain=False)

    def catch_up(self) -> Account:
        """Plans for the current programme, and notes what that changed. Nothing is steered, so that little does."""
        picks = {id: anchored(self.programme, pick) for id, pick in self.account.picks.items()}
        account = replace(self.account, picks=picks, undo=None)
        plan = self._plan(account, replace(self.situation(), crowded=frozenset()))
        changes = (*account.replanning.changes, *history.changes(self.programme, self._stored_visits, plan))
        state = replace(account.replanning, changes=changes[-MAX_REMEMBERED:])
        return self._with_plan(replace(account, replanning=state), plan)

    def dismiss_changes(self) -> Account:
        return replace(self.account, replanning=replace(self.account.replanning, changes=()))

    def undo(self) -> Account:
        return history.undone(self.account)

    def set_picks(self, picks: Mapping[str, Pick | None]) -> Account:
        """Sets picks by activity id. None takes one back."""
        given = {id: anchored(self.programme, pick) if pick else None for id, pick in picks.items()}
        merged = history.merged_picks(self.account.picks, given)
        if len(merged) > MAX_PICKS:
            raise DaywiseError(PickLimitReached(MAX_PICKS))
        kept = sorted((*self._not_withdrawn(picks), *self._swapped_in(picks)), key=lambda visit: visit.start)
        is_newcomer = not self.account.plan  # whose wishes have not been tried yet
        return self._replan(
            replace(self.account, picks=merged),
            tuple(kept),
            insisted=_with_level(picks, Level.MUST),
            ease_wishes=not is_newcomer,
        )

    def change_settings(
        self, *, name: str | None, consent: bool | None, interests: tuple[str, ...] | None, wishes: Wishes | None
    ) -> Account:
        """None leaves a setting as it is. A new taste starts afresh; new rules change as little as they can."""
        old = self.account
        new = replace(
            old,
            name=old.name if name is None else name,
            consent=old.consent if consent is None else consent,
            interests=old.interests if interests is None else interests,
            wishes=self.wishes if wishes is None else wishes,
        )
        same_wishes = new.wishes == old.wishes
        if same_wishes and new.interests == old.interests:
            return new
        kept = self.visits if _same_taste(old, new) else self._begun()
        ahead = {visit.activity.id for visit in self.visits if not has_begun(visit, self.now)}
        return self._replan(new, kept, insisted=ahead & _with_level(old.picks, Level.MUST), ease_wishes=same_wishes)

    def plan_afresh(self) -> Account:
        """The best plan by all that is known now, whatever was suggested before."""
        return self._replan(self.account, self._begun())

    def report_delay(self, minutes: int, room: str) -> Account:
        """Replans for someone in `room` who can set off only in `minutes`."""
        now = self._require_under_way()
        free_from = now + timedelta(minutes=minutes)

        def stays(visit: Visit) -> bool:
            is_there = visit.start <= now and room in ("", visit.room)
            return visit.end <= now or is_there or visit.start >= free_from

        state = replace(self.account.replanning, free_from=free_from, room=room)
        return self._replan(replace(self.account, replanning=state), tuple(filter(stays, self.visits)))

    def report_full(self, activity_id: str) -> Account:
        """Replans without the next visit to this activity, whose room is full."""
        now = self._require_under_way()
        visit = next((one for one in self.visits if one.activity.id == activity_id and one.end > now), None)
        if visit is None:
            raise DaywiseError(VisitNotAhead())
        others = tuple(other for other in self.visits if other is not visit)
        state = self.account.replanning
        found = FoundFull(visit.showing.id, visit.showing.opens)
        state = replace(state, full=(*state.full, found)[-MAX_REMEMBERED:])
        is_busy = any(other.start <= now < other.end for other in others)
        if visit.start - now <= AT_THE_DOOR and not is_busy:
            state = replace(state, free_from=now, room=visit.room)
        return self._replan(replace(self.account, replanning=state), others)

    @property
    def _stored_visits(self) -> list[StoredVisit]:
        return self.stored["visits"] if self.account.plan else []

    def _begun(self) -> Visits:
        return tuple(visit for visit in self.visits if has_begun(visit, self.now))

    def _not_withdrawn(self, picks: Mapping[str, Pick | None]) -> Visits:
        """A visit goes with the pick that is taken back, unless it has begun or the pick only said "I went"."""
        taken_back = {id for id, pick in picks.items() if pick is None and id in self.account.picks}
        withdrawn = taken_back - _with_level(self.account.picks, Level.ATTENDED)
        return tuple(one for one in self.visits if one.activity.id not in withdrawn or has_begun(one, self.now))

    def _swapped_in(self, picks: Mapping[str, Pick | None]) -> Visits:
        """The picked fallbacks of skipped visits, at the times at which they were offered."""
        skipped = _with_level(picks, Level.SKIP)
        fallbacks = (visit["fallback"] for visit in self._stored_visits if visit["activity"] in skipped)
        return visits_of(self.programme, (one for one in fallbacks if one and picks.get(one["activity"])))

    def _require_under_way(self) -> datetime:
        if self.now is None:
            raise DaywiseError(EventNotUnderWay())
        return self.now

    def _situation(self, account: Account, kept: Visits) -> Situation:
        situation = situation_of(self.snapshot, account.replanning, kept, self.now)
        just_reported = account.replanning != self.account.replanning
        if just_reported or situation.now != self.now:
            return situation
        return with_walk_begun(situation, account.wishes.buffer)

    def _replan(
        self, account: Account, kept: Visits, *, insisted: Collection[str] = (), ease_wishes: bool = True
    ) -> Account:
        """The changed account, with a plan that holds on to `kept` where it can, and the means to undo both."""
        plan = self._plan(account, self._situation(account, kept), insisted=insisted, ease_wishes=ease_wishes)
        return history.undoable(self.account, self._with_plan(account, plan))

    def _plan(
        self,
        account: Account,
        situation: Situation,
        *,
        insisted: Collection[str] = (),
        ease_wishes: bool = True,
        explain: bool = True,
    ) -> Plan:
        plan = self.snapshot.guide.plan(
            account.attendee(self.programme),
            applicable(self.programme, account.wishes),
            situation,
            concessions=Concessions(insisted=insisted, waived=account.replanning.waived, ease_wishes=ease_wishes),
            explain=explain,
        )
        return _still_steered(plan, situation.previous, account.picks)

    def _with_plan(self, account: Account, plan: Plan) -> Account:
        return replace(
            account,
            revision=self.snapshot.revision,
            plan=dump_plan(self.programme, plan),
            replanning=replace(account.replanning, waived=plan.waived),
        )


def _with_level(picks: Mapping[str, Pick | None], level: Level) -> set[str]:
    return {id for id, pick in picks.items() if pick and pick.level is level}


def _same_taste(old: Account, new: Account) -> bool:
    """Whether the same things would be suggested, were there no rules."""
    return (
        new.interests == old.interests
        and new.wishes.fill == old.wishes.fill
        and new.wishes.prefer_unrecorded == old.wishes.prefer_unrecorded
    )


def _still_steered(plan: Plan, previous: Visits, picked: Collection[str]) -> Plan:
    """The planner marks a visit only as it steers it. The mark stays until the attendee picks the activity."""
    steered = {visit.showing.id for visit in previous if visit.steered and visit.activity.id not in picked}
    visits = (replace(visit, steered=True) if visit.showing.id in steered else visit for visit in plan.visits)
    return replace(plan, visits=tuple(visits))
