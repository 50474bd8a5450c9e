"""Reads who can get in, as people write it: states, seats, upper ages and meals."""

import re

from daywise.programme import MEALS, State, fold

_TO_BOOK = r"(?:pre-?)?(?:sign[- ]?ups?|registration|rsvp|booking|reservations?|tickets?)"
NEEDS_BOOKING = (
    rf"(?:advance |separate )?{_TO_BOOK} (?:is |are )?(?:required|needed)|(?:booking|reservations?) only"
    rf"|(?:requires|needs)[- ](?:an? )?{_TO_BOOK}|anmeldung erforderlich|ticketed"
)
STATE_PHRASES = {
    State.CANCELLED: r"cancell?ed|abgesagt|entfallt|annulee?|peruutettu",
    State.SOLD_OUT: r"sold[- ]?out|fully booked|booked out|full|wait ?list(?: only)?|ausgebucht|ausverkauft|complet",
    State.BY_INVITATION: r"by[- ]invitation(?: only)?|invit(?:e|ation)[- ]only|(?:vi[pg]|staff|press)[- ]only",
    State.NEEDS_BOOKING: NEEDS_BOOKING,
}
"""Patterns for folded text, the strictest state first."""

# A cell may say more than a title can, as in "Yes, they can register" and "No tickets required".
_IN_A_CELL = {
    State.OPEN: r"^(?:open|available)$|(?:\bno|not requires?) (?:tickets?|booking|registration)|not required",
    **STATE_PHRASES,
    State.NEEDS_BOOKING: rf"{NEEDS_BOOKING}|^(?:yes|required)",
}
_STATES = {state: re.compile(rf"\b(?:{pattern})\b") for state, pattern in _IN_A_CELL.items()}
_FULL_SOMETHING = re.compile(r"\bfull[ -](?=\w)")  # a full day, a full pass
_COUNT = re.compile(r"(?:~|up to |max\.? ?)?(\d{1,3}(?:,\d{3})|\d{1,6})(?:\.0)?(?: ?(?:max|seats|people|places))?")
_UPPER_AGE = re.compile(
    r"(?<!\d)\d\d? ?(?:[-–]|to) ?(?P<range>\d\d?)(?![\d+])|(?P<most>\d\d?) (?:and|&|or) (?:under|younger)"
    r"|up to (?P<up_to>\d\d?)\b|^(?:under |< ?)(?P<below>\d\d?)s?(?: only)?$"
)


def parse_state(text: str) -> State | None:
    """From "sold out", "Invite-only" or "booking required"; None for anything that says nothing of getting in."""
    folded = _FULL_SOMETHING.sub("", fold(text[:200]).replace("_", " "))
    return next((state for state, pattern in _STATES.items() if pattern.search(folded)), None)


def parse_count(text: str) -> int | None:
    """From "30" or "up to 30", but not from a sentence with a number in it."""
    count = _COUNT.fullmatch(fold(text[:40]))
    return int(count[1].replace(",", "")) if count else None


def parse_max_age(text: str) -> int | None:
    """The greatest age in "8-12", "12 and under" or "under 5s"; none in "13+" or "under 12s with an adult"."""
    age = _UPPER_AGE.search(fold(text[:200]))
    if not age:
        return None
    return int(age["below"]) - 1 if age["below"] else int(age["range"] or age["most"] or age["up_to"])


def parse_meal(text: str) -> str | None:
    return meal if (meal := fold(text[:40])) in MEALS else None
