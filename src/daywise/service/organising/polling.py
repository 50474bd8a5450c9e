"""Feed polling: fetches the programme's URL on a timer, and applies or proposes each new version."""

import logging
import time
from dataclasses import dataclass, replace
from typing import Annotated

from pydantic import PlainSerializer, PlainValidator

from daywise.formats import Upload
from daywise.formats.download import download
from daywise.formats.files import blaming, is_url
from daywise.formats.plans.messages import EncodedMessage, decode, encode
from daywise.formats.programmes.stored import fingerprint
from daywise.programme import DaywiseError, Programme
from daywise.programme.messages import Message, Text, sentence
from daywise.service.organising import messages, pending
from daywise.service.organising.comparison import Comparison, compare
from daywise.service.organising.reading import read_revision
from daywise.store import Store
from daywise.store.documents import Document

DEFAULT_MINUTES = 15
MAX_URL_LENGTH = 2000
MAX_CANCELLED = 0.2
"""A file that cancels a larger share of the showings may have been cut short, so it always waits for a person."""
FILE_NAME = "the file"
"""What messages call the feed. Its address may hold a key, so that stays out of the log."""
log = logging.getLogger(__name__)


def _load_outcome(stored: EncodedMessage | str) -> Message:
    return Text(stored) if isinstance(stored, str) else decode(stored)


_Outcome = Annotated[Message, PlainValidator(_load_outcome), PlainSerializer(encode)]


@dataclass(frozen=True, slots=True)
class Feed:
    """The organiser's settings for a feed, and how its last poll went.

    Attributes:
        url: Empty if there is no feed.
        minutes: Between polls.
        automatic: Whether a new version is applied without a preview.
        digest: Of the last version that was dealt with. Only another counts, so a poll undoes no one's work.
        checked: When it was last polled, in seconds since the epoch; 0 if never.
    """

    url: str = ""
    minutes: int = DEFAULT_MINUTES
    automatic: bool = False
    digest: str = ""
    checked: float = 0
    outcome: _Outcome | None = None
    failed: bool = False

    @property
    def due(self) -> bool:
        return bool(self.url) and time.time() >= self.checked + 60 * self.minutes

    @property
    def awaits_first_poll(self) -> bool:
        return bool(self.url) and not self.checked


FEED = Document("following", Feed)


def current_feed(store: Store) -> Feed:
    return FEED.get(store.documents)


def start_polling(store: Store, url: str, minutes: int | None, *, automatic: bool) -> None:
    """Sets the feed. The background worker polls it at once."""
    if not is_url(url) or not url.isprintable() or len(url) > MAX_URL_LENGTH:
        raise DaywiseError(messages.NotAFeedAddress())
    FEED.put(store.documents, Feed(url, minutes or DEFAULT_MINUTES, automatic))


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
    running = store.programmes.current().programme
    programme = read_revision(store, _fetch(feed.url), running)
    digest = fingerprint(programme)
    if digest == feed.digest:
        return replace(feed, outcome=messages.FeedUnchanged())

    comparison = compare(store, programme)
    waiting = pending.stored(store)
    trusted = feed.automatic and not _looks_cut_short(comparison, running)
    if comparison.changes_anything and not trusted:
        if waiting and waiting.origin != "url":
            return replace(feed, outcome=messages.FeedHeldBack())  # without the digest, so that it comes up again
        pending.propose(store, programme, "url")
        return replace(feed, digest=digest, outcome=messages.FeedProposed())

    if waiting and waiting.origin == "url":
        pending.clear(store)
    if not comparison.changes_anything:
        return replace(feed, digest=digest, outcome=messages.FeedSameAsRunning())
    store.programmes.revise(programme, seen=comparison.revision)
    log.info("Applied a revision from the followed address, with %d changed showings.", len(comparison.differences))
    return replace(feed, digest=digest, outcome=messages.FeedApplied())


def _fetch(url: str) -> Upload:
    """Where the address does not answer, a command makes do with an earlier copy. For a poll, that is a failure."""
    with blaming(FILE_NAME):
        downloaded = download(url)
        if downloaded.failure:
            raise DaywiseError(downloaded.failure)
    return Upload(downloaded.content, FILE_NAME)


def _looks_cut_short(comparison: Comparison, running: Programme) -> bool:
    return comparison.count("cancelled") > MAX_CANCELLED * len(running.showings)
