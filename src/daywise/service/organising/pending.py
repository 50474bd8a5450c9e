"""Proposals as the organiser reviews them: the draft, versions that wait, and a way back."""

import logging
from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import sha256
from typing import NamedTuple

from daywise.changes.comparison import Comparison
from daywise.formats import Upload
from daywise.formats.files import blaming
from daywise.programme import DaywiseError, Programme
from daywise.service.organising import polling
from daywise.service.organising.reading import read_revision
from daywise.store import Store, faults
from daywise.store.documents import TRANSIENT, Document
from daywise.store.programmes.history import Origin
from daywise.store.programmes.proposals import Proposal

_OPENED = f"{TRANSIENT}opened-proposal"
log = logging.getLogger(__name__)


class Unapplied(NamedTuple):
    """One of the organiser's operations that would not apply."""

    key: str
    title: str
    cause: str


@dataclass(frozen=True)
class Review:
    """What a proposal would do to the programme that is live at `revision`.

    Attributes:
        skipped: Entries of the file that could not be used.
        stranded: Rooms whose details would be left behind, each with the room that takes its showings.
        refusal: Why it no longer fits the event, if so.
    """

    id: str = ""
    origin: Origin = "upload"
    name: str = ""
    revision: int = 0
    comparison: Comparison = field(default_factory=Comparison)
    conflicts: tuple[Unapplied, ...] = ()
    stranded: tuple[tuple[str, str], ...] = ()
    skipped: tuple[str, ...] = ()
    refusal: str = ""

    @property
    def token(self) -> str:
        """Applying names it, so nobody applies what they have not seen. It outlasts unrelated revisions."""
        shown = ascii((self.comparison, self.conflicts))
        return f"{self.id}.{sha256(shown.encode()).hexdigest()[:16]}"


def reviews(store: Store) -> list[Review]:
    """Of all proposals. A version that has come to change nothing is dropped."""
    found = []
    for proposal in store.proposals.all():
        one = review(store, proposal)
        if one.comparison.changes_anything or one.refusal or one.origin == "draft":
            found.append(one)
        else:
            with suppress(DaywiseError):  # Another request may have been first.
                store.proposals.discard(one.id)
    return found


def review(store: Store, proposal: Proposal) -> Review:
    """It is kept until the programme changes, since matching a large version takes seconds."""
    document = Document(f"{TRANSIENT}review/{proposal.origin}", Review)
    kept = document.get(store.documents)
    if (kept.id, kept.revision) != (proposal.id, store.programmes.revision()):
        document.put(store.documents, _work_out(store, proposal))
        return document.get(store.documents)
    return kept


def opened(store: Store) -> Proposal | None:
    """The proposal that was last looked at, or else the first that there is."""
    id = (store.documents.get(_OPENED) or b"").decode()
    proposals = store.proposals.all()
    return next((one for one in proposals if one.id == id), next(iter(proposals), None))


def open_proposal(store: Store, origin: str) -> Proposal | None:
    """The proposal from this origin, whose forecast the background worker then works out."""
    proposal = next((one for one in store.proposals.all() if one.origin == origin), None)
    if proposal:
        store.documents.put({_OPENED: proposal.id.encode()})
    return proposal


def propose_upload(store: Store, file: Upload, running: Programme) -> None:
    """Has a file wait for its preview. Errors name the file."""
    with blaming(file.name):
        store.proposals.offer(read_revision(store, file, running), "upload", file.name)


def apply(store: Store, token: str) -> None:
    """Publishes a proposal, unless it would now do something else than when `token` was shown."""
    id = token.partition(".")[0]
    proposal = next((one for one in store.proposals.all() if one.id == id), None)
    if proposal is None:
        raise DaywiseError(faults.NoLongerPending())
    current = review(store, proposal)
    if current.token != token:
        raise DaywiseError(faults.RevisedMeanwhile())
    store.proposals.apply(id, seen=current.revision)
    log.info("The organiser applied a revision with %d changed showings.", len(current.comparison.differences))


def discard(store: Store, token: str) -> None:
    """Drops a proposal, unless another has taken its place since `token` was shown."""
    if store.proposals.discard(token.partition(".")[0]).origin == "url":
        polling.note_declined(store)


def _work_out(store: Store, proposal: Proposal) -> Review:
    revision = store.programmes.revision()
    try:
        outcome = store.proposals.outcome(proposal.id)
    except DaywiseError as error:
        return Review(proposal.id, proposal.origin, proposal.name, revision, refusal=str(error))
    is_file = proposal.origin not in ("draft", "back")
    return Review(
        id=proposal.id,
        origin=proposal.origin,
        name=proposal.name,
        revision=outcome.revision,
        comparison=outcome.comparison,
        conflicts=tuple(Unapplied(one.key, one.title, str(cause)) for one, cause in outcome.conflicts),
        stranded=tuple(outcome.state.overlay.stranded.items()) if is_file else (),
        skipped=tuple(f"{entry.where}: {entry.reason}" for entry in outcome.state.source.skipped if is_file),
    )
