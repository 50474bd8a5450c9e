"""What an attendee's actions do to their stored plan. Each returns a new account, and saves nothing."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from datetime import datetime, timedelta
from functools import cached_property

from daywise.formats.plans.records import PlanRecord, plan_record, stop
from daywise.formats.plans.stored import StoredVisit, dump_plan, load_plan, plan_of, showing_of, visits_of
from daywise.programme import (
    Activity,
    Attendee,
    ConflictError,
    DaywiseError,
    Level,
    Pick,
    Plan,
    Programme,
    Situation,
    Visit,
    Wishes,
)
from daywise.programme.identity import anchored, marked_showings
from daywise.programme.messages import sentence
from daywise.service.snapshot import Snapshot
from daywise.service.wishes import applicable
from daywise.store import Account
from daywise.store.replanning import Change, Undo

MAX_PICKS, MAX_REMEMBERED = 1000, 50
AT_THE_DOOR = timedelta(minutes=20)
"""Someone who finds a room full this close to the start is taken to be standing there."""
LINGER = timedelta(minutes=5)
"""How long a reported place counts as where the attendee is."""


class PlanService:
    """One account at one moment."""

    def __init__(self, snapshot: Snapshot, account: Account, now: datetime) -> None:
        self.snapshot, self.programme, self.account = snapshot, snapshot.programme, account
        self.time = now
        # Outside the event's days there is no past to protect, and last year's programme can still be tried out.
        self.now = now if snapshot.overview.is_under_way(now) else None

    @cached_property
    def stored(self) -> list[StoredVisit]:
        return load_plan(self.account.plan)["visits"] if self.account.plan else []

    @cached_property
    def visits(self) -> tuple[Visit, ...]:
        return visits_of(self.programme, self.stored)

    def catch_up(self) -> Account:
        """With a plan for the current programme, and a note of what that changed."""
        picks = {key: anchored(self.programme, pick) for key, pick in self.account.picks.items()}
        plan, account = self._plan(replace(self.account, picks=picks), self.visits, steer=False)
        planned = plan_record(self.programme, plan)
        changes = [*account.replanning.changes, *_changes(self.programme, self.stored, planned)]
        replanning = replace(account.replanning, changes=tuple(changes[-MAX_REMEMBERED:]))
        return replace(account, plan=dump_plan(self.programme, plan), replanning=replanning, undo=None)

    def dismiss_changes(self) -> Account:
        return replace(self.account, replanning=replace(self.account.replanning, changes=()))

    def set_picks(self, picks: Mapping[str, Pick | None]) -> Account:
        """With these verdicts; None takes one back. Raises ConflictError for a must-go that cannot be kept."""
        picks = {key: pick and anchored(self.programme, pick) for key, pick in picks.items()}
        merged = {key: pick for key, pick in {**self.account.picks, **picks}.items() if pick}
        if len(merged) > MAX_PICKS:
            raise DaywiseError(f"an attendee can have at most {MAX_PICKS} picks")
        withdrawn = {key for key, pick in picks.items() if pick is None and key in self.account.picks}
        withdrawn -= {key for key in withdrawn if self.account.picks[key].level is Level.ATTENDED}
        previous = tuple(visit for visit in self.visits if visit.activity.id not in withdrawn or self._begun(visit))
        # A fallback that is swapped in keeps the time at which it was offered.
        skipped = {key for key, pick in picks.items() if pick and pick.level is Level.SKIP}
        offered = (visit["fallback"] for visit in self.stored if visit["activity"] in skipped)
        if swapped := visits_of(self.programme, (one for one in offered if one and picks.get(one["activity"]))):
            previous = tuple(sorted((*previous, *swapped), key=lambda visit: visit.start))
        insisted = {key for key, pick in picks.items() if pick and pick.level is Level.MUST}
        return self._replanned(replace(self.account, picks=merged), previous, insisted, strict=not self.account.plan)

    def wished(self, interests: tuple[str, ...], wishes: Wishes) -> Account:
        """A new taste starts afresh; new rules change as little as they can. Raises ConflictError."""
        old = self.account
        taste = (old.interests, old.wishes.fill, old.wishes.prefer_unrecorded)
        same_taste = taste == (interests, wishes.fill, wishes.prefer_unrecorded)
        previous = self.visits if same_taste else tuple(filter(self._begun, self.visits))
        account = replace(old, interests=interests, wishes=wishes)
        return self._replanned(account, previous, self._musts_ahead(), strict=wishes != old.wishes)

    def plan_afresh(self) -> Account:
        """The best plan by all that is known now, whatever was suggested before."""
        return self._replanned(self.account, tuple(filter(self._begun, self.visits)))

    def report_delay(self, minutes: int, room: str) -> Account:
        """For someone in `room` who can set off only in `minutes`."""
        now = self._under_way()
        free_from = now + timedelta(minutes=minutes)

        def stays(visit: Visit) -> bool:
            here = visit.start <= now and room in ("", visit.room)
            return visit.end <= now or here or visit.start >= free_from

        replanning = replace(self.account.replanning, free_from=free_from, room=room)
        return self._replanned(replace(self.account, replanning=replanning), tuple(filter(stays, self.visits)))

    def report_full(self, activity: str) -> Account:
        """Without the next visit to this activity, whose room is full."""
        now = self._under_way()
        visit = next((visit for visit in self.visits if visit.activity.id == activity and visit.end > now), None)
        if visit is None:
            raise DaywiseError("that activity is not ahead in your plan")
        full = (*self.account.replanning.full, visit.showing.id)
        replanning = replace(self.account.replanning, full=full[-MAX_REMEMBERED:])
        busy = any(other is not visit and other.start <= now < other.end for other in self.visits)
        if visit.start - now <= AT_THE_DOOR and not busy:
            replanning = replace(replanning, free_from=now, room=visit.room)
        previous = tuple(other for other in self.visits if other is not visit)
        return self._replanned(replace(self.account, replanning=replanning), previous)

    def undo(self) -> Account:
        if self.account.undo is None:
            raise DaywiseError("there is nothing to undo")
        before = Undo.load(self.account.undo)
        return replace(
            self.account,
            picks={key: pick for key, pick in {**self.account.picks, **before.picks}.items() if pick},
            interests=before.interests,
            wishes=before.wishes,
            replanning=replace(before.replanning, changes=self.account.replanning.changes),
            plan=before.plan,
            undo=None,
        )

    @cached_property
    def attendee(self) -> Attendee:
        return self.account.attendee(self.programme)

    @cached_property
    def wishes(self) -> Wishes:
        return applicable(self.programme, self.account.wishes)

    @cached_property
    def plan(self) -> Plan:
        owner = f"{self.snapshot.edition.uid}-{self.account.id}"
        return plan_of(self.programme, owner, load_plan(self.account.plan or b""))

    def relevant_activities(self) -> list[Activity]:
        ids = {one["activity"] for visit in self.stored for one in (visit, visit["fallback"]) if one}
        ids |= {pick.activity for pick in self.attendee.picks if pick.level is not Level.SKIP}
        return [self.programme.activity(id) for id in sorted(ids)]

    def try_pick(self, pick: Pick) -> Plan:
        account = replace(self.account, picks={**self.account.picks, pick.activity: pick})
        return self._plan(account, self.visits, {pick.activity}, explain=False)[0]

    def change_settings(
        self, *, name: str | None, consent: bool | None, interests: tuple[str, ...] | None, wishes: Wishes | None
    ) -> Account:
        account = self.account
        interests = account.interests if interests is None else interests
        wishes = self.wishes if wishes is None else wishes
        if (interests, wishes) != (account.interests, account.wishes):
            account = self.wished(interests, wishes)
        if name is not None:
            account = replace(account, name=name)
        if consent is not None:
            account = replace(account, consent=consent)
        return account

    def _begun(self, visit: Visit) -> bool:
        return self.now is not None and visit.start <= self.now

    def _musts_ahead(self) -> set[str]:
        ahead = {visit.activity.id for visit in self.visits if not self._begun(visit)}
        return {key for key, pick in self.account.picks.items() if pick.level is Level.MUST and key in ahead}

    def _under_way(self) -> datetime:
        if self.now is None:
            raise DaywiseError("the event is not under way")
        return self.now

    def _replanned(
        self, account: Account, previous: tuple[Visit, ...], insisted: Collection[str] = (), *, strict: bool = False
    ) -> Account:
        plan, account = self._plan(account, previous, insisted, strict=strict)
        old, undo = self.account, None
        if old.plan:
            touched = (key for key in old.picks.keys() | account.picks if old.picks.get(key) != account.picks.get(key))
            picks = {key: old.picks.get(key) for key in touched}
            undo = Undo(picks, old.interests, old.wishes, old.replanning, old.plan).dump()
        return replace(account, plan=dump_plan(self.programme, plan), undo=undo)

    def _plan(
        self,
        account: Account,
        previous: tuple[Visit, ...],
        insisted: Collection[str] = (),
        *,
        strict: bool = False,
        steer: bool = True,
        explain: bool = True,
    ) -> tuple[Plan, Account]:
        """A conflict is raised if it is of the attendee's making: over an `insisted` must-go or, if `strict`, wishes.

        Any other comes from a revision. They still need a plan, so something gives way.
        """
        attendee, wishes = account.attendee(self.programme), applicable(self.programme, account.wishes)
        situation = self._situation(account, previous, steer)
        if (situation.now or situation.full) and (insisted or strict):
            # With these, the planner would quietly drop what does not fit. The attendee should get to choose.
            binding = {*insisted, *self._musts_ahead()}
            musts_only = tuple(p for p in attendee.picks if p.level is Level.MUST and p.activity in binding)
            self.snapshot.guide.plan(replace(attendee, picks=musts_only), wishes, explain=False)
        gave_way, waived, notes = account.replanning.waived, [], []
        while True:
            try:
                plan = self.snapshot.guide.plan(attendee, wishes, situation, explain=explain)
                break
            except ConflictError as conflict:
                musts = [key for key in conflict.activities if attendee.levels.get(key) is Level.MUST]
                yielding = [key for key in musts if key in gave_way and key not in insisted]
                bare = replace(wishes, breaks=(), appointments=(), end="")
                if not yielding and (
                    any(key in insisted for key in musts) or (not musts and (strict or wishes == bare))
                ):
                    raise
                if musts:
                    waived.append((yielding or musts)[-1])
                    picks = (replace(p, level=Level.LIKE) if p.activity == waived[-1] else p for p in attendee.picks)
                    attendee = replace(attendee, picks=tuple(picks))
                    notes.append(
                        f"{sentence(conflict)} “{self.programme.activity(waived[-1]).title}” counts as a like for now."
                    )
                else:
                    wishes = _eased(wishes)
                    notes.append(f"{sentence(conflict)} The plan does without it for now.")
        replanning = replace(account.replanning, waived=tuple(waived))
        account = replace(account, revision=self.snapshot.revision, replanning=replanning)
        # The planner marks a visit only at the moment at which it is steered.
        steered = {visit.showing for visit in previous if visit.steered and visit.activity.id not in account.picks}
        visits = (replace(one, steered=True) if steered and one.showing in steered else one for one in plan.visits)
        return replace(plan, visits=tuple(visits), notes=(*notes, *plan.notes)), account

    def _situation(self, account: Account, previous: tuple[Visit, ...], steer: bool) -> Situation:
        now, room, replanning = self.now, "", account.replanning
        full = self.snapshot.full | marked_showings(self.programme, replanning.full)
        # Whoever is inside already keeps their seat when the organiser closes the door.
        full -= {visit.showing for visit in previous if self._begun(visit)}
        if now and replanning.free_from and now < replanning.free_from + LINGER:
            now, room = max(now, replanning.free_from), replanning.room
            room = room if any(room == known.name for known in self.programme.rooms) else ""
        if now and now == self.now and replanning == self.account.replanning:
            # Someone who should be on their way is taken to be, or any like would cost them the visit ahead.
            ahead = next((visit for visit in previous if visit.end > now), None)
            if ahead and ahead.start - timedelta(minutes=ahead.walk + account.wishes.buffer) <= now:
                room = ahead.room
        return Situation(previous, now, room, frozenset(full), self.snapshot.crowded if steer else frozenset())


def _eased(wishes: Wishes) -> Wishes:
    """One rule fewer, the least binding first."""
    if wishes.end:
        return replace(wishes, end="")
    if wishes.breaks:
        return replace(wishes, breaks=wishes.breaks[:-1])
    return replace(wishes, appointments=())


def _changes(programme: Programme, before: list[StoredVisit], plan: PlanRecord[str]) -> list[Change]:
    after = {visit["showing"]: visit for visit in plan["visits"]}
    anywhen = {visit["activity"]: visit for visit in plan["visits"]}
    moment = datetime.fromisoformat
    changes: list[Change] = []
    for was in before:
        showing = showing_of(programme, was)
        now = after.get(showing.id) if showing else None
        if now is None and sum(visit["activity"] == was["activity"] for visit in before) == 1:
            now = anywhen.get(was["activity"])
        change: Change = {
            "activity": was["activity"],
            "title": was["title"],
            "kind": "displaced",
            "was": stop(was),
            "now": stop(now) if now else None,
        }
        if showing is None:
            change["kind"] = "cancelled"
        elif showing.opens != moment(was["opens"]) or (now and moment(now["end"]) != moment(was["end"])):
            change["kind"] = "retimed"
        elif showing.room != was["room"]:
            change["kind"] = "moved"
        elif now:
            continue
        changes.append(change)
    return changes
