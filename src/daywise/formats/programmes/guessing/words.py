"""The words of titles, as the guesses look at them. Titles are folded first."""

import re
from functools import lru_cache

from daywise.programme import fold

_WORD = re.compile(r"[^\W\d_]+")
_NOT_ALPHANUMERIC = re.compile(r"[^\w+]+")  # but C++ is not C


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


def any_word(patterns: str) -> re.Pattern[str]:
    """Finds any of these as a whole word. An underscore stands for a space inside one."""
    choices = "|".join(pattern.replace("_", " ") for pattern in patterns.split())
    return re.compile(rf"\b(?:{choices})\b")


def title_words(title: str) -> set[str]:
    return set(_WORD.findall(title.replace("check-in", "checkin").replace("check in", "checkin")))


GENERIC = word_set(
    "lightning talk talks welcome opening closing keynote keynotes plenary panel session sessions workshop q a qa"
    " intro introduction remarks ceremony wrap up wrapup discussion open space mic poster posters demo demos bof"
    " unconference meetup reading readings autographing signing kaffeeklatsch table break coffee tea pause tba tbd"
    " tbc special secret guest guests dj djs set and the to of day morning afternoon evening address announcements"
    " round roundtable networking social party sponsor sponsored invited short papers paper oral breakout outro"
    " words notes questions answers registration live act"
)


def is_generic(title: str) -> bool:
    """Whether two entries could have this title and be different things."""
    return title_words(title) <= GENERIC


def set_off(pattern: str) -> re.Pattern[str]:
    """Finds a remark that stands apart from the rest of a title: in brackets, or after a dash, a colon or a bar."""
    return re.compile(rf"(?:^|[(\[]|\s[-–—|/]|[:,])\s?(?:{pattern})!*\s?(?:[)\]]|$|(?=\s[-–—|]|:))")


def squeezed(title: str) -> str:
    """The same for titles that differ only in spaces and punctuation."""
    return _NOT_ALPHANUMERIC.sub("", title)


@lru_cache(maxsize=1024)  # a programme has few categories
def folded_names(names: tuple[str, ...]) -> str:
    return fold("; ".join(names))
