"""Feed polling: fetches the programme's URL on a timer, and applies or proposes each new version."""

import logging
import time
from dataclasses import dataclass, replace
from hashlib import sha256
from typing import Annotated

from pydantic import PlainSerializer, PlainValidator

from daywise.formats import Upload
from daywise.formats.files import blaming, is_url
from daywise.formats.guard import guarding, is_guarded
from daywise.formats.plans.messages import EncodedMessage, decode, encode
from daywise.formats.programmes.links import fetch
from daywise.formats.programmes.stored import fingerprint
from daywise.programme import DaywiseError
from daywise.programme.messages import Message, Text, sentence
from daywise.service.organising import messages
from daywise.service.organising.reading import read_revision
from daywise.store import Store
from daywise.store.documents import Document

DEFAULT_MINUTES = 15
MAX_URL_LENGTH = 2000
FILE_NAME = "the file"
"""What messages call the feed. Its address may hold a key, so that stays out of the log."""
log = logging.getLogger(__name__)


def _load_message(stored: EncodedMessage | str) -> Message:
    return Text(stored) if isinstance(stored, str) else decode(stored)


StoredMessage = Annotated[Message, PlainValidator(_load_message), PlainSerializer(encode)]


@dataclass(frozen=True, slots=True)
class Feed:
    """The organiser's settings for a feed, and how its last poll went.

    Attributes:
        url: Empty if there is no feed.
        minutes: Between polls.
        automatic: Whether a new version is applied without a preview.
        digest, file_digest: Of the last version that was dealt with, as it was read and as bytes. Only a version in
            which both differ counts, so a poll undoes no one's work, even after an upgrade that reads it differently.
        declined: Whether the organiser discarded that version.
        checked: When it was last polled, in seconds since the epoch; 0 if never.
        guarded: Whether it may reach only public addresses, like the request that set it.
    """

    url: str = ""
    minutes: int = DEFAULT_MINUTES
    automatic: bool = False
    digest: str = ""
    file_digest: str = ""
    declined: bool = False
    checked: float = 0
    outcome: StoredMessage | None = None
    failed: bool = False
    guarded: bool = False

    @property
    def due(self) -> bool:
        return bool(self.url) and time.time() >= self.checked + 60 * self.minutes

    @property
    def awaits_first_poll(self) -> bool:
        return bool(self.url) and not self.checked


FEED = Document("following", Feed)


def current_feed(store: Store) -> Feed:
    return FEED.get(store.documents)


def check_address(url: str) -> None:
    """Raises DaywiseError for anything but a URL, which a reader would take for a path on the server."""
    if not is_url(url) or not url.isprintable() or len(url) > MAX_URL_LENGTH:
        raise DaywiseError(messages.NotAFeedAddress())


def start_polling(store: Store, url: str, minutes: int | None, *, automatic: bool) -> None:
    """Sets the feed. The background worker polls it at once."""
    check_address(url)

    def changed(old: Feed) -> Feed:
        guarded = is_guarded() or (old.guarded and old.url == url)  # The host may just save another's form again.
        feed = Feed(url, minutes or DEFAULT_MINUTES, automatic, guarded=guarded)
        if old.url != url or old.declined:  # Asking by hand brings a discarded version up again.
            return replace(feed, declined=old.declined and old.url == url)
        return replace(feed, digest=old.digest, file_digest=old.file_digest)

    FEED.change(store.documents, changed)


def guard_feed(store: Store) -> None:
    """For a feed that came in a backup, which anyone may have written."""
    FEED.change(store.documents, lambda feed: replace(feed, guarded=True))


def note_declined(store: Store) -> None:
    FEED.change(store.documents, lambda feed: replace(feed, declined=True))


def stop_polling(store: Store) -> None:
    """Forgets the address, and keeps the other settings for the next."""
    FEED.change(store.documents, lambda feed: Feed(minutes=feed.minutes, automatic=feed.automatic))


def poll_feed(store: Store) -> None:
    """Polls the feed, if that is due, and records the outcome."""
    before = current_feed(store)
    if not before.due:
        return
    try:
        after = replace(_poll(store, before), failed=False)
    except DaywiseError as error:
        after = replace(before, outcome=error.message, failed=True)
        log.warning("Following the programme: %s The running one stays.", sentence(error))
    after = replace(after, checked=time.time())
    # Settings that the organiser has saved in the meantime win.
    FEED.change(store.documents, lambda feed: after if feed == before else feed)


def _poll(store: Store, feed: Feed) -> Feed:
    with blaming(FILE_NAME), guarding(feed.guarded):
        downloaded = fetch(feed.url)
        if downloaded.failure:  # A command would make do with the earlier copy.
            raise DaywiseError(downloaded.failure)
    programme = read_revision(store, Upload(downloaded.content, FILE_NAME), store.programmes.current().programme)
    downloaded.keep()
    seen = replace(feed, digest=fingerprint(programme), file_digest=sha256(downloaded.content).hexdigest())
    if seen.digest == feed.digest or seen.file_digest == feed.file_digest:
        return replace(seen, outcome=messages.FeedUnchanged())

    # The first release kept no digest of the bytes, so after it a file that reads differently may be the same.
    may_be_known = bool(feed.digest) and not feed.file_digest
    asked_again = feed.declined and not feed.digest
    trusted = feed.automatic and not (may_be_known or asked_again)
    comparison, waits = store.proposals.submit(programme, "url", trusted=trusted)
    seen = replace(seen, declined=False)
    if waits:
        return replace(seen, outcome=messages.FeedProposed())
    if not comparison.changes_anything:
        return replace(seen, outcome=messages.FeedSameAsRunning())
    log.info("Applied a revision from the followed address, with %d changed showings.", len(comparison.differences))
    return replace(seen, outcome=messages.FeedApplied())
