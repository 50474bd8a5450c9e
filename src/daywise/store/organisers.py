"""The organiser's secret and sessions, of which only digests are stored, and what the organiser has set."""

import hmac
import secrets
import time
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from daywise.store.documents import TRANSIENT, Document, DocumentStore
from daywise.store.tokens import digest

SESSION_SECONDS, MOST_SESSIONS = 14 * 24 * 3600, 100


@dataclass(frozen=True, slots=True)
class Controls:
    """What the organiser has set.

    Attributes:
        expected: The size of the crowd that forecasts are scaled to; None for just those who use the app.
        steering: Whether plans avoid the `crowded` showings.
        full: The ids of the showings that are marked full.
        crowded: The ids of those that the last forecast has overflowing.
    """

    expected: int | None = None
    steering: bool = False
    full: tuple[str, ...] = ()
    crowded: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class _Access:
    secret: str = ""
    sessions: Mapping[str, float] = field(default_factory=dict)  # when each ends


CONTROLS = Document("controls", Controls)
ACCESS = Document(f"{TRANSIENT}access", _Access)


class Organisers:
    def __init__(self, documents: DocumentStore) -> None:
        self._documents = documents

    def first_secret(self) -> str | None:
        """A new secret, unless there is one already."""
        secret = secrets.token_urlsafe(24)
        access = ACCESS.change(self._documents, lambda access: access if access.secret else _Access(digest(secret)))
        return secret if access.secret == digest(secret) else None

    def reset_secret(self) -> str:
        """A new secret. It ends every session."""
        secret = secrets.token_urlsafe(24)
        ACCESS.put(self._documents, _Access(digest(secret)))
        return secret

    def sign_in(self, secret: str) -> str | None:
        """A session's token, if the secret is right."""
        stored, token, now = digest(secret), secrets.token_urlsafe(24), time.time()
        if not hmac.compare_digest(stored, ACCESS.get(self._documents).secret):
            return None

        def opened(access: _Access) -> _Access:
            sessions = [*access.sessions.items(), (digest(token), now + SESSION_SECONDS)]
            return replace(access, sessions=dict(sessions[-MOST_SESSIONS:])) if access.secret == stored else access

        ACCESS.change(self._documents, opened)
        return token

    def admits(self, token: str) -> bool:
        return bool(token) and ACCESS.get(self._documents).sessions.get(digest(token), 0) > time.time()

    def sign_out(self, token: str) -> None:
        def closed(access: _Access) -> _Access:
            return replace(access, sessions={key: end for key, end in access.sessions.items() if key != digest(token)})

        ACCESS.change(self._documents, closed)
