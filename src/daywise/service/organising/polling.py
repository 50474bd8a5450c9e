"""Follows the programme's URL on a timer."""

import logging
import time
from dataclasses import dataclass, replace

from daywise.formats import Upload
from daywise.formats.download import download
from daywise.formats.programmes.stored import fingerprint
from daywise.programme import DaywiseError, Programme
from daywise.programme.messages import sentence
from daywise.service.organising import pending as drafts
from daywise.service.organising.reading import read_revision
from daywise.store import Store
from daywise.store.documents import Document

MOST_CANCELLED = 0.2
"""A file that cancels more of the showings than this may have been cut short, so it always waits for a person."""
log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Following:
    """`digest` is of the last version seen. Only a new one counts, so a check undoes none of the organiser's work."""

    url: str = ""
    minutes: int = 15
    automatic: bool = False
    digest: str = ""
    checked: float = 0
    outcome: str = ""
    failed: bool = False


FOLLOWING = Document("following", Following)


def follow(store: Store) -> None:
    """Checks the URL, if it is time to."""
    before = FOLLOWING.get(store.documents)
    if not before.url or time.time() < before.checked + 60 * before.minutes:
        return
    try:
        after = replace(_check(store, before), failed=False)
    except DaywiseError as error:
        # The address may hold a key, so it stays out of the log.
        after = replace(before, outcome=sentence(DaywiseError(str(error).replace(before.url, "the file"))), failed=True)
        log.warning("Following the programme: %s The running one stays.", after.outcome)
    FOLLOWING.change(store.documents, lambda now: replace(after, checked=time.time()) if now == before else now)


def _check(store: Store, following: Following) -> Following:
    running = store.programmes.current().programme
    fetched = download(following.url)
    if fetched.failure:
        raise DaywiseError(fetched.failure)
    programme = read_revision(store, Upload(fetched.content, following.url), running)
    digest = fingerprint(programme)
    if digest == following.digest:
        return replace(following, outcome="The file has not changed since the check before.")
    draft = drafts.compare(store, programme, "the followed address", "url")
    waiting = drafts.DRAFT.get(store.documents)
    if draft.changes_anything and not (following.automatic and _plausible(draft, running)):
        if waiting.id and waiting.origin != "url":
            return replace(following, outcome="There is a new version. Apply or discard your own draft to see it.")
        drafts.propose(store, programme, draft.name, "url")
        return replace(following, digest=digest, outcome="A new version was put up for your preview.")
    if waiting.origin == "url":
        drafts.discard(store)
    if not draft.changes_anything:
        return replace(following, digest=digest, outcome="The file is the same as the running programme.")
    store.programmes.revise(programme, seen=draft.revision)
    log.info("Applied a revision from the followed address, with %d changed showings.", len(draft.differences))
    return replace(following, digest=digest, outcome="A new version was applied.")


def _plausible(draft: drafts.Draft, running: Programme) -> bool:
    return draft.count("cancelled") <= MOST_CANCELLED * sum(map(len, running.by_day.values()))
