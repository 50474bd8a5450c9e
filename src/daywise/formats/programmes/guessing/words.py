"""The words of titles, as the guesses look at them. Titles are folded first."""

import re

_WORD = re.compile(r"[^\W\d_]+")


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
