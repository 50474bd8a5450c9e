"""The attendee's app and the JSON API under it."""

from daywise.service.event import Event
from daywise.web.app import create_app
from daywise.web.limits import Limits

__all__ = ["Event", "Limits", "create_app"]
