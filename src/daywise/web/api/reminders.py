"""Turning reminders on and off. Each device has its own."""

from typing import Annotated

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field
from typing_extensions import TypedDict

from daywise.service.reminding import push
from daywise.store.attendees.subscriptions import Device
from daywise.web import languages
from daywise.web.api.session import CurrentSession
from daywise.web.api.views import json_response

router = APIRouter(prefix="/api/me/reminders", tags=["reminders"])


class PushKeys(BaseModel):
    p256dh: Annotated[str, Field(max_length=100)]
    auth: Annotated[str, Field(max_length=100)]


class PushSubscriptionIn(BaseModel):
    """What a browser's `PushSubscription.toJSON()` gives."""

    endpoint: Annotated[str, Field(max_length=2000)]
    keys: PushKeys


class Reminders(TypedDict):
    """The `key` to subscribe with, and the `endpoint` to which this device's reminders go; null while they are off."""

    key: str
    endpoint: str | None


@router.get("", response_model=Reminders)
def reminders(session: CurrentSession) -> Response:
    """Whether this device gets reminders."""
    session.account()
    subscriptions = session.event.store.subscriptions
    key = push.public_key(subscriptions.key())
    return json_response(Reminders(key=key, endpoint=subscriptions.endpoint_of(session.token)))


@router.put("", status_code=204)
def turn_on_reminders(request: Request, session: CurrentSession, body: PushSubscriptionIn) -> None:
    """Sends this device reminders by Web Push, in the language of this request."""
    session.account()
    contact = f"https://{request.url.hostname}"
    device = Device(body.endpoint, body.keys.p256dh, body.keys.auth, languages.current().code, contact)
    push.check(device)
    session.event.store.subscriptions.put(session.token, device)


@router.delete("", status_code=204)
def turn_off_reminders(session: CurrentSession) -> None:
    """Forgets this device's subscription."""
    session.account()
    subscriptions = session.event.store.subscriptions
    if endpoint := subscriptions.endpoint_of(session.token):
        subscriptions.remove(endpoint)
