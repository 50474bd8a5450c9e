"""Reads yes or no, states, prices, ages and floors as people write them."""

import re
from unicodedata import normalize

from daywise.formats.messages.entries import NotFloor
from daywise.programme import DaywiseError, fold

_YES = {"true", "yes", "y", "1", "x", "public", "wahr", "vrai"}
_NO = {"false", "no", "n", "0", "falsch", "faux"}
_AMOUNT = re.compile(
    r"(?P<whole>[1-9]\d{0,2}(?:[,.]\d{3}){1,2}(?!\d)|\d{1,9})(?:[.,](?P<decimals>\d+))?(?P<pence>p\b)?"
)
_FREE = re.compile(r"\b(?:free|frei|kostenlos|gratis|gratuite?|gratuito)\b", re.IGNORECASE)
_FREE_FOR_SOME = re.compile(r"\w+ (?:for|für|pour|para)\b.*[$€£]", re.IGNORECASE)
_AGE_LIMIT = re.compile(
    r"(?<![$€£\d.,])\d\d?\+|\b(?:ages?|under|over|ab) \d\d?(?:-\d\d?)?(?![\d.,]* ?[$€£\d])", re.IGNORECASE
)
_SCIENTIFIC = re.compile(r"\d\.?\d*[eE][-+]?0?\d")
_AGE = re.compile(r"(?<!\d)\d\d?(?!\d)")
_UPPER_LIMIT = re.compile(r"under(?! \d+s? )|up to|<")  # but not "under 12s with an adult"
_OFF = re.compile(
    r"^\W*(?:(?:talk|session|event) )?(?:cancel|reject|withdr|declin|delet|remov|postpon|draft|pending|submitted"
    r"|proposed|nominated|unpublished|hidden|inactive|not[ _]accepted|(?:in|under)[ _]review|abgesagt|abgelehnt"
    r"|zuruckgezogen|entfallt|entwurf|storniert|ann?ull?[ae]|refuse|rejete|retir|brouillon|rechazad|rifiutat"
    r"|geannuleerd|afgelast|odwo|peruttu|installd|aflyst|avlyst|zrusen)"
)
_GROUND_FLOOR = {"g", "gf", "eg", "ground", "ground floor"}
_FLOOR = re.compile(r"(?:(?:floor|level|deck) ?)?([-+b]?\d{1,3})(?:[.,]0+|st|nd|rd|th)?(?: floor)?")


def parse_bool(value: object) -> bool | None:
    """None for anything that is neither a yes nor a no."""
    text = str(value).strip().lower()
    if text in _YES:
        return True
    return False if text in _NO else None


def is_off(state: str) -> bool:
    """Whether a session in this state does not take place, or has not been accepted."""
    return _OFF.search(fold(state[:200])) is not None


def parse_price(text: str) -> float | None:
    """The first amount in "£5", "12,50 €", "$1,200" or "free". An age, as in "Free (18+)", is none."""
    text = normalize("NFKC", text[:200])
    if _SCIENTIFIC.fullmatch(text):
        return float(text)
    if _FREE.match(text) and not _FREE_FOR_SOME.match(text):
        return 0.0
    amount = _AMOUNT.search(_AGE_LIMIT.sub("", text))
    if amount and not text.startswith("#"):  # "#DIV/0!" is a spreadsheet's error
        whole = re.sub("[,.]", "", amount["whole"])
        value = float(f"{whole}.{amount['decimals'] or 0}")
        return value / 100 if amount["pence"] else value
    return 0.0 if _FREE.search(text) else None


def parse_age(text: str) -> int | None:
    """The least age in "18", "Teen (13+)" or "8-12"; none in "12 and under"."""
    age = _AGE.search(text)
    return int(age[0]) if age and not _UPPER_LIMIT.search(text.lower()) else None


def parse_floor(text: str) -> int:
    """From "2", "2nd floor", "Deck 2", "ground" or "B1", which is -1."""
    folded = fold(text).replace("−", "-")
    if folded in _GROUND_FLOOR:
        return 0
    if floor := _FLOOR.fullmatch(folded):
        return int(floor[1].replace("b", "-"))
    raise DaywiseError(NotFloor(text[:40]))
