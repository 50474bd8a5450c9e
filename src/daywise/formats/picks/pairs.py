"""The attendee and activity columns that tables of picks and of scores share, streamed into compact arrays."""

import logging
from array import array
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import islice
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from daywise.formats.tables import Columns, Table, chunks, whole_rows
from daywise.formats.values.text import cell_text
from daywise.programme import DaywiseError, Programme, fold

ATTENDEE_HEADINGS = "attendeeid user userid person participant"
_ALIASES = {
    "attendee": ATTENDEE_HEADINGS,
    "activity": "activityid event eventid session sessionid talk item itemid title",
    "score": "value rating",
    "start": "starttime",
}
# The codes of rows that name no activity of the programme. Real positions are never negative.
_UNKNOWN = -1
_BLANK = -2
log = logging.getLogger(__name__)


def examples(names: Iterable[str]) -> str:
    """The first few, short enough for a message."""
    return ", ".join(repr(name[:60]) for name in islice(names, 3))


class CodedColumn(dict[str, int]):
    """A column as integer codes. `encode` runs once for each distinct cell, so a row costs one look-up."""

    def __init__(self, column: str, encode: Callable[[str], int], typecode: str = "i") -> None:
        self.codes = array(typecode)
        self._column = column
        self._encode = encode

    def __missing__(self, cell: str) -> int:
        self[cell] = self._encode(cell_text(cell).strip("\0"))
        return self[cell]

    def add(self, table: Table) -> None:
        """Appends the codes of one more chunk of the table."""
        cells = table.cells.get(self._column) or [""] * len(table)
        try:
            self.codes.fromlist(list(map(self.__getitem__, cells)))
        except DaywiseError as error:
            failed = next(row for row, cell in enumerate(cells) if cell not in self)
            raise table.error(failed, error) from None

    def array(self) -> NDArray[Any]:
        return np.frombuffer(self.codes, self.codes.typecode)


class Pairs:
    """Reads who and what each row is about: positions in `attendees`, and in the programme."""

    def __init__(self, file_name: str, programme: Programme) -> None:
        self.attendees: dict[str, int] = {}
        self.who = CodedColumn("attendee", self._number_attendee)
        self.activity = CodedColumn("activity", self._find_activity)
        self._file_name = file_name
        self._programme = programme
        self._unknown: dict[str, None] = {}
        self._any_blank = False

    def read(self, stream: BinaryIO, required: tuple[str, ...] = (), optional: tuple[str, ...] = ()) -> Iterator[Table]:
        """Yields each chunk once its pairs are noted, so that the caller can read its other columns."""
        columns = Columns(("attendee", "activity", *required), optional, _ALIASES)
        for table in whole_rows(chunks(stream, self._file_name, columns)):
            self.who.add(table)
            self.activity.add(table)
            if self._any_blank:
                _check_blanks(table)
            yield table

    def known_rows(self) -> NDArray[np.bool_] | slice:
        """The rows whose activity is in the programme. The others are reported, as sessions do get cancelled."""
        known = self.activity.array() >= 0
        if self._unknown:
            some = examples(self._unknown)
            if not known.any():
                raise DaywiseError(f"none of its activities ({some}) is in the programme")
            count = len(self._unknown)
            log.warning(f"{self._file_name}: left out the rows of {count:,} activities not in the programme: {some}")
        # A slice spares a copy of millions of rows.
        return slice(None) if known.all() else known

    def _number_attendee(self, name: str) -> int:
        if not name:
            raise DaywiseError("it names no attendee")
        return self.attendees.setdefault(name, len(self.attendees))

    def _find_activity(self, name: str) -> int:
        if not name:
            self._any_blank = True
            return _BLANK
        if name in self._programme.index:
            return self._programme.index[name]
        position = self._other_names.get(_loose(name), _UNKNOWN)
        if position == _UNKNOWN:
            self._unknown[name] = None
        return position

    @cached_property
    def _other_names(self) -> dict[str, int]:
        """Positions by loosely spelt id, title or uid. A name that two activities share means neither."""
        positions: dict[str, int] = {}
        for position, activity in enumerate(self._programme.activities):
            names = [activity.id, activity.title, *(showing.uid for showing in activity.showings)]
            for name in set(map(_loose, names)):
                positions[name] = _UNKNOWN if name in positions else position
        return positions


def _check_blanks(table: Table) -> None:
    """A row without an activity only says that an attendee exists, so it can have no level or score."""
    rows = zip(table.text("activity"), table.text("level"), table.text("score"), strict=True)
    for row, (activity, level, score) in enumerate(rows):
        if not activity and (level or score):
            raise table.error(row, "it names no activity")


def _loose(name: str) -> str:
    """Spreadsheets turn the id 007 into 7, and 7 into 7.0."""
    return fold(name).removesuffix(".0").lstrip("0")
