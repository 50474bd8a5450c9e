"""Who can get in: what titles, tags and descriptions say of tickets and ages."""

import re
from collections.abc import Iterable
from functools import lru_cache

from daywise.formats.programmes.guessing.drafts import Draft
from daywise.formats.programmes.guessing.words import word_set
from daywise.formats.values.admission import NEEDS_BOOKING, STATE_PHRASES, parse_state
from daywise.programme import State

_ANY_STATE = "|".join(STATE_PHRASES.values())
# A quick test before the slow patterns that follow.
_STATE_WORDS = word_set(
    "full booked sold soldout waitlist ausgebucht ausverkauft complet completo agotado invite invitation only required"
    " needed requires erforderlich ticketed cancelled canceled abgesagt entfallt annule annulee peruutettu"
)
# In a title, a state stands apart or is in capitals. "How we sold out" and "Sold Out: a history of tickets" are talks.
_STATE_REMARK = re.compile(
    rf"(?:[(\[*]|\s[-–—|]\s?|:\s)\s?(?:now |session |workshop |class |event )?"
    rf"(?P<state>{_ANY_STATE})!*\s?(?:[)\]*/,;]|$)"
)
_STATE_AT_AN_END = re.compile(
    rf"^\W*(?!full[ -]\w)(?:{_ANY_STATE})\b(?P<dash>(?=\s[-–]))?|(?<=\s)(?<!\bno )(?<!\bnot )(?:{_ANY_STATE})\W*$"
)
_HAS_OTHER_MEANINGS = re.compile(r"(?!\[)\W*(?:full|complet)\W*")  # as in "Backups (full)"
_ONLY_EVER_A_STATE = re.compile(r"fully booked|ausgebucht|invit\w+[- ]only")
_ASKS_TO_BOOK = re.compile(
    rf"(?P<denial>\b(?:no|not|without|keine?|ohne)\b[\w -]{{0,20}})?\b(?:{NEEDS_BOOKING})(?! ?\?)"
)
_DEMANDS = ("required", "erforderlich")  # that slow pattern sees only the text around one of these
_CONTEXT = 50  # characters
_STATE_LABEL = re.compile(rf"(?:^|; )(?!full\b)({_ANY_STATE})(?:$|;)")

_AGE_WORDS = word_set("age ages aged yrs years under yo olds jahre jahren ans")
_AGES = re.compile(
    r"\bage[sd]?:? ?(?P<least>\d\d?) ?(?:(?:[-–]|to) ?(?P<most>\d\d?)\b|\+|(?:and|&) (?:up|over|older))"
    r"|\bage[sd]?:? ?(?P<only_most>\d\d?) (?:and|&) (?:under|younger)"
    r"|\b(?P<from>\d\d?) ?(?:[-–]|to|bis) ?(?P<to>1?\d) ?(?:yrs|yo\b|year[- ]olds|(?:years|jahren?|ans)\))"
    r"|(?:for |\()under[- ](?P<below>1?\d)s\b"
    r"|(?:[(\[]|\bab )(?P<over>1?\d|21)(?:\+[)\]]| jahren\b)"
)
_ADULTS_ONLY = re.compile(r"(?:^|; )(?:adults? ?only|only ?adults|18\+)(?:$|;)")
ADULT = 18


def settle_states(drafts: Iterable[Draft]) -> None:
    """A file's own word on a showing goes first, unless it only asks for a booking and the title says more."""
    for draft in drafts:
        guessed = _state_in_title(draft) or _state_in_details(draft)
        for booking in draft.bookings:
            stated = booking.entry.state
            says_more = stated is None or (stated is State.NEEDS_BOOKING and guessed)
            booking.state = (guessed if says_more else stated) or State.OPEN


def without_state(draft: Draft) -> str:
    """The folded title, less what it says of tickets."""
    remark = _remark(draft)
    return draft.title.replace(remark[0], " ") if remark else draft.title


def _remark(draft: Draft) -> re.Match[str] | None:
    if _STATE_WORDS.isdisjoint(draft.words):
        return None
    remark = _STATE_REMARK.search(draft.title) or _STATE_AT_AN_END.search(draft.title)
    if not remark:
        return None
    title = draft.entry.title
    if remark[0].upper() in title and not title.isupper():
        return remark
    if _HAS_OTHER_MEANINGS.fullmatch(remark[0]):
        return None
    stands_apart = remark.re is _STATE_REMARK or remark["dash"] is not None
    return remark if stands_apart or _ONLY_EVER_A_STATE.search(remark[0]) else None


def _state_in_title(draft: Draft) -> State | None:
    remark = _remark(draft)
    return parse_state(remark.groupdict().get("state") or remark[0]) if remark else None


def _state_in_details(draft: Draft) -> State | None:
    """Prose can only ask for a booking: "they sold out halls across the country" says nothing of this show."""
    entry = draft.entry
    if state := _state_of_labels(draft.labels):
        return state
    for demand in _DEMANDS:
        found = entry.description.find(demand)
        if found >= 0:
            around = entry.description[max(0, found - _CONTEXT) : found + _CONTEXT]
            if (asked := _ASKS_TO_BOOK.search(around.lower())) and not asked["denial"]:
                return State.NEEDS_BOOKING
    return None


@lru_cache(maxsize=1024)  # many entries share their labels
def _state_of_labels(labels: str) -> State | None:
    label = _STATE_LABEL.search(labels)
    return parse_state(label[1]) if label else None


def guess_ages(drafts: Iterable[Draft]) -> None:
    for draft in drafts:
        may_say = "+" in draft.title or not _AGE_WORDS.isdisjoint(draft.words)
        if may_say and (ages := _AGES.search(draft.title)):
            least = ages["least"] or ages["from"] or ages["over"]
            most = ages["most"] or ages["only_most"] or ages["to"] or (ages["below"] and int(ages["below"]) - 1)
            if least:  # a title is more exact than the few bands that a column offers
                draft.fields["min_age"] = max(int(least), draft.fields.get("min_age", 0))
            if most and int(most) >= draft.fields.get("min_age", 0):
                draft.fields.setdefault("max_age", int(most))
        elif draft.entry.tags and _ADULTS_ONLY.search(draft.labels):
            draft.fields.setdefault("min_age", ADULT)
