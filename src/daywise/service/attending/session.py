"""The one way in which a stored account is read and changed."""

import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Self

from daywise.programme import Attendee, Pick, Programme, Wishes
from daywise.service.attending.plans import PlanService
from daywise.service.errors import SignedOutError
from daywise.service.event import Event
from daywise.service.messages import SignedOut
from daywise.store import Account, Kind, StaleError

MAX_ATTEMPTS = 10
"""An attempt is lost only to another process's save for the same attendee, so more than two are rare."""

# Lock striping: one attendee's changes take turns within a process, so only those in different ones have to retry.
_LOCKS = [threading.Lock() for _ in range(1024)]

Action = Callable[[PlanService], Account]
"""Gives the changed account. It may be run more than once, so it must change nothing itself."""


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
        planned = _as_stored(event, Account(interests=interests, wishes=wishes)).set_picks(picks)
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

    def change(self, action: Action, version: int | None = None) -> PlanService:
        """Saves the action's result. It plans outside any transaction, and starts again if another save came first.

        With a `version`, the action depends on what the client saw, so it raises StaleError if there is a later one.
        """
        with _LOCKS[hash(self.token) % len(_LOCKS)]:
            for _ in range(MAX_ATTEMPTS):
                plans = self.open_plan()
                if version is not None and version != plans.account.version:
                    raise StaleError
                try:
                    saved = self.event.store.accounts.save(plans.account, action(plans))
                except StaleError:
                    continue
                return _as_stored(self.event, saved)
        raise StaleError

    def delete_account(self) -> None:
        """With its picks, plan and links, for good."""
        self.event.store.accounts.delete(self.account().id)


def open_plan(event: Event, account: Account) -> PlanService:
    """An account's plan. If the programme has been revised since it was made, it is made again and saved."""
    accounts = event.store.accounts
    for _ in range(MAX_ATTEMPTS):
        plans = _as_stored(event, account)
        if account.revision == plans.snapshot.revision:
            return plans
        try:
            account = accounts.save(account, plans.catch_up())
        except StaleError:
            latest = accounts.get(account.id)
            if latest is None:
                raise
            account = latest
    raise StaleError


def _as_stored(event: Event, account: Account) -> PlanService:
    return PlanService(event.snapshot(account.revision), account, event.now())
