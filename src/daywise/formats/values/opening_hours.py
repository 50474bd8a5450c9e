"""Reads weekly opening hours, as OpenStreetMap or a guidebook writes them: "Mo-Fr 09:30-17:00; Sa 10-14; Su off"."""

import re
from dataclasses import dataclass
from datetime import date, timedelta

from daywise.formats.messages.entries import NotOpeningHours
from daywise.formats.values.times import DAY
from daywise.programme import DaywiseError, fold

MAX_LENGTH = 500
_WEEKDAYS = ("mo", "tu", "we", "th", "fr", "sa", "su")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_SYNONYMS = {
    r"24/7|24 ?h(?:ours|rs)?\b|always(?: open)?": "0:00-24:00",
    r"daily|every ?day": "mo-su",
    r"weekdays": "mo-fr",
    r"weekends?": "sa-su",
    r"\bnoon": "12:00",
    r"midnight": "24:00",
    r" ?(?:[-–—]|\bto\b) ?": "-",
    r"\([^()]*\)|\"[^\"]*\"": "",
}
_WEEKDAY = r"(?:mon?|tu(?:es?)?|we(?:d(?:nes)?)?|th(?:u(?:rs?)?)?|fri?|sa(?:t(?:ur)?)?|sun?)(?:days?)?\b"
_MONTH = rf"(?:{'|'.join(_MONTHS)})[a-z]{{0,6}}\b"
_TIME = r"\d\d?(?:[:.]\d\d)?(?: ?[ap]m)?"
_TOKEN = re.compile(
    rf"(?P<weekdays>{_WEEKDAY}(?:-{_WEEKDAY})?)|(?P<months>{_MONTH}(?:-{_MONTH})?)|(?P<span>{_TIME}-{_TIME})"
    r"|(?P<off>off\b|closed\b)|(?P<holidays>[ps]h\b)|(?P<end>;)|(?:open|and|on|from)\b|[\s,:.&]|(?P<unknown>.)"
)
_WEEKLY = re.compile(rf"\b(?:{_WEEKDAY} ?[-–] ?{_WEEKDAY}|daily)\W+{_TIME} ?[-–]|^24/7$")
_HALF_A_DAY = timedelta(hours=12)
Span = tuple[timedelta, timedelta]  # since the day's midnight


@dataclass
class _Rule:
    """With no days or no months named, it holds for all."""

    weekdays: set[int]
    months: set[int]
    spans: list[Span]
    off: bool = False
    holidays: bool = False

    def holds_on(self, day: date) -> bool:
        if self.holidays and not self.weekdays:  # which days those are is not known here
            return False
        on_weekday = not self.weekdays or day.weekday() in self.weekdays
        return on_weekday and (not self.months or day.month - 1 in self.months)


class OpeningHours:
    """Rules, of which the last that holds on a day counts."""

    def __init__(self, text: str) -> None:
        plain = fold(text[:MAX_LENGTH].replace("\n", ";"))
        for pattern, meaning in _SYNONYMS.items():
            plain = re.sub(pattern, meaning, plain)
        try:
            self._rules = _rules(plain)
        except ValueError:
            raise DaywiseError(NotOpeningHours(text[:60])) from None

    def on(self, day: date) -> list[Span]:
        return next((rule.spans for rule in reversed(self._rules) if rule.holds_on(day)), [])


def is_weekly(text: str) -> bool:
    """Whether the text gives hours for a run of days, as the time of a session does not."""
    return _WEEKLY.search(text[:MAX_LENGTH].lower()) is not None


def _rules(text: str) -> list[_Rule]:
    rules = [_Rule(set(), set(), [])]
    days_follow = False  # as in "closed Mondays" and "10-17 Tue-Sun"
    for token in _TOKEN.finditer(text):
        kind = token.lastgroup
        rule = rules[-1]
        has_hours = bool(rule.spans or rule.off)
        names_days = kind in ("weekdays", "months", "holidays")
        starts_days = names_days and has_hours and not days_follow
        starts_hours = (kind == "off" and has_hours) or (kind == "span" and days_follow and bool(rule.weekdays))
        if kind == "end" or starts_days or starts_hours:
            rule = _Rule(set(), set(), [])
            rules.append(rule)
            days_follow = False
        match kind:
            case "weekdays":
                rule.weekdays |= _cycle(token[0], _WEEKDAYS)
            case "months":
                rule.months |= _cycle(token[0], _MONTHS)
            case "holidays":
                rule.holidays = True
            case "span" | "off":
                days_follow = not (rule.weekdays or rule.months or rule.holidays)
                rule.off = kind == "off"
                rule.spans += [] if rule.off else [_span(token[0])]
            case "unknown":
                raise ValueError(token[0])
    rules = [rule for rule in rules if rule.spans or rule.off or rule.weekdays or rule.months]
    if not rules or not all(rule.spans or rule.off for rule in rules):
        raise ValueError(text)
    return rules


def _cycle(text: str, names: tuple[str, ...]) -> set[int]:
    """The positions from one name to another, round the end if need be, as in "Fr-Mo" or "Nov-Mar"."""
    positions = [names.index(name[: len(names[0])]) for name in text.split("-")]
    count = (positions[-1] - positions[0]) % len(names) + 1
    return {(positions[0] + step) % len(names) for step in range(count)}


def _span(text: str) -> Span:
    first, last = text.split("-")
    opens = _time(first)
    closes = _time(last)
    if last.endswith("pm") and not first.endswith("m") and opens + _HALF_A_DAY < closes:  # "1-5pm"
        opens += _HALF_A_DAY
    if closes < opens <= _HALF_A_DAY and re.fullmatch(r"[1-9](?:[:.]\d\d)?", last):  # "9-5"
        closes += _HALF_A_DAY
    return opens, closes if closes > opens else closes + DAY


def _time(text: str) -> timedelta:
    hour, minute, *_ = map(int, [*re.findall(r"\d+", text), "0"])
    if hour > 48 or minute > 59:  # OpenStreetMap writes 02:00 of the next morning as 26:00
        raise ValueError(text)
    if text.endswith("m"):
        hour = hour % 12 + (12 if text.endswith("pm") else 0)
    return timedelta(hours=hour, minutes=minute)
