"""Makes a programme of a raw one: settles its zone, places its entries, and joins them into activities."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import timedelta
from hashlib import blake2s

from daywise.formats.messages.faults import NoEntries
from daywise.formats.messages.places import NoUsableEntry, commonest_cause
from daywise.formats.messages.questions import MissingZone
from daywise.formats.programmes.corrections import corrected, parse_correction, stay_corrections
from daywise.formats.programmes.guessing.drafts import Booking, Draft
from daywise.formats.programmes.guessing.passes import drafted
from daywise.formats.programmes.guessing.rooms import with_guesses
from daywise.formats.programmes.options import ReadOptions
from daywise.formats.programmes.placing import place
from daywise.formats.programmes.raw import Entry, RawProgramme
from daywise.programme import Activity, Clock, DaywiseError, Programme, Room, Showing, Skipped
from daywise.programme.model import showing_id

_HOUR = timedelta(hours=1)
# An id that is made of a title stays short enough to type.
_ID_WORDS = 6
_ID_LENGTH = 60


def assemble(raw: RawProgramme, options: ReadOptions) -> Programme:
    """The programme that the entries describe, with those that cannot be used listed as skipped."""
    zone = options.timezone or raw.zone or _zone_from_offsets(raw.entries)
    clock = Clock(zone, raw.zone_changes, raw.day_change)
    placed, unplaced = place(_with_one_spelling_per_room(raw.entries), clock)
    skipped = raw.skipped + unplaced
    if not placed:
        raise DaywiseError(NoUsableEntry(commonest_cause(skipped)) if skipped else NoEntries())
    room_names = sorted({booking.entry.room for booking in placed} - {""})
    programme = Programme(
        raw.title,
        clock,
        tuple(_activities(drafted(placed, raw))),
        tuple(with_guesses(raw.rooms.get(name) or Room(name)) for name in room_names),
        skipped=tuple(Skipped(entry.where, str(entry.cause)) for entry in skipped),
    )
    corrections = stay_corrections(options.drop_in, options.whole) + list(map(parse_correction, options.correct))
    return corrected(programme, corrections)


def _zone_from_offsets(entries: Sequence[Entry]) -> str:
    """One offset throughout is as good as a zone. UTC is not: it is what exports use wherever the event is."""
    if not entries:
        return "UTC"  # no zone would help, and the error to give is that there are no entries
    offsets = {entry.start.utcoffset() for entry in entries if not entry.all_day}
    offset = offsets.pop() if len(offsets) == 1 else None
    if not offset or offset % _HOUR:
        raise DaywiseError(MissingZone())
    return f"Etc/GMT{-offset // _HOUR:+}"  # these names have the sign reversed


def _with_one_spelling_per_room(entries: Sequence[Entry]) -> list[Entry]:
    """Gives "Big Top" and "big top" the commoner spelling, so that there is no walk between them."""
    counts = Counter(entry.room for entry in entries)
    commonest: dict[str, str] = {}
    usual = {name: commonest.setdefault(name.casefold(), name) for name, _ in counts.most_common()}
    return [entry if usual[entry.room] == entry.room else replace(entry, room=usual[entry.room]) for entry in entries]


def _activities(drafts: Sequence[Draft]) -> Iterator[Activity]:
    stated_ids = {draft.entry.id for draft in drafts}
    given_ids: set[str] = set()
    for draft in drafts:
        entry = draft.entry
        activity_id = entry.id
        if not activity_id or activity_id in given_ids:
            activity_id = _new_id(draft, stated_ids, given_ids)
        given_ids.add(activity_id)
        yield Activity(
            id=activity_id,
            title=entry.title,
            showings=tuple(_showings(activity_id, entry, draft.bookings)),
            description=entry.description,
            categories=entry.categories,
            tags=entry.tags,
            people=entry.people,
            block=entry.block,
            link=_web_link(entry.link),
            price=entry.price,
            language=entry.language,
            recorded=entry.recorded,
            filler=draft.filler,
            **draft.fields,
        )


def _showings(activity_id: str, whole: Entry, bookings: Sequence[Booking]) -> Iterator[Showing]:
    """Each has a price and a link of its own only where they differ from those of the `whole` activity."""
    ids: set[str] = set()
    for booking in bookings:
        entry = booking.entry
        window = booking.window
        id = showing_id(activity_id, entry.room, booking.opens, ids)
        ids.add(id)
        yield Showing(
            entry.room,
            booking.opens,
            booking.closes,
            min(booking.stay or window, window),
            entry.uid,
            id,
            state=booking.state,
            seats=entry.seats,
            price=None if entry.price == whole.price else entry.price,
            link="" if entry.link == whole.link else _web_link(entry.link),
            sitting=entry.sitting or booking.sitting,
            end_guessed=booking.end_guessed,
            spot=entry.spot,
        )


def _web_link(link: str) -> str:
    return link if link.lower().startswith(("http://", "https://")) else ""


def _new_id(draft: Draft, stated_ids: set[str], given_ids: set[str]) -> str:
    """Made of what the entry says, not of its position, so that it outlasts changes elsewhere in the file."""
    entry = draft.entry
    words = re.findall(r"\w+", draft.title)[:_ID_WORDS]
    stem = "-".join([entry.id, *words]).strip("-")[:_ID_LENGTH] or "entry"
    candidate = stem
    taken = 0
    while candidate in given_ids or candidate in stated_ids:
        salt = f"{draft.title} {draft.bookings[0].opens} {entry.room}" + str(len(given_ids)) * taken
        candidate = f"{stem}-{blake2s(salt.encode(errors='replace'), digest_size=3).hexdigest()}"
        taken += 1
    return candidate
