"""Who is asking, and the one way in which their account is read and changed."""

import threading
from collections.abc import Callable
from typing import Annotated

import orjson
from fastapi import Depends, HTTPException, Request, Response
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from daywise.service.event import Event
from daywise.service.plans import Agenda
from daywise.service.wishes import applicable
from daywise.store import Account, Kind, StaleError
from daywise.store.accounts import WISHES

ATTEMPTS, COOKIE_SECONDS = 10, 400 * 24 * 3600
# One attendee's requests take turns within a worker, so that only those in different workers have to retry.
_TURNS = [threading.Lock() for _ in range(1024)]
_BEARER = HTTPBearer(auto_error=False, description="The token from `POST /api/attendees`. Browsers send a cookie.")


def answer(body: object, status: int = 200) -> Response:
    return Response(orjson.dumps(body), status, media_type="application/json")


class Caller:
    def __init__(self, request: Request, bearer: str) -> None:
        self.request = request
        self.event: Event = request.app.state.event
        self.store = self.event.store
        # Cookies ignore ports, and two events may run on one host.
        self._cookie = f"daywise_{self.event.snapshot().edition.uid}"
        self.token = bearer or request.cookies.get(self._cookie, "")

    def account(self) -> Account:
        account = self.store.accounts.find(self.token, Kind.SESSION) if self.token else None
        if account is None:
            raise HTTPException(401, "This device has no plan here.", {"WWW-Authenticate": "Bearer"})
        return account

    def agenda(self, account: Account | None = None) -> Agenda:
        """The caller's, or this account's, with a plan for the current programme."""
        account = account or self.account()
        for _ in range(ATTEMPTS):
            agenda = self.as_is(account)
            if account.revision == agenda.live.revision:
                return agenda
            try:
                account = self.store.accounts.save(account, agenda.caught_up())
            except StaleError:
                if (again := self.store.accounts.get(account.id)) is None:
                    break
                account = again
        raise StaleError

    def as_is(self, account: Account) -> Agenda:
        return Agenda(self.event.snapshot(account.revision), account, self.event.now())

    def change(self, edit: Callable[[Agenda], Account], version: int | None = None) -> Response:
        """Plans outside any transaction, and starts again if another request saved first.

        With a `version`, the edit depends on what the caller saw, so it is refused if anything has changed since.
        """
        with _TURNS[hash(self.token) % len(_TURNS)]:
            for _ in range(ATTEMPTS):
                agenda = self.agenda()
                if version not in (None, agenda.account.version):
                    break
                try:
                    return answer(self.me(self.store.accounts.save(agenda.account, edit(agenda))))
                except StaleError:
                    continue
        raise StaleError

    def me(self, account: Account) -> dict[str, object]:
        """In the shape of `Me`, with the plan as it is stored."""
        live = self.event.snapshot(account.revision)
        programme, index = live.programme, live.programme.index
        full = []
        if live.full:
            full = [visit.activity.id for visit in self.as_is(account).visits if visit.showing in live.full]
        return {
            "version": account.version,
            "revision": account.revision,
            "now": self.event.now(),
            "name": account.name,
            "consent": account.consent,
            "interests": account.interests,
            "wishes": orjson.Fragment(WISHES.dump_json(applicable(programme, account.wishes))),
            "picks": [
                {
                    "activity": id,
                    "title": programme.activities[index[id]].title if id in index else live.cancelled.get(id, id),
                    "level": pick.level,
                    "start": pick.start and programme.clock.local(pick.start),
                    "daily": pick.daily,
                    "cancelled": id not in index,
                }
                for id, pick in account.picks.items()
            ],
            "plan": orjson.Fragment(account.plan or b"null"),
            "changes": account.circumstances.get("changes", []),
            "full": full,
            "can_undo": account.undo is not None,
        }

    def welcome(self, account: Account, token: str, *, bearer: bool) -> Response:
        response = answer({"me": self.me(account), "token": token if bearer else None}, 201)
        if not bearer:
            secure = self.request.url.scheme == "https"
            response.set_cookie(self._cookie, token, COOKIE_SECONDS, secure=secure, httponly=True, samesite="strict")
        return response

    def farewell(self) -> Response:
        response = Response(status_code=204)
        response.delete_cookie(self._cookie, httponly=True, samesite="strict")
        return response


async def _caller(request: Request, bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(_BEARER)]) -> Caller:
    caller = Caller(request, bearer.credentials if bearer else "")
    if caller.token:
        request.app.state.attendees.take(hash(caller.token))
    return caller


async def _visitor(request: Request) -> Caller:
    return Caller(request, "")


Calling = Annotated[Caller, Depends(_caller)]
Visiting = Annotated[Caller, Depends(_visitor)]
"""For routes that need no identity."""
