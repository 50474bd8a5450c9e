"""Tells what an activity's text says of its subject from what only names people, places and addresses."""

import re
from collections.abc import Sequence
from statistics import median

from daywise.programme import Activity
from daywise.scoring.text.languages import commonness

MAX_CONTACT_LENGTH = 140
"""A longer sentence with an address in it has more to say than that."""
MIN_PLACE_WORDS = 3
"""A room's name of this many words means the room even in lower case. "Board Games" does so only with capitals."""
_LINK = re.compile(r"https?://[^\s)>]*")
_ADDRESS = re.compile(r"@\w[\w.-]{2}|^\W*\w+\W*:\W*https?://")
"""An e-mail address, a handle, or a link that is labelled with its service."""
_SENTENCE_END = re.compile(r"(?<=[.!?]) |\n")
_PART_OF_ROOM = re.compile(r" [-–—]+ |[(,/:]")

# A line-up has few descriptions, and short titles in which many words are in no dictionary.
MIN_LINE_UP_SIZE = 8
MAX_DESCRIBED_SHARE = 0.2
MAX_NAME_WORDS = 3
MIN_RARE_SHARE = 0.25
"""Festivals' line-ups have about a third, and the titles of English conferences and cruises up to a fifth."""
RARE = 3.5
"""As a Zipf frequency."""
_NAME_WORD = re.compile(r"\b[^\W\d_]{2,}\b")
_BETWEEN_ACTS = re.compile(r" (?:b\db|x|vs\.?|feat\.?|ft\.?|presents|[-–—+/]) |[:(),]", re.IGNORECASE)


def description_of(activity: Activity) -> str:
    """Without links, contact details, and the names of its own people and rooms."""
    text = activity.description
    if "@" in text or "://" in text:
        sentences = (sentence for sentence in _SENTENCE_END.split(text) if not _is_contact(sentence))
        text = _LINK.sub("", " ".join(sentences))
    for place in sorted({_PART_OF_ROOM.split(showing.room)[0].strip() for showing in activity.showings}):
        text = _without(text, [place, place.lower()] if len(place.split()) >= MIN_PLACE_WORDS else [place])
    return _without(text, activity.people)


def title_of(activity: Activity) -> str:
    """Without the names of its own people, so that a reading by one John is not like that by another."""
    return _without(activity.title, activity.people)


def is_line_up(activities: Sequence[Activity], languages: Sequence[str]) -> bool:
    """Whether the programme is only the names of acts, as a music festival's often is."""
    described = sum(bool(activity.description) for activity in activities)
    if len(activities) < MIN_LINE_UP_SIZE or described > MAX_DESCRIBED_SHARE * len(activities):
        return False
    titles = [_NAME_WORD.findall(title) for title in {activity.title.lower() for activity in activities}]
    if median(map(len, titles)) > MAX_NAME_WORDS:
        return False
    rare = [max(commonness(word, language) for language in languages) < RARE for title in titles for word in title]
    return sum(rare) > MIN_RARE_SHARE * max(len(rare), len(titles))


def acts_in(title: str) -> list[str]:
    """The names in a line-up's title: two in "Ada b2b Grace (live)". What is in brackets is not one."""
    return [name.strip() for name in _BETWEEN_ACTS.split(title.partition("(")[0] or title) if name.strip()]


def _is_contact(sentence: str) -> bool:
    return bool(_ADDRESS.search(sentence)) and len(_LINK.sub("", sentence)) <= MAX_CONTACT_LENGTH


def _without(text: str, names: Sequence[str]) -> str:
    """A name of one word may be a word as well, and stays."""
    for name in names:
        if " " in name:
            text = text.replace(name, "")
    return text
