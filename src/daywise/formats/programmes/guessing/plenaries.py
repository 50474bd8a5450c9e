"""What is meant for everybody: keynotes, and the event's opening and closing."""

import re
from collections.abc import Sequence

from daywise.formats.programmes.guessing.drafts import Booking, Draft
from daywise.formats.programmes.guessing.words import title_words, word_set
from daywise.programme import fold

_KEYNOTE_WORDS = word_set("keynote keynotes plenary pleniere plenaria")
_KEYNOTE = r"(?:keynotes?|plenary|pleniere|plenaria)(?: (?:session|talk|address|speech|lecture|panel))?"
_KEYNOTE_KIND = re.compile(rf"(?:^|; |> )(?:(?:opening|closing|invited) )?{_KEYNOTE}(?:$|;| >)")
_KEYNOTE_TITLE = re.compile(
    r"\W*(?:keynote|plenary (?:session|talk|lecture))\b|"
    rf"\W*(?:\w+ (?:& |and )?){{0,2}}{_KEYNOTE}(?: #?\d)? ?(?:$|[-–—:\])]|by |with )|.*\W[-–(\[] ?(?:\w+ )?keynote\W*$"
)
_CLOSING_WORDS = word_set("closing cloture")
_CEREMONY_WORDS = _CLOSING_WORDS | word_set("opening welcome eroffnung ouverture")
_CEREMONY_COMPANIONS = word_set("ceremony ceremonies session remarks address to the and of conference summit en de fr")
# An opening of one stage or track is told from the event's by how much else goes on meanwhile.
MAX_RIVAL_SHARE = 0.25  # of the rooms that are in use on its day
MAX_PLENARY_SHARE = 0.25  # of a programme; where more is called plenary, the word names a room or a track
MIN_FOR_SHARE = 20  # a smaller programme is taken to have this many activities
MAX_KEYNOTES_A_DAY = 4  # with more, the category may be a track like any other
MAX_DOUBTFUL = 50  # with more, every track has its own opening


def guess_plenaries(drafts: Sequence[Draft], event: str) -> None:
    allowed = _CEREMONY_WORDS | _CEREMONY_COMPANIONS | title_words(fold(event))
    found = [
        draft for draft in drafts if not _KEYNOTE_WORDS.isdisjoint(draft.words) and _KEYNOTE_TITLE.match(draft.title)
    ]
    doubtful = [draft for draft in drafts if _is_ceremony(draft, allowed)]
    labelled = [draft for draft in drafts if _is_labelled_keynote(draft)]
    days = {draft.bookings[0].opens.date() for draft in labelled}
    if len(labelled) <= MAX_KEYNOTES_A_DAY * len(days):
        found += labelled
    else:
        doubtful += labelled
    if len(doubtful) <= MAX_DOUBTFUL:
        found += _on_the_main_stage([draft for draft in doubtful if _has_few_rivals(draft.bookings[0], drafts)])
    if len(set(found)) <= MAX_PLENARY_SHARE * max(len(drafts), MIN_FOR_SHARE):
        for draft in found:
            draft.fields.setdefault("plenary", True)


def _is_labelled_keynote(draft: Draft) -> bool:
    labels = draft.labels
    return ("keynote" in labels or "plen" in labels) and _KEYNOTE_KIND.search(labels) is not None


def _is_ceremony(draft: Draft, allowed: frozenset[str]) -> bool:
    return not _CEREMONY_WORDS.isdisjoint(draft.words) and draft.words <= allowed and len(draft.bookings) == 1


def _on_the_main_stage(ceremonies: list[Draft]) -> list[Draft]:
    """Where one room has both an opening and a closing, the closings of other rooms are their own."""
    closings = {draft for draft in ceremonies if not _CLOSING_WORDS.isdisjoint(draft.words)}
    closing_rooms = {draft.entry.room for draft in closings}
    main_rooms = {draft.entry.room for draft in ceremonies if draft not in closings} & closing_rooms
    return [draft for draft in ceremonies if not main_rooms or draft.entry.room in main_rooms or draft not in closings]


def _has_few_rivals(own: Booking, drafts: Sequence[Draft]) -> bool:
    day = own.opens.date()
    today = [booking for draft in drafts for booking in draft.bookings if booking.opens.date() == day]
    rivals = {other.entry.room for other in today if other.stay is None and other.overlaps(own.opens, own.closes)}
    return len(rivals) - 1 <= MAX_RIVAL_SHARE * len({other.entry.room for other in today})
