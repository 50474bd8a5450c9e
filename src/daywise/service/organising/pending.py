"""The one revision that waits for the organiser's word: uploaded, fetched, or made by moving showings."""

import logging
import secrets
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import chain, islice
from typing import Literal, NamedTuple

from daywise.formats import dump_programme, load_programme
from daywise.programme import DaywiseError, Programme
from daywise.programme.revisions import Revision, diff
from daywise.store import Store
from daywise.store.documents import TRANSIENT, Document

Origin = Literal["upload", "url", "trial"]
log = logging.getLogger(__name__)


class Difference(NamedTuple):
    kind: str
    title: str
    before: tuple[datetime, datetime, str] | None
    after: tuple[datetime, datetime, str] | None


@dataclass(frozen=True, slots=True)
class Draft:
    """What a revision would change.

    Attributes:
        id: Empty if there is no draft. Applying names it, so that nobody applies what they have not seen.
        revision: The one that it was compared with.
        reworded: Activities whose text or other details change.
        skipped: Entries of the file that could not be used.
        collisions: Two titles and the room in which a change puts them at the same time.
    """

    id: str = ""
    name: str = ""
    origin: Origin = "upload"
    revision: int = 0
    differences: tuple[Difference, ...] = ()
    reworded: int = 0
    skipped: tuple[str, ...] = ()
    collisions: tuple[tuple[str, str, str], ...] = ()
    changes_anything: bool = False

    def count(self, kind: str) -> int:
        return sum(kind in difference.kind for difference in self.differences)


class Move(NamedTuple):
    """`showing` is its id. Without `opens`, the time stays."""

    showing: str
    room: str
    opens: datetime | None = None
    repeat: bool = False


DRAFT = Document(f"{TRANSIENT}draft", Draft)
_PROGRAMME = f"{DRAFT.name}-programme"


def compare(store: Store, programme: Programme, name: str, origin: Origin) -> Draft:
    """What this programme would change. Raises DaywiseError for an empty or unrelated one."""
    edition = store.programmes.current()
    old, new = edition.programme, store.programmes.preview(programme)
    revision, differences = diff(old, new), []
    for change in dict.fromkeys((*revision.cancelled, *revision.retimed, *revision.moved, *revision.added)):
        before, after = ((s.opens, s.closes, s.room) if s else None for s in (change.old, change.new))
        kind = "cancelled" if before else "added"
        if before and after:
            kind = " and ".join(["retimed"] * (before[:2] != after[:2]) + ["moved"] * (before[2] != after[2]))
        differences.append(Difference(kind, change.activity.title, before, after))
    kept = ((old.activity(a.id), a) for a in new.activities if a.id in old.index)
    reworded = sum(replace(was, showings=now.showings) != now for was, now in kept)
    skipped = tuple(f"{entry.where}: {entry.reason}" for entry in programme.skipped if origin != "trial")
    found = tuple(differences), reworded, skipped, tuple(islice(_collisions(revision), 10))
    return Draft(secrets.token_hex(8), name, origin, edition.revision, *found, new != old)


def _collisions(revision: Revision) -> Iterator[tuple[str, str, str]]:
    """Only in rooms that have held one thing at a time so far, unlike a hall of gaming tables."""
    before = {room for _, _, room in _overlaps(revision.old)}
    return (overlap for overlap in _overlaps(revision.new) if overlap[2] not in before)


def _overlaps(programme: Programme) -> Iterator[tuple[str, str, str]]:
    last: dict[str, tuple[datetime, str]] = {}
    for activity, showing in chain.from_iterable(programme.by_day.values()):
        if showing.room and not (showing.drop_in or activity.filler):
            closes, title = last.get(showing.room, (showing.opens, ""))
            if showing.opens < closes:
                yield activity.title, title, showing.room
            last[showing.room] = max((closes, title), (showing.closes, activity.title))


def propose(store: Store, programme: Programme, name: str, origin: Origin) -> None:
    draft = compare(store, programme, name, origin)
    store.documents.put(
        {DRAFT.name: DRAFT.dump(draft), f"{_PROGRAMME}-{draft.id}": dump_programme(programme)}, clearing=DRAFT.name
    )


def proposed(store: Store, id: str) -> Programme:
    if not (id.isalnum() and (content := store.documents.get(f"{_PROGRAMME}-{id}"))):
        raise DaywiseError("this draft has been applied, discarded or replaced; open the preview again")
    return load_programme(content)


def pending(store: Store) -> Draft:
    """The draft, compared anew if the running programme has changed since."""
    draft = DRAFT.get(store.documents)
    if draft.id and draft.revision != store.programmes.revision():
        try:
            propose(store, proposed(store, draft.id), draft.name, draft.origin)
        except DaywiseError:
            discard(store)
        return DRAFT.get(store.documents)
    return draft


def try_moves(store: Store, moves: Iterable[Move]) -> None:
    """Adds the moves to the trial that is under way, or starts one."""
    draft = pending(store)
    programme = proposed(store, draft.id) if draft.origin == "trial" else store.programmes.unedited()
    where = {s.id: (k, j) for k, a in enumerate(programme.activities) for j, s in enumerate(a.showings)}
    activities = list(programme.activities)
    for move in moves:
        if move.showing not in where:
            raise DaywiseError("that showing is no longer in the programme or in the draft")
        position, number = where[move.showing]
        showings, old = list(activities[position].showings), programme.activities[position].showings[number]
        opens = move.opens or old.opens
        new = replace(old, room=move.room, opens=opens, closes=opens + (old.closes - old.opens))
        if any((showing.room, showing.opens) == (new.room, new.opens) for showing in showings):
            raise DaywiseError("it is in that room at that time already; choose another room or time")
        if move.repeat:
            showings.append(replace(new, uid="", id=""))
        else:
            showings[number] = new
        activities[position] = replace(activities[position], showings=tuple(showings))
    propose(store, replace(programme, activities=tuple(activities)), "your moves and repeats", "trial")


def apply(store: Store, id: str) -> None:
    draft = DRAFT.get(store.documents)
    store.programmes.revise(proposed(store, id), seen=draft.revision)
    discard(store)
    log.info("The organiser applied a revision with %d changed showings.", len(draft.differences))


def discard(store: Store) -> None:
    store.documents.put({}, clearing=DRAFT.name)
