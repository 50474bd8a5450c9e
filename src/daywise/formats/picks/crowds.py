"""Tables about people: their picks, or ready-made scores. Both are streamed into compact arrays."""

import logging
from array import array
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import datetime
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from daywise.formats.files import FileError, Location, name_of, opened
from daywise.formats.limits import MAX_CROWD_BYTES
from daywise.formats.tables import Columns, Table, Target, chunks, whole_rows, write_csv
from daywise.formats.values.details import parse_bool
from daywise.formats.values.text import cell_text
from daywise.formats.values.times import parse_when
from daywise.programme import LEVELS, Activity, Crowd, DaywiseError, Level, Pick, Programme, Scores, fold

_ALIASES = {
    "attendee": "attendeeid user userid person participant",
    "activity": "activityid event eventid session sessionid talk item itemid title",
    "score": "value rating",
    "start": "starttime",
}
_LEVELS = {"": Level.LIKE, "liked": Level.LIKE, "must go": Level.MUST, "must-go": Level.MUST, "skipped": Level.SKIP}
_UNKNOWN, _BLANK = -1, -2
log = logging.getLogger(__name__)


class _Codes(dict[str, int]):
    """Numbers for a column's cells. `code` runs once for each distinct cell, so a row costs one look-up."""

    def __init__(self, column: str, code: Callable[[str], int], typecode: str = "i") -> None:
        self.column, self.code, self.codes = column, code, array(typecode)

    def __missing__(self, cell: str) -> int:
        self[cell] = code = self.code(cell_text(cell).strip("\0"))
        return code

    def add(self, table: Table) -> None:
        cells = table.cells.get(self.column) or [""] * len(table)
        try:
            self.codes.fromlist(list(map(self.__getitem__, cells)))
        except DaywiseError as error:
            raise table.error(next(k for k, cell in enumerate(cells) if cell not in self), error) from None

    def array(self) -> NDArray[Any]:
        return np.frombuffer(self.codes, self.codes.typecode)


class _Pairs:
    """The attendee and activity columns that picks and scores share."""

    def __init__(self, name: str, programme: Programme) -> None:
        self.name, self.programme = name, programme
        self.attendees: dict[str, int] = {}
        self.unknown: dict[str, None] = {}
        self.other_names: dict[str, int] = {}
        self.any_blank = False
        self.who, self.activity = _Codes("attendee", self._attendee), _Codes("activity", self._activity)

    def read(self, stream: BinaryIO, required: tuple[str, ...] = (), optional: tuple[str, ...] = ()) -> Iterator[Table]:
        columns = Columns(("attendee", "activity", *required), optional, _ALIASES)
        for table in whole_rows(chunks(stream, self.name, columns)):
            self.who.add(table)
            self.activity.add(table)
            if self.any_blank:
                self._check_blanks(table)
            yield table

    def _check_blanks(self, table: Table) -> None:
        """A row without an activity only says that an attendee exists."""
        for k, (name, *said) in enumerate(zip(*map(table.text, ("activity", "level", "score")), strict=True)):
            if not name and any(said):
                raise table.error(k, "it names no activity")

    def _attendee(self, name: str) -> int:
        if not name:
            raise DaywiseError("it names no attendee")
        return self.attendees.setdefault(name, len(self.attendees))

    def _activity(self, name: str) -> int:
        if not name:
            self.any_blank = True
            return _BLANK
        if name in self.programme.index:
            return self.programme.index[name]
        if not self.other_names:
            for position, activity in enumerate(self.programme.activities):
                for other in {_loose(n) for n in (activity.id, activity.title, *(s.uid for s in activity.showings))}:
                    self.other_names[other] = _UNKNOWN if other in self.other_names else position
        position = self.other_names.get(_loose(name), _UNKNOWN)
        if position == _UNKNOWN:
            self.unknown[name] = None
        return position

    def known(self) -> NDArray[np.bool_] | slice:
        """The rows whose activity is in the programme. The others are reported, as sessions do get cancelled."""
        known = self.activity.array() >= 0
        if self.unknown:
            name, some = self.name, ", ".join(repr(name[:60]) for name in list(self.unknown)[:3])
            if not known.any():
                raise FileError(f"{name}: none of its activities ({some}) is in the programme")
            log.warning(f"{name}: left out the rows of {len(self.unknown):,} activities not in the programme: {some}")
        return slice(None) if known.all() else known


def _loose(name: str) -> str:
    """Spreadsheets turn the id 007 into 7, and 7 into 7.0."""
    return fold(name).removesuffix(".0").lstrip("0")


