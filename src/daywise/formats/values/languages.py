"""The words for months, weekdays, "day" and "hour" in the main European languages, from the Unicode CLDR.

All are folded, and without the dot of an abbreviation.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from daywise.programme import fold

if TYPE_CHECKING:
    from babel import Locale

# Where two languages spell different things alike, the earlier one wins.
LANGUAGES = ("en", "de", "fr", "es", "it", "pt", "nl", "sv", "da", "nb", "fi", "pl", "cs", "ca", "ro", "hu", "ru", "el")
MIN_PREFIX = 3  # letters of a name that is cut short, as in "Sept" or "Thurs"
WORD = re.compile(r"[^\W\d_]+")
# Two-letter weekdays clash between languages: "So" is Sunday in German and Saturday in Czech.
_TWO_LETTER_LANGUAGES = ("de", "nl", "fi")


@cache
def months() -> dict[str, int]:
    """The number of the month that each name or abbreviation means."""
    return _with_prefixes(dict(reversed(list(_names("months", "wide", "abbreviated")))))


@cache
def weekdays() -> dict[str, int]:
    """The same for weekdays; 0 is Monday."""
    return _with_prefixes(dict(reversed(list(_names("days", "wide", "abbreviated")))))


@cache
def whole_names(kind: str) -> frozenset[str]:
    """The names of "months" or "days" that are not cut short."""
    return frozenset(name for name, _ in _names(kind, "wide"))


@cache
def unit_words(unit: str) -> frozenset[str]:
    """The words for one "day" or "hour", and for several."""
    from babel.units import format_unit

    amounts = (format_unit(count, f"duration-{unit}", locale=locale) for locale in _locales() for count in (1, 2))
    return frozenset(word for amount in amounts for word in WORD.findall(fold(amount)))


@cache
def _locales() -> list["Locale"]:
    from babel import Locale

    return [Locale(language) for language in LANGUAGES]


def _names(kind: str, *widths: str) -> Iterator[tuple[str, int]]:
    for locale in _locales():
        shortest = 2 if locale.language in _TWO_LETTER_LANGUAGES else MIN_PREFIX
        for context in ("format", "stand-alone"):
            for width in widths:
                for number, name in getattr(locale, kind)[context][width].items():
                    # The first long word: Catalan has "de gener", and Portuguese "segunda-feira".
                    words = [word for word in WORD.findall(fold(name)) if len(word) >= shortest]
                    if words:
                        yield words[0], number


def _with_prefixes(names: dict[str, int]) -> dict[str, int]:
    """Adds the beginnings that only one meaning has."""
    meanings: dict[str, set[int]] = {}
    for name, number in names.items():
        for length in range(MIN_PREFIX, len(name)):
            meanings.setdefault(name[:length], set()).add(number)
    return {prefix: min(numbers) for prefix, numbers in meanings.items() if len(numbers) == 1} | names
