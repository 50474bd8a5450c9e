"""What it means when entries are in one room at once: a sitting, a row of stalls, or a slip of the pen."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import datetime, time, timedelta
from itertools import pairwise
from typing import NamedTuple

from daywise.formats.programmes.guessing.drafts import Booking, Draft, grouped
from daywise.formats.programmes.guessing.stays import sounds_like_drop_in
from daywise.formats.programmes.guessing.words import any_word
from daywise.programme import State
from daywise.programme.clock import USUAL_DAY_CHANGE

HALF_A_DAY = timedelta(hours=12)
MAX_SLIPPED = timedelta(hours=2, minutes=30)  # the true length of an entry that a slip made twelve hours longer
MIN_SWALLOWED = 2  # other entries of its room
MAX_SLIPS = 100  # that are looked into, since each takes a pass over its room
NEIGHBOURLY = timedelta(hours=1)

STALL_STAY = timedelta(minutes=10)  # at one poster or signing table
MIN_STALL_HOURS = 3 * STALL_STAY
_STALL_KIND = re.compile(r"\b(?:posters?|signings?|autograph(?:s|ing)?)\b")
_STALL_TAG = re.compile(r"(?:^|; )poster\b")  # a tag is more often a subject, as "code signing" is
_STALL_TITLE = re.compile(r"\W*(?:poster|signing|autograph(?:s|ing)?)\b ?[-–:#\d\])]|.*[(\[]poster[)\]]")

MAX_SITTING = timedelta(hours=3)
MAX_TABLE = 20  # seats
_SIDE_BY_SIDE = any_word(
    r"\w*games? gaming \w*rpg larp tournaments? \w*workshops? tables? tabletop exams? class(?:es)? crafts? demos?"
    " meet-?_?ups? office_hours happy_hour kaffeeklatsch bofs? round_?tables? self_organi[sz]ed"
    r" bar foyer lobby lounge atrium field area \w*space assembly dining pool"
    " tours? walks? yoga other various elsewhere off-?site tb[acd]"
)


class _Use(NamedTuple):
    draft: Draft
    booking: Booking


def mend_slips(drafts: Sequence[Draft]) -> None:
    """A set from 12:00 to 01:15 that runs over others on its stage has one time in the wrong half of the day."""
    suspects = [booking for draft in drafts for booking in draft.bookings if _may_be_a_slip(draft, booking)]
    if not suspects:
        return
    rooms = grouped((booking for draft in drafts for booking in draft.bookings), lambda booking: booking.entry.room)
    for booking in suspects[:MAX_SLIPS]:
        others = [other for other in rooms[booking.entry.room] if other is not booking]
        if sum(other.overlaps(booking.opens, booking.closes) for other in others) >= MIN_SWALLOWED:
            _mend(booking, [other for other in others if other.window < HALF_A_DAY])


def _may_be_a_slip(draft: Draft, booking: Booking) -> bool:
    """Long hours are believed if they keep to the daytime, come again, or belong to something to drop in on."""
    if not HALF_A_DAY < booking.window <= HALF_A_DAY + MAX_SLIPPED:
        return False
    entry = booking.entry
    if not entry.room or entry.length or entry.all_day or entry.drop_in:
        return False
    at_night = booking.opens.time() < USUAL_DAY_CHANGE or time() < booking.closes.time() < booking.opens.time()
    if not at_night or draft.filler or sounds_like_drop_in(draft):
        return False
    return not any(other is not booking and other.window == booking.window for other in draft.bookings)


def _mend(booking: Booking, others: Sequence[Booking]) -> None:
    """Takes the reading that fits best into the room's running order, if one fits."""

    def neighbours(reading: tuple[datetime, datetime]) -> int:
        opens, closes = reading
        if any(other.overlaps(opens, closes) for other in others):
            return 0
        return sum(other.overlaps(opens - NEIGHBOURLY, closes + NEIGHBOURLY) for other in others)

    readings = [(booking.opens, booking.closes - HALF_A_DAY), (booking.opens + HALF_A_DAY, booking.closes)]
    best = max(readings, key=neighbours)
    if neighbours(best):
        booking.opens, booking.closes = best
        booking.end_guessed = True


def shorten_stalls(drafts: Sequence[Draft]) -> None:
    """Posters and signing tables that share their hours are each a short drop-in."""
    stalls = (booking for draft in drafts if _is_stall(draft) for booking in draft.bookings)
    for session in grouped(stalls, lambda booking: (booking.opens, booking.closes)).values():
        for booking in session:
            is_open = not booking.entry.stay and booking.entry.drop_in is not False
            if is_open and len(session) > 1 and booking.window >= MIN_STALL_HOURS:
                booking.stay = STALL_STAY


def _is_stall(draft: Draft) -> bool:
    labels = f"{draft.kinds} {draft.entry.block} {draft.entry.room}".lower()
    text = f"{labels} {draft.labels} {draft.title}"
    if not ("poster" in text or "signing" in text or "autograph" in text):  # quicker than the patterns
        return False
    return bool(_STALL_KIND.search(labels) or _STALL_TAG.search(draft.labels) or _STALL_TITLE.match(draft.title))


def guess_sittings(drafts: Sequence[Draft]) -> None:
    """Talks with one room and time, where the room holds one thing after another and nothing speaks of tables."""
    counts = Counter((booking.entry.room, booking.opens) for draft in drafts for booking in draft.bookings)
    rooms = {room for (room, _), count in counts.items() if room and count > 1}
    uses = (_Use(draft, booking) for draft in drafts for booking in draft.bookings if booking.entry.room in rooms)
    for in_room in grouped(uses, lambda use: use.booking.entry.room).values():
        whole = (use for use in in_room if use.booking.stay is None)
        slots = grouped(whole, lambda use: (use.booking.opens, use.booking.closes))
        shared = [slot for slot in slots.values() if len(slot) > 1]
        if not shared or any(later < ends for (_, ends), (later, _) in pairwise(sorted(slots))):
            continue
        for slot in shared:
            if all(map(_is_talk, slot)) and len({use.draft for use in slot}) == len(slot):
                for _, booking in slot:
                    booking.sitting = f"{booking.entry.room} {booking.opens:%Y-%m-%d %H:%M}"


def _is_talk(use: _Use) -> bool:
    draft, booking = use
    entry = booking.entry
    has_own_tickets = bool(entry.price) or booking.state is not State.OPEN
    has_own_table = bool(entry.spot) or (entry.seats is not None and entry.seats <= MAX_TABLE)
    if has_own_tickets or has_own_table or booking.window > MAX_SITTING:
        return False
    # A talk may be about games or tables, so only the ends of its title count, as in "Workshop: ..." or "... exam".
    label, *rest = re.split(r":| [-–] ", draft.title, maxsplit=1)
    named = label if rest or not entry.people else label.rpartition(" ")[2]
    return not _SIDE_BY_SIDE.search(f"{draft.labels} {entry.room.lower()} {named}")