def read_scores(location: Location, programme: Programme) -> Scores:
    """A table of attendee, activity and score. An activity is given by its id, or by a title that is its alone."""
    pairs, values = _Pairs(name_of(location), programme), array("d")
    with opened(location, MAX_CROWD_BYTES) as stream:
        for table in pairs.read(stream, ("score",)):
            values.frombytes(table.numbers("score").tobytes())
    rows = pairs.known()
    who, activity, value = pairs.who.array()[rows], pairs.activity.array()[rows], np.frombuffer(values)[rows]
    scores = Scores(programme, tuple(pairs.attendees), who, activity, value)
    keys = who.astype(np.int64) * len(programme.activities) + activity
    if not (keys[1:] > keys[:-1]).all():
        order = np.argsort(keys, kind="stable")
        for row in order[1:][(np.diff(keys[order]) == 0) & (np.diff(value[order]) != 0)][:1]:
            person, name = scores.attendees[who[row]], programme.ids[activity[row]]
            raise FileError(f"{name_of(location)}: attendee {person!r} has two different scores for {name!r}")
    return scores


def read_pick_table(stream: BinaryIO, file_name: str, programme: Programme) -> Crowd:
    pairs, levels = _Pairs(file_name, programme), _Codes("level", _level, "b")
    details: dict[int, Pick] = {}
    lists: dict[str, dict[str, tuple[str, ...]]] = {"interests": {}, "friends": {}}
    for table in pairs.read(stream, optional=("level", "start", "daily", *lists)):
        first = len(levels.codes)
        levels.add(table)
        if any(any(table.cells.get(name, ())) for name in ("start", "daily")):
            for k, (start, daily) in enumerate(zip(table.text("start"), table.text("daily"), strict=True)):
                position, level = pairs.activity.codes[first + k], LEVELS[levels.codes[first + k]]
                if (start or parse_bool(daily)) and position >= 0:
                    activity = programme.activities[position]
                    try:
                        opens = _showing_start(start, activity, programme) if start else None
                    except DaywiseError as error:
                        raise table.error(k, error) from None
                    details[first + k] = Pick(activity.id, level, opens, bool(parse_bool(daily)))
        for name in lists.keys() & table.cells.keys():
            for person, cell in zip(table.text("attendee"), table.text(name), strict=True):
                if items := [item.strip() for item in cell.split(";") if item.strip()]:
                    lists[name][person] = tuple(dict.fromkeys([*lists[name].get(person, ()), *items]))
    rows = pairs.known()
    if details and not isinstance(rows, slice):
        moved = np.cumsum(rows) - 1
        details = {int(moved[row]): pick for row, pick in details.items()}
    columns = (codes.array()[rows] for codes in (pairs.who, pairs.activity, levels))
    return Crowd(programme, tuple(pairs.attendees), next(columns), next(columns), next(columns), details, **lists)


def _level(text: str) -> int:
    return LEVELS.index(Pick("", _LEVELS.get(fold(text), fold(text))).level)  # type: ignore[arg-type]


def _showing_start(text: str, activity: Activity, programme: Programme) -> datetime:
    """The start of a showing, or the arrival at a drop-in. The showings settle the order of day and month."""
    starts, named = {showing.opens for showing in activity.showings}, set()
    for day_first in (True, False):
        with suppress(DaywiseError):
            when = parse_when(text, day_first, activity.showings[0].opens.date())
            days = [when.day] if when.day else [start.date() for start in starts]
            named |= {programme.clock.instant(when.on(day)) for day in days}
    named = named & starts or {t for t in named if any(s.opens <= t < s.closes for s in activity.showings)}
    if len(named) != 1:
        listed = ", ".join(f"{start:%Y-%m-%d %H:%M}" for start in sorted(starts)[:6])
        raise DaywiseError(f"the start {text[:40]!r} does not name one showing of {activity.title!r} ({listed})")
    return named.pop()


def write_picks(target: Target, crowd: Crowd) -> None:
    """Writes a picks table that reads back as the same crowd."""

    def rows() -> Iterator[list[object]]:
        for person in crowd:
            about = ["; ".join(person.interests), "; ".join(person.friends)]
            if not person.picks:
                yield [person.id, "", "", "", "", *about]
            for pick in person.picks:
                start = pick.start and pick.start.isoformat(" ")
                yield [person.id, pick.activity, pick.level.value, start, "yes" * pick.daily, *about]
                about = ["", ""]

    write_csv(target, ("attendee", "activity", "level", "start", "daily", "interests", "friends"), rows())
