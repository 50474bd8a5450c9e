"""Activities of which one is enough: a day's meals, one show for each cohort, one class under several titles."""

import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import timedelta
from itertools import combinations
from typing import NamedTuple

from daywise.formats.programmes.guessing.admission import without_state
from daywise.formats.programmes.guessing.drafts import Draft, grouped
from daywise.formats.programmes.guessing.repeats import OPENING_LENGTH
from daywise.formats.programmes.guessing.words import any_word, is_generic, set_off, squeezed, word_set


class _Meal(NamedTuple):
    words: frozenset[str]
    starts: range  # hours of the day
    stay: timedelta


_MEALS = {
    "breakfast": _Meal(word_set("breakfast fruhstuck desayuno ontbijt"), range(5, 11), timedelta(minutes=30)),
    "lunch": _Meal(
        word_set("lunch luncheon brunch mittagessen dejeuner almuerzo"), range(10, 15), timedelta(minutes=45)
    ),
    "dinner": _Meal(word_set("dinner supper abendessen diner cena"), range(16, 22), timedelta(minutes=75)),
}
_MEAL_WORDS = frozenset().union(*(meal.words for meal in _MEALS.values()))
_AFTER_MEAL = word_set("break buffet service seating served")
_REMARK = re.compile(r"\s*(?:[(\[]|\s[-–—|]\s|:| (?:at|in) ).*")
_OF_FOOD = any_word("dining meals? food catering restaurants? buffet cafeteria canteen mensa")
_OCCASION = any_word("gala banquet conference awards? formal speakers?")  # which is sat through

_COHORT_WORDS = word_set("team group cohort seating sitting gruppe")
_NOUN = "|".join(sorted(_COHORT_WORDS))
_COHORT = set_off(rf"(?P<label>\w+ (?P<last>{_NOUN})|(?P<first>{_NOUN}) \w+)")
MIN_COHORT_SHOWS = 2  # that are put on for several cohorts; one alone is a rerun, which binds nobody for the event

_WEEKDAY = r"(?:mon|tues|wednes|thurs|fri|satur|sun)day"
_RUN_WORDS = word_set("run showing screening durchlauf vorstellung pelautus")
_RUN = "|".join(sorted(_RUN_WORDS))
_ORDINAL = r"(?:\d\d?(?:\.|st|nd|rd|th)|second|third)"
_NUMBERED_RUN = re.compile(rf"\b(?:{_ORDINAL} ?(?:{_RUN})\b|(?:{_RUN}) #?\d\d?\b)")
_RERUN = re.compile(
    rf"{_NUMBERED_RUN.pattern}|\b(?:(?:day|tag|session|slot|round|heat) #?\d\d?|{_ORDINAL} (?:session|game)\b"
    rf"|(?<=[(\[])\d/\d(?=[)\]])|\d/\d$|(?:repeat(?:ed)?|re-?run|encore|wiederholung|{_WEEKDAY})(?=[)\]]|$))"
)
_RERUN_WORDS = _RUN_WORDS | word_set("repeat repeated rerun encore wiederholung session game round heat")
_SEQUEL = re.compile(r" [ivx]+$")
MIN_TELLING_DESCRIPTION = 80  # characters; a shorter one may be shared by different things
MAX_COMPARED = 20  # activities with one description; more are a host's boilerplate


def guess_meals(drafts: Sequence[Draft]) -> None:
    """A title that comes down to a meal's name, at that meal's hour, with a sign that it is no band or game."""
    for draft in drafts:
        if _MEAL_WORDS.isdisjoint(draft.words):
            continue
        words = [word for word in _REMARK.sub("", draft.title).split() if word not in _AFTER_MEAL]
        for name, meal in _MEALS.items():
            is_named = bool(words) and words[-1] in meal.words
            if is_named and all(booking.opens.hour in meal.starts for booking in draft.bookings) and _is_served(draft):
                draft.fields.setdefault("meal", name)


def _is_served(draft: Draft) -> bool:
    entry = draft.entry
    if draft.filler or _OF_FOOD.search(f"{draft.kinds} {entry.room.lower()}") or "cohort" in draft.fields:
        return True
    is_daily = len({booking.opens.date() for booking in draft.bookings}) > 1
    return is_daily and not (entry.people or entry.price or entry.seats)


def shorten_meals(drafts: Iterable[Draft]) -> None:
    """A meal takes its usual time within the hours of service."""
    for draft in drafts:
        if meal := _MEALS.get(draft.fields.get("meal", "")):
            stay = None if _OCCASION.search(draft.title) else meal.stay
            for booking in draft.bookings:
                if not booking.entry.stay and booking.entry.drop_in is not False:
                    booking.stay = stay


