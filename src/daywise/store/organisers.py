"""The organiser's secret and sessions, of which only digests are stored, and what the organiser has set."""

import hmac
import time
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from daywise.store.documents import TRANSIENT, Document, DocumentStore
from daywise.store.tokens import digest, new_token

SESSION_SECONDS = 14 * 24 * 3600  # outlasts most events
MAX_SESSIONS = 100  # they share one document, so the oldest give way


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
    """The digests of the secret and of the sessions' tokens."""

    secret: str = ""
    sessions: Mapping[str, float] = field(default_factory=dict)  # when each ends


CONTROLS = Document("controls", Controls)
ACCESS = Document(f"{TRANSIENT}access", _Access)


class Organisers:
    """Who may open the organiser's pages."""

    def __init__(self, documents: DocumentStore) -> None:
        self._documents = documents

    def first_secret(self) -> str | None:
        """A new secret, unless there is one already."""
        secret = new_token()
        access = ACCESS.change(self._documents, lambda access: access if access.secret else _Access(digest(secret)))
        return secret if access.secret == digest(secret) else None

    def reset_secret(self) -> str:
        """A new secret. It ends every session."""
        secret = new_token()
        ACCESS.put(self._documents, _Access(digest(secret)))
        return secret

    def sign_in(self, secret: str) -> str | None:
        """A session's token, if the secret is right."""
        stored = digest(secret)
        if not hmac.compare_digest(stored, ACCESS.get(self._documents).secret):
            return None
        token = new_token()

        def opened(access: _Access) -> _Access:
            if access.secret != stored:  # It has just been reset.
                return access
            sessions = [*access.sessions.items(), (digest(token), time.time() + SESSION_SECONDS)]
            return replace(access, sessions=dict(sessions[-MAX_SESSIONS:]))

        ACCESS.change(self._documents, opened)
        return token

    def admits(self, token: str) -> bool:
        """Whether the token is that of a session that has not ended."""
        return bool(token) and ACCESS.get(self._documents).sessions.get(digest(token), 0) > time.time()

    def sign_out(self, token: str) -> None:
        def closed(access: _Access) -> _Access:
            return replace(access, sessions={key: end for key, end in access.sessions.items() if key != digest(token)})

        ACCESS.change(self._documents, closed)
