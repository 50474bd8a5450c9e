"""Refusals that an interface tells apart from other bad input."""

from daywise.programme import DaywiseError


class NotFoundError(DaywiseError):
    """There is no such activity, link or friend."""


class GoneError(NotFoundError):
    """The activity has been cancelled."""


class SignedOutError(DaywiseError):
    """The token is missing or revoked, or its attendee has been deleted."""
