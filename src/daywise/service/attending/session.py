"""The one way in which a stored account is read and changed."""

import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Self

from daywise.programme import Attendee, Pick, Programme, Wishes
from daywise.programme.messages import Message
from daywise.service.attending import history
from daywise.service.attending.picking import WANTING, drops_day, set_picks
from daywise.service.attending.plans import PlanService
from daywise.service.attending.reports import Difference
from daywise.service.errors import SignedOutError
from daywise.service.event import Event
from daywise.service.messages import SignedOut
from daywise.store import Account, Kind, StaleError

# Lock striping: one attendee's changes take turns within a process, so only those in different ones have to retry.
_LOCKS = [threading.Lock() for _ in range(1024)]

Action = Callable[[PlanService], Account]
"""Gives the changed account. It may be run more than once, so it must change nothing itself."""


@dataclass(frozen=True, slots=True)
class Outcome:
    """What came of a request: the id of the `step` that undoes it, and whether it only `repeated` an earlier one."""

    before: PlanService
    after: PlanService
    step: int | None
    repeated: bool

    @property
    def difference(self) -> Difference:
        return Difference.between(self.before.stored_visits, self.after.stored_visits)

    def unplaced(self) -> list[tuple[Pick, Message]]:
        """The new likes and must-gos that are not in the plan, each with the reason."""
        earlier = self.before.account.picks
        changed = (pick for id, pick in self.after.account.picks.items() if earlier.get(id) != pick)
        new = (pick for pick in changed if not drops_day(earlier.get(pick.activity), pick))
        wanted = (pick for pick in new if pick.level in WANTING and pick.activity in self.after.programme.index)
        return [(pick, obstacle) for pick in wanted if (obstacle := self.after.obstacle(pick))]


@dataclass(frozen=True, slots=True)
class Session:
    """One device's access to an attendee's account. Whatever needs the account raises SignedOutError without one."""

    event: Event
    token: str

    @classmethod
    def sign_up(
        cls, event: Event, interests: tuple[str, ...], wishes: Wishes, picks: Mapping[str, Pick | None]
    ) -> tuple[Self, PlanService]:
        """Stores a new attendee with their first plan."""
        planned = set_picks(_as_stored(event, Account(interests=interests, wishes=wishes)), picks)
        account, token = event.store.accounts.create(planned)
        return cls(event, token), _as_stored(event, account)

    def account(self) -> Account:
        """As it is stored: its plan may be for an earlier revision."""
        account = self.event.store.accounts.find(self.token, Kind.SESSION) if self.token else None
        if account is None:
            raise SignedOutError(SignedOut())
        return account

    def attendee(self, programme: Programme) -> Attendee:
        """Whom to recommend for. Without a token, that is someone of whom nothing is known."""
        return self.account().attendee(programme) if self.token else Attendee()

    def open_plan(self) -> PlanService:
        """The attendee's plan, for the current programme."""
        return open_plan(self.event, self.account())

    def change(self, action: Action, version: int | None = None, key: str | None = None) -> Outcome:
        """Saves the action's result, unless the request with this idempotency `key` has been carried out before.

        With a `version`, the action depends on what the client saw, so it raises StaleError if there is a later one.
        """
        with _LOCKS[hash(self.token) % len(_LOCKS)]:
            before = self.open_plan()
            repeated = False
            step = None

            def edit(account: Account) -> Account:
                nonlocal before, repeated, step
                before = before.of(account)
                if account.revision != before.snapshot.revision:
                    before = _as_stored(self.event, account)
                    before = before.of(before.catch_up())
                repeated = key in account.history.requests
                if key and repeated:
                    step = account.history.requests[key]
                    return account
                if version is not None and version != account.version:
                    raise StaleError
                changed = action(before)
                step = changed.history.steps[-1].id if changed.undo else None
                return history.with_request(changed, key) if key else changed

            saved = _saved(self.event, before.account, edit)
        return Outcome(before, before.of(saved), step, repeated)

    def delete_account(self) -> None:
        """With its picks, plan and links, for good."""
        self.event.store.accounts.delete(self.account().id)


def open_plan(event: Event, account: Account) -> PlanService:
    """An account's plan. If the programme has been revised since it was made, it is made again and saved."""

    def caught_up(account: Account) -> Account:
        plans = _as_stored(event, account)
        return account if account.revision == plans.snapshot.revision else plans.catch_up()

    return _as_stored(event, _saved(event, account, caught_up))


def _saved(event: Event, account: Account, edit: Callable[[Account], Account]) -> Account:
    """Plans outside any transaction. Only if another save came first does it plan again while other writers wait."""
    accounts = event.store.accounts
    try:
        edited = edit(account)
        return account if edited is account else accounts.save(account, edited)
    except StaleError:
        return accounts.change(account.id, edit)


def _as_stored(event: Event, account: Account) -> PlanService:
    return PlanService(event.snapshot(account.revision), account, event.now())