def guess_cohorts(drafts: Sequence[Draft]) -> None:
    """Labels such as "(Group A)", where the same things are put on under several of them."""
    labelled = [
        (draft, label)
        for draft in drafts
        if not _COHORT_WORDS.isdisjoint(draft.words) and (label := _COHORT.search(draft.title))
    ]
    labels: set[str] = set()
    most_shows = MIN_COHORT_SHOWS - 1
    for family in grouped(labelled, lambda pair: pair[1]["last"] or pair[1]["first"]).values():
        shows = grouped((label for _, label in family), lambda label: squeezed(label.string.replace(label[0], "")))
        shared = [names for show in shows.values() if len(names := {label["label"] for label in show}) > 1]
        if len(shared) > most_shows:
            most_shows = len(shared)
            labels = set().union(*shared)
    for draft, label in labelled:
        if label["label"] in labels:
            draft.fields.setdefault("cohort", label["label"].title())


def guess_reruns(drafts: Sequence[Draft]) -> None:
    """Repeats whose titles differ. They stay activities of their own, so that each keeps its title and its id."""
    single = [draft for draft in drafts if "meal" not in draft.fields and "series" not in draft.fields]
    sets = {draft: [draft] for draft in single}
    for one, other in (*_same_but_for_remarks(single), *_same_but_for_a_few_words(single)):
        if sets[one] is not sets[other]:
            smaller, larger = sorted((sets[one], sets[other]), key=len)
            larger += smaller
            sets.update(dict.fromkeys(smaller, larger))
    names: set[str] = set()
    for draft, members in sets.items():
        if len(members) > 1 and draft is members[0]:
            name = min(map(_without_cohort, members), key=lambda title: (len(title), title))
            if name in names:
                name = f"{name} ({len(names)})"
            names.add(name)
            for member in members:
                member.fields.setdefault("one_of", name)


def _without_cohort(draft: Draft) -> str:
    cohort = re.escape(draft.fields.get("cohort", ""))
    title = draft.entry.title
    return re.sub(rf"\W{{1,4}}{cohort}[)\]]?", "", title, flags=re.IGNORECASE) if cohort else title


def _same_but_for_remarks(drafts: Sequence[Draft]) -> Iterator[tuple[Draft, Draft]]:
    """Pairs with one title, less its remarks, and with one opening or the same people, as for any repeat."""
    bare = {draft: _bare_title(draft) for draft in drafts}
    for namesakes in grouped(drafts, lambda draft: squeezed(bare[draft])).values():
        if len(namesakes) == 1 or is_generic(bare[namesakes[0]]):
            continue
        first_with_key: dict[object, Draft] = {}
        for draft in namesakes:
            entry = draft.entry
            keys = [entry.description[:OPENING_LENGTH], frozenset(entry.people), "cohort" in draft.fields]
            if _NUMBERED_RUN.search(draft.title):  # which says so itself, whatever its language and description
                yield first_with_key.setdefault(_NUMBERED_RUN, draft), draft
            for key in [key for key in keys if key] or [entry.block]:
                yield first_with_key.setdefault((entry.language, key), draft), draft


def _bare_title(draft: Draft) -> str:
    title = without_state(draft)
    if not _COHORT_WORDS.isdisjoint(draft.words):
        title = _COHORT.sub(" ", title)
    if "day" in title or "/" in title or "tag" in title or not _RERUN_WORDS.isdisjoint(draft.words):
        title = _RERUN.sub(" ", title)
    return title


def _same_but_for_a_few_words(drafts: Sequence[Draft]) -> Iterator[tuple[Draft, Draft]]:
    """Pairs with the same people and description, of which one's title only adds words to the other's."""
    described = (draft for draft in drafts if len(draft.entry.description) >= MIN_TELLING_DESCRIPTION)
    for group in grouped(described, lambda draft: (draft.entry.description, draft.entry.people)).values():
        if len(group) <= MAX_COMPARED:
            for one, other in combinations(group, 2):
                if _adds_little(*sorted((one.title, other.title), key=len)):
                    yield one, other


def _adds_little(shorter: str, longer: str) -> bool:
    inner = squeezed(shorter)
    outer = squeezed(longer)
    if inner not in outer or 2 * len(inner) < len(outer):
        return False
    return not (is_generic(shorter) or _SEQUEL.search(longer))
