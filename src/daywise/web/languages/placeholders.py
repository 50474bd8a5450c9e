"""A translator sees a bare `{start}`. The English template and the locale decide how its value is written."""

from collections.abc import Callable
from datetime import date, datetime, time
from functools import cache
from numbers import Real
from string import Formatter

from babel import Locale
from babel.dates import format_date, format_skeleton, format_time
from babel.lists import format_list
from babel.numbers import format_decimal

from daywise.programme.messages import LINES, QUOTED, SENTENCE, Message, sentence
from daywise.web.messages import Quoted

SKELETONS = {"%a %H:%M": "EHm", "%a %d %b": "MMMEd"}
"""CLDR's names for the same choice of fields, which each locale orders and punctuates in its own way."""


@cache
def source_text(template: str) -> str:
    """The template as the catalogues have it."""
    pieces = []
    for literal, name, _, conversion in Formatter().parse(template):
        pieces.append(literal)
        if name:
            pieces.append(f"“{{{name}}}”" if conversion == "r" else f"{{{name}}}")
    return "".join(pieces)


@cache
def specifications(template: str) -> dict[str, str]:
    """What follows the colon of each placeholder, by its name."""
    return {name: specification or "" for _, name, specification, _ in Formatter().parse(template) if name}


def formatted(value: object, specification: str, locale: Locale, say: Callable[[Message], str]) -> str:
    """As `format`, in the locale's own way."""
    if isinstance(value, Message):
        return sentence(say(value)) if specification == SENTENCE else say(value)
    if isinstance(value, tuple):
        items = [formatted(item, specification, locale, say) for item in value]
        if specification == LINES:
            return "\n  ".join(["", *items])
        return format_list(list(dict.fromkeys(items)), locale=locale)
    if isinstance(value, date | time):
        return _moment(value, specification, locale)
    if isinstance(value, Real):
        return format_decimal(float(value), locale=locale, group_separator="," in specification)
    return say(Quoted(str(value))) if specification == QUOTED else str(value)


def _moment(value: date | time, specification: str, locale: Locale) -> str:
    if isinstance(value, time) or (isinstance(value, datetime) and specification == "%H:%M"):
        return format_time(time(value.hour, value.minute), "short", locale=locale)
    if specification == "%A":
        return format_date(value, "EEEE", locale)
    if specification in SKELETONS:
        return format_skeleton(SKELETONS[specification], value, locale=locale)
    day = format_date(value, "medium", locale)
    return f"{day} {_moment(value, '%H:%M', locale)}" if isinstance(value, datetime) else day
