"""What the keys of a feed mean. Most are a table's headings; these are the ones that only programs write."""

import re
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache

from daywise.formats.programmes.readers.listings.columns import field_of, heading_words, programme_columns
from daywise.formats.tables import column_key


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# These are stems, as `stem` gives them.
SESSIONS = _words(
    "session talk event item entry submission presentation activity workshop contribution paper lecture subevent"
    " program programme agenda content film movie act artist band show proposal keynote panel break"
)
SHOWINGS = _words(
    "slot timeslot showing screening performance occurrence instance time showtime timing date when schedule"
    " eventschedule period"
)
WRAPPERS = _words("field attribute data node detail info meta acf property relationship offer timetable lineup")
PARTS = SESSIONS | SHOWINGS | WRAPPERS
PLACES = _words("room stage venue track hall location")
HEADERS = PLACES | _words("header heading head column col lane")
ASIDES = _words(
    "new announcement notification sponsor partner ticket link attachment resource comment deadline video file image"
    " superevent related relatedsession answer question review feedback material organizer post article faq"
    " volunteer staff"
)
_FIELD_BY_KEY = {
    key: field
    for field, keys in {
        "title": "headline label band movie displayname nom nome nombre naam",
        "start": "starttimestamp begintimestamp timestamp begindate timeslot timerange slot hour settime",
        "end": "endtimestamp",
        "duration": "lengthmin durationseconds durationsecs",
        "room": "microlocation space auditorium screen cinema theatre theater r",
        "people": "who person convener contributor actor lecturer facilitator director speaking by",
        "description": "longabstract body content text about",
        "abstract": "shortabstract excerpt",
        "categories": "entrytype submissiontype",
        "tags": "tagnames tagids",
        "id": "uuid slug identifier",
        "language": "contentlocale inlanguage",
        "min_age": "typicalagerange",
        "state": "state status eventstatus",
        "timezone": "tz timezonename",
    }.items()
    for key in keys.split()
}
_FILLER_WORDS = _words("de di del da do of real actual full display readable formatted calendar label slug at utc iso")
_REFERENCE = re.compile(r"(?<=..)(?:uu|gu)?ids?$|(?<=...)(?:codes?|keys?|slugs?|refs?)$")
_PREFIX = re.compile(r"^(?:session|event|talk|slot|scheduled?|local|formatted|display)(?=....|end|day)")
_SUFFIX = re.compile(r"(?<=...)(?:names?|list|utc|local|iso|ms|millis|epoch|unix|str|string|text|html|en|at|on)$")
_NUMBERED = re.compile(r"\d.*\d")  # an id or a date; maps have thousands
_MAX_KEYS = 200  # an object with more is a map by id


@lru_cache(4096)
def stem(key: str) -> str:
    """The same for "room", "rooms", "roomId" and "room_ids"."""
    word = _REFERENCE.sub("", column_key(key))
    return re.sub(r"ies$", "y", word).removesuffix("s")


@lru_cache(4096)
def is_reference(key: str) -> bool:
    """Whether the key says that its value is an id, as "roomId" does."""
    return _REFERENCE.search(column_key(key)) is not None


def _field_by_words(words: Sequence[str]) -> str:
    """For keys such as "dateTimeStartReal" and "venueSlugName". One unknown word, as in "salesStart", rules it out."""
    telling = [word for word in words if word not in _FILLER_WORDS]
    fields = {field_of(word) for word in telling}
    if len(words) < 2:
        return ""
    if fields and fields <= {"start", "end", "date"}:
        return "end" if "end" in fields else "start" if "start" in fields else "date"
    if fields - {"title"} == {"room"} and (len(telling) == 1 or telling[-1] in ("name", "title")):
        return "room"
    is_title = fields == {"title"} and telling[-1] in ("name", "title") and "slug" not in words
    return "title" if is_title and stem(telling[0]) in SESSIONS else ""


class Keys:
    """Tells which key holds which field, where the user has `chosen` some."""

    def __init__(self, chosen: Mapping[str, str]) -> None:
        self.chosen = chosen
        self._columns = programme_columns(chosen)
        self.field = cache(self._field)
        self.fields = cache(self._fields)  # most objects of a feed have the same keys

    def _field(self, key: str) -> str:
        """What a key would hold if it stood alone; empty if that is unknown."""
        word = column_key(key)
        if _NUMBERED.search(word) and key not in self.chosen.values():
            return ""
        bare = _SUFFIX.sub("", word)
        for spelling in dict.fromkeys([key, word, stem(key), bare, _PREFIX.sub("", bare), stem(bare), f"{word}s"]):
            if field := next(iter(self._columns.match([spelling])), "") or _FIELD_BY_KEY.get(spelling):
                return "" if field in self.chosen and spelling != key else field
        field = _field_by_words(heading_words(key))
        return "" if field in self.chosen else field

    def _fields(self, keys: tuple[str, ...]) -> dict[str, str]:
        """The key of each field. A table's usual headings come first."""
        keys = keys[:_MAX_KEYS]
        fields = {field: keys[position] for field, position in self._columns.match(keys).items()}
        taken = set(fields.values())
        for key in sorted(keys, key=lambda key: is_reference(key) or "slug" in key.lower()):
            if key not in taken and (field := self.field(key)):
                fields.setdefault(field, key)
        return fields
