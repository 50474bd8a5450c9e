"""Who is asking: a session's token travels in a cookie for browsers, and in a header for other clients."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Annotated

from fastapi import Depends, Header, Request, Response
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from daywise.service.attending.plans import PlanService
from daywise.service.attending.session import Action, Session
from daywise.service.event import Event
from daywise.web.api import own_views, views

COOKIE_LIFETIME = timedelta(days=400)
"""The longest that browsers allow. The cookie is the only key to a plan."""
_BEARER = HTTPBearer(auto_error=False, description="The token from `POST /api/attendees`. Browsers send a cookie.")


async def _event(request: Request) -> Event:
    return request.app.state.event


async def _session(
    request: Request, bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(_BEARER)]
) -> Session:
    event = request.app.state.event
    token = bearer.credentials if bearer else request.cookies.get(_cookie_name(event), "")
    if token:
        request.app.state.attendees.take(hash(token))
    return Session(event, token)


CurrentEvent = Annotated[Event, Depends(_event)]
"""For routes that need no identity."""
CurrentSession = Annotated[Session, Depends(_session)]


@dataclass(frozen=True, slots=True)
class Changing:
    """A request that changes the attendee's state, once."""

    session: Session
    key: str | None

    def state_after(self, action: Action, version: int | None = None) -> dict[str, object]:
        """The whole new state, with a report of what the action did."""
        outcome = self.session.change(action, version, self.key)
        return own_views.me(outcome.after, own_views.report(outcome))

    def answer(self, action: Action, version: int | None = None) -> Response:
        return views.json_response(self.state_after(action, version))


async def _changing(
    session: CurrentSession,
    idempotency_key: Annotated[
        str | None, Header(max_length=64, description="A request whose key has been seen is not carried out again.")
    ] = None,
) -> Changing:
    return Changing(session, idempotency_key)


CurrentChange = Annotated[Changing, Depends(_changing)]


def signed_in_response(request: Request, session: Session, plans: PlanService, *, bearer: bool) -> Response:
    """Hands a new session's token to the client: in the body if it asked for a `bearer` token, else as a cookie."""
    response = views.json_response({"me": own_views.me(plans), "token": session.token if bearer else None}, 201)
    if not bearer:
        response.set_cookie(
            _cookie_name(session.event),
            session.token,
            max_age=int(COOKIE_LIFETIME.total_seconds()),
            secure=request.url.scheme == "https",
            httponly=True,
            samesite="strict",
        )
    return response


def signed_out_response(session: Session) -> Response:
    """Takes the cookie away."""
    response = Response(status_code=204)
    response.delete_cookie(_cookie_name(session.event), httponly=True, samesite="strict")
    return response


def _cookie_name(event: Event) -> str:
    """Cookies ignore ports, and two events may run on one host."""
    return f"daywise_{event.snapshot().edition.uid}"
