"""Parts and rounds that build on earlier ones."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from daywise.formats.programmes.guessing.drafts import Draft, grouped
from daywise.formats.programmes.guessing.repeats import OPENING_LENGTH
from daywise.formats.programmes.guessing.words import any_word, is_generic, squeezed, word_set

_NUMBERS = {
    word: number
    for words in ("one two three four five six", "i ii iii iv v vi")
    for number, word in enumerate(words.split(), 1)
}
_NUMBER = rf"\d\d?|{'|'.join(_NUMBERS)}"
# The later stages of a contest come after any number of rounds.
_STAGES = {"qual": 1, "prel": 1, "cont": 2, "quar": 101, "semi": 102, "fina": 103, "gran": 103}
_PART = re.compile(
    rf"\b(?:(?:(?P<part>part|pt|teil|partie|parte|deel|osa)|round|runde)\.? ?#?(?P<number>{_NUMBER})"
    rf"|(?:session|day) (?P<counted>\d) of \d|(?P<fraction>\d) ?(?:/|of) ?\d(?=[)\]]|$)"
    r"|(?P<stage>qualifiers?|preliminary|cont(?:inued|'d)|(?:quarter|semi|grand)?[- ]?finals?)"
    r"(?= round|\W*$| ?[#\d]| and ))\b"
)
# A quick test before that slow pattern.
_PART_WORDS = word_set(
    "part pt teil partie parte deel osa round runde qualifier qualifiers preliminary continued cont final finals"
    " semifinal semifinals quarterfinal quarterfinals"
)
_FRACTION = re.compile(r"\d ?(?:/|of) ?\d")
_TAUGHT = any_word("(?:youth)?workshops? tutorials? courses? class masterclass training")
HALVES = 2


class _Part(NamedTuple):
    draft: Draft
    stem: str  # the title before its mark
    number: int
    may_be_a_run: bool = False  # "(2/3)" also counts the runs of one thing, as do rounds that are each paid for


def guess_series(drafts: Sequence[Draft]) -> None:
    """Titles that agree up to a mark such as "Part 2". One without a mark is the first part."""
    parts = [part for draft in drafts if (part := _marked(draft))]
    if not parts:
        return
    by_title = grouped(drafts, lambda draft: squeezed(draft.title))
    for stem, members in grouped(parts, lambda part: squeezed(part.stem)).items():
        if is_generic(members[0].stem) or _are_runs(members):
            continue
        if all(part.number > 1 and not part.may_be_a_run for part in members):
            members += (_Part(draft, stem, 1) for draft in by_title.get(stem, ()))
        steps = [step for _, step in sorted(grouped(members, lambda part: part.number).items())]
        if len(steps) > 1 and _can_be_followed(steps):
            _number(steps, name=members[0].draft.entry.title[: len(members[0].stem)].rstrip(" -–—:,(["))


def _marked(draft: Draft) -> _Part | None:
    if _PART_WORDS.isdisjoint(draft.words) and not _FRACTION.search(draft.title):
        return None
    mark = _PART.search(draft.title)
    if not mark:
        return None
    written = mark["number"] or mark["counted"] or mark["fraction"]
    number = _NUMBERS.get(written) or int(written) if written else _STAGES[mark["stage"].lstrip(" -")[:4]]
    is_heat = bool(mark["number"] and not mark["part"] and draft.entry.price)
    return _Part(draft, draft.title[: mark.start()], number, may_be_a_run=bool(mark["fraction"]) or is_heat)


def _are_runs(members: Sequence[_Part]) -> bool:
    """Unless each says something of its own from the start."""
    openings = {part.draft.entry.description[:OPENING_LENGTH] for part in members}
    return all(part.may_be_a_run for part in members) and len(openings) < len(members)


def _can_be_followed(steps: Sequence[Sequence[_Part]]) -> bool:
    """If nobody could do the parts in order, they cannot depend on each other."""
    free = None
    for step in steps:
        bookings = [booking for part in step for booking in part.draft.bookings]
        free = min((booking.closes for booking in bookings if free is None or booking.opens >= free), default=None)
        if free is None:
            return False
    return True


def _number(steps: Sequence[Sequence[_Part]], name: str) -> None:
    first = steps[0][0].draft
    in_halves = len(steps) == HALVES and _TAUGHT.search(f"{first.title} {first.labels}") is not None
    for number, step in enumerate(steps, 1):
        for part in step:
            if "series" not in part.draft.fields:
                part.draft.fields.update(series=name, part=number, all_parts=in_halves)
