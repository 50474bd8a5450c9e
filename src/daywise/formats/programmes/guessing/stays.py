"""How long a visit lasts: from start to end, or a while within the hours of a drop-in."""

import re
from collections.abc import Iterable
from datetime import timedelta

from daywise.formats.programmes.guessing.drafts import Draft
from daywise.formats.programmes.guessing.words import any_word, folded_names
from daywise.formats.programmes.raw import Entry
from daywise.programme import fold

DROP_IN_STAY = timedelta(minutes=30)  # how long a visit to a drop-in is taken to last
# The longer an entry, the less it takes to call it a drop-in.
_MIN_DROP_IN = timedelta(hours=1)  # if it calls itself one
_MIN_TO_BROWSE = timedelta(hours=2)  # if it sounds like one; a shorter signing or fair is attended whole
_MIN_UNNAMED = timedelta(hours=6)  # if nothing says otherwise
_MAX_TO_SIT_THROUGH = timedelta(hours=16)  # nobody stays longer, even at a workshop or a game
_SAYS_DROP_IN = re.compile(r"drop[- ]?in\b(?! replacement)")
# Without its first letter, so that it needs neither a lower-case copy of a long description nor a slower search.
_SAYS_DROP_BY = re.compile(r"rop(?:[- ]?in (?:session|workshop|activity|event|any|at any|when)| by any)")
_TO_BROWSE = any_word(
    "exhibit(?:s|ion|ions|ors?)? expo ausstellung installations? gallery museum art_show posters? signings?"
    " autograph(?:s|ing)? market dealers? library lounge open_(?:hours|house|gaming|play|bar|studio|crafting)"
    " hours quiet_(?:zone|room) booths? stands fair shop store merch desk arcade buffet"
    " (?:food|pizza)_service breakfast lunch dinner dining"
)
_TO_SIT_THROUGH = any_word(
    "workshops? tutorials? courses? class masterclass training seminar hackathon sprints? tournaments?"
    " championships? games? rpg larp miniatures exam tour trip excursion summit symposium consortium marathon"
    " auction"
)


def settle_stays(drafts: Iterable[Draft], literal: bool) -> None:
    """In a `literal` table, only an entry of a whole day can be a drop-in without saying so."""
    for draft in drafts:
        for booking in draft.bookings:
            entry = booking.entry
            if entry.stay:
                booking.stay = entry.stay
            elif (entry.all_day or not literal) and _is_drop_in(entry, booking.window):
                booking.stay = DROP_IN_STAY


def _is_drop_in(entry: Entry, window: timedelta) -> bool:
    """Whether people come when they like, rather than stay from start to end."""
    if entry.drop_in is not None:
        return entry.drop_in
    if window < _MIN_DROP_IN:
        return False
    if _says_drop_in(entry):
        return True
    if window < _MIN_TO_BROWSE:
        return False
    if window > _MAX_TO_SIT_THROUGH or _SAYS_DROP_BY.search(entry.description):
        return True
    if entry.price:
        return False
    title = fold(entry.title)
    categories = folded_names(entry.categories)
    is_long = window >= _MIN_UNNAMED
    for text in (title, categories):
        if _TO_BROWSE.search(text) and (is_long or not _TO_SIT_THROUGH.search(f"{title} {categories}")):
            return True
        if _TO_SIT_THROUGH.search(text):
            return False
    return entry.all_day or is_long


def _says_drop_in(entry: Entry) -> bool:
    text = " ".join((entry.title, *entry.categories, *entry.tags)).lower()
    return "drop" in text and _SAYS_DROP_IN.search(text) is not None


def sounds_like_drop_in(draft: Draft) -> bool:
    """Whether its words say so, however long it is."""
    return _says_drop_in(draft.entry) or _TO_BROWSE.search(f"{draft.title} {draft.kinds}") is not None
