"""Yes or no, prices, ages and floors."""

import re
from unicodedata import normalize

from daywise.programme import DaywiseError, fold

_AMOUNT = re.compile(r"([1-9]\d{0,2}(?:[,.]\d{3}){1,2}(?!\d)|\d{1,9})(?:[.,](\d+))?(p\b)?")


def parse_bool(value: object) -> bool | None:
    text = str(value).strip().lower()
    if text in ("true", "yes", "y", "1", "x", "public", "wahr", "vrai"):
        return True
    return False if text in ("false", "no", "n", "0", "falsch", "faux") else None


def parse_price(text: str) -> float | None:
    """The first amount in "£5", "12,50 €", "$1,200" or "free"."""
    text = normalize("NFKC", text[:200])
    if re.fullmatch(r"\d\.?\d*[eE][-+]?0?\d", text):
        return float(text)
    if not text.startswith("#") and (amount := _AMOUNT.search(text)):  # "#DIV/0!" is a spreadsheet's error
        return float(f"{re.sub('[,.]', '', amount[1])}.{amount[2] or 0}") / (100 if amount[3] else 1)
    return 0.0 if "free" in text.lower() else None


def parse_age(text: str) -> int | None:
    """The least age in "18", "Teen (13+)" or "8-12"; none in "12 and under"."""
    age = re.search(r"(?<!\d)\d\d?(?!\d)", text)
    return int(age[0]) if age and not re.search(r"under(?! \d+s? )|up to|<", text.lower()) else None


def parse_floor(text: str) -> int:
    if fold(text) in ("g", "gf", "eg", "ground", "ground floor"):
        return 0
    if floor := re.fullmatch(
        r"(?:(?:floor|level|deck) ?)?([-+b]?\d{1,3})(?:[.,]0+|st|nd|rd|th)?(?: floor)?", fold(text).replace("−", "-")
    ):
        return int(floor[1].replace("b", "-"))
    raise DaywiseError(f"the floor {text[:40]!r} is not a whole number")
