"""The one revision that waits for the organiser's word. The pages call it the draft."""

import logging
import secrets
from dataclasses import dataclass
from typing import Literal

from daywise.formats import Upload, dump_programme, load_programme
from daywise.formats.files import blaming
from daywise.programme import DaywiseError, Programme
from daywise.service.organising.comparison import Comparison, compare
from daywise.service.organising.messages import NoLongerPending
from daywise.service.organising.reading import read_revision
from daywise.store import Store
from daywise.store.documents import TRANSIENT, Document

Origin = Literal["upload", "url", "trial"]
"""A file, the feed, or the organiser's moves and repeats."""

PREFIX = f"{TRANSIENT}draft"
"""Starts the name of every document that belongs to the pending revision, so that they all go with it."""
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class PendingRevision(Comparison):
    """A comparison, with where the new programme came from.

    Attributes:
        id: New for each comparison. Applying names it, so that nobody applies what they have not seen.
        name: The file's, if it was uploaded.
        skipped: Entries of the file that could not be used.
    """

    id: str = ""
    origin: Origin = "upload"
    name: str = ""
    skipped: tuple[str, ...] = ()


_PENDING = Document(PREFIX, PendingRevision)


def stored(store: Store) -> PendingRevision | None:
    """The pending revision as it was last compared, which may have been with an earlier programme."""
    revision = _PENDING.get(store.documents)
    return revision if revision.id else None


def refreshed(store: Store) -> PendingRevision | None:
    """The pending revision, compared anew if the running programme has changed. If it no longer fits, it is dropped."""
    revision = stored(store)
    if revision is None or revision.revision == store.programmes.revision():
        return revision
    try:
        propose(store, programme_of(store, revision.id), revision.origin, revision.name)
    except DaywiseError:
        clear(store)
    return stored(store)


def programme_of(store: Store, id: str) -> Programme:
    """The programme that waits under this id. Raises DaywiseError if it waits no longer."""
    return load_programme(_content(store, id))


def propose(store: Store, programme: Programme, origin: Origin, name: str = "") -> None:
    """Makes this the pending revision, in place of any other. Raises DaywiseError for an empty or unrelated one."""
    skipped = () if origin == "trial" else tuple(f"{entry.where}: {entry.reason}" for entry in programme.skipped)
    comparison = compare(store, programme)
    revision = PendingRevision(**vars(comparison), id=secrets.token_hex(8), origin=origin, name=name, skipped=skipped)
    contents = {_PENDING.name: _PENDING.dump(revision), _programme_name(revision.id): dump_programme(programme)}
    store.documents.put(contents, clearing=PREFIX)


def propose_upload(store: Store, file: Upload, running: Programme) -> None:
    """Makes a file the pending revision. Errors name the file."""
    with blaming(file.name):
        propose(store, read_revision(store, file, running), "upload", file.name)


def apply(store: Store, id: str) -> None:
    """Publishes the pending revision, unless it or the running programme has changed since `id` was shown."""
    revision = _PENDING.get(store.documents)
    store.programmes.revise(programme_of(store, id), seen=revision.revision)
    clear(store)
    log.info("The organiser applied a revision with %d changed showings.", len(revision.differences))


def discard(store: Store, id: str) -> None:
    """Drops the pending revision, unless another has taken its place since `id` was shown."""
    _content(store, id)
    clear(store)


def clear(store: Store) -> None:
    """Drops whatever is pending."""
    store.documents.put({}, clearing=PREFIX)


def _content(store: Store, id: str) -> bytes:
    content = store.documents.get(_programme_name(id)) if id.isalnum() else None
    if not content:
        raise DaywiseError(NoLongerPending())
    return content


def _programme_name(id: str) -> str:
    return f"{PREFIX}-programme-{id}"
