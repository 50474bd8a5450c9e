"""The organiser's secret and sessions, of which only digests are stored, and what the organiser has set."""

import hashlib
import hmac
import secrets
import time
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from daywise.programme import DaywiseError
from daywise.store import faults
from daywise.store.attendees.tokens import digest, new_token
from daywise.store.documents import TRANSIENT, Document, DocumentStore

SESSION_SECONDS = 14 * 24 * 3600  # outlasts most events
LINK_SECONDS = 24 * 3600  # a link in a log is of use only until it is opened, or for this long
INVITATION_DAYS = 7  # it waits in someone's mail
MIN_SECRET_LENGTH = 12
SCRYPT = "scrypt"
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
    """The digests of the secret, of the sessions' tokens and of the link on which the first secret is set."""

    secret: str = ""
    sessions: Mapping[str, float] = field(default_factory=dict)  # when each ends
    link: str = ""
    link_ends: float = 0

    def opens_with(self, link: str) -> bool:
        return hmac.compare_digest(digest(link), self.link) and time.time() < self.link_ends


CONTROLS = Document("controls", Controls)
ACCESS = Document(f"{TRANSIENT}access", _Access)


class Organisers:
    """Who may open the organiser's pages."""

    def __init__(self, documents: DocumentStore) -> None:
        self._documents = documents

    def first_link(self) -> str | None:
        """The token of a new link on which to set the secret, unless there is a secret already."""
        token = new_token()
        invited = _Access(link=digest(token), link_ends=time.time() + LINK_SECONDS)
        access = ACCESS.change(self._documents, lambda access: access if access.secret else invited)
        return None if access.secret else token

    def invite(self) -> str:
        """The token of a link on which to set a new secret. The old one holds until that is done."""
        token = new_token()
        ends = time.time() + INVITATION_DAYS * 24 * 3600
        ACCESS.change(self._documents, lambda access: replace(access, link=digest(token), link_ends=ends))
        return token

    def shut_out(self) -> None:
        """Ends the secret, the link and every session."""
        ACCESS.put(self._documents, _Access())

    def has_secret(self) -> bool:
        return bool(ACCESS.get(self._documents).secret)

    def is_link(self, token: str) -> bool:
        """Whether a secret can still be set with this token."""
        return ACCESS.get(self._documents).opens_with(token)

    def set_first_secret(self, token: str, secret: str) -> None:
        """Uses up the link. Raises DaywiseError if it is none, or the secret is too short."""

        def with_secret(access: _Access) -> _Access:
            if not access.opens_with(token):
                raise DaywiseError(faults.LinkUsedUp())
            if len(secret) < MIN_SECRET_LENGTH:
                raise DaywiseError(faults.SecretTooShort(MIN_SECRET_LENGTH))
            return _Access(_stretched(secret, secrets.token_hex(16)))

        ACCESS.change(self._documents, with_secret)

    def reset_secret(self) -> str:
        """A new secret. It ends every session."""
        secret = new_token()
        ACCESS.put(self._documents, _Access(digest(secret)))
        return secret

    def sign_in(self, secret: str) -> str | None:
        """A session's token, if the secret is right."""
        stored = ACCESS.get(self._documents).secret
        if not _is_secret(secret, stored):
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


def _stretched(secret: str, salt: str) -> str:
    """A secret that a person chose could be guessed from a quick digest."""
    key = hashlib.scrypt(secret.encode(errors="replace"), salt=salt.encode(), n=2**14, r=8, p=5)
    return f"{SCRYPT}:{salt}:{key.hex()}"


def _is_secret(secret: str, stored: str) -> bool:
    given = _stretched(secret, stored.split(":")[1]) if stored.startswith(SCRYPT) else digest(secret)
    return hmac.compare_digest(given, stored)
