"""Finds a table's header, and which of its headings is which column."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from daywise.formats.tables.sheets import HEADER_ROWS, Row
from daywise.programme import fold

# These bound the work on a file that is no table at all.
MAX_COLUMNS = 1000
MAX_HEADING_LENGTH = 200
_REMARKS_AND_PUNCTUATION = re.compile(r"\([^()]*\)|\[[^][]*\]|[\W_]")


def column_key(heading: str) -> str:
    """The same for "Start Time", "start_time" and "startTime (local)"."""
    return _REMARKS_AND_PUNCTUATION.sub("", fold(heading[:MAX_HEADING_LENGTH]))


class Header(NamedTuple):
    """A row of headings, the number of rows above it, and the position of each column that it names."""

    cells: Row
    rows_above: int
    positions: dict[str, int]


@dataclass(frozen=True)
class Columns:
    """The columns to look for.

    Attributes:
        required: "end|duration" asks for either.
        aliases: A column's other headings, as keys with spaces between, the likeliest first: "lon lng long".
        chosen: Headings that the user has named.
        rare_aliases: Gives more, which take time to load. It is called only for headings that nothing else explains.
    """

    required: Sequence[str]
    optional: Sequence[str] = ()
    aliases: Mapping[str, str] = field(default_factory=dict)
    chosen: Mapping[str, str] = field(default_factory=dict)
    rare_aliases: Callable[[], Mapping[str, str]] = dict

    def find_header(self, rows: Sequence[Row]) -> Header:
        """The first row that has the required columns, else the row with the most columns of any kind."""
        best = Header(rows[0] if rows else (), 0, {})
        for rows_above, row in enumerate(rows[:HEADER_ROWS]):
            header = Header(row, rows_above, self.match(row))
            if not self.missing(header.positions):
                return header
            if len(header.positions) > len(best.positions):
                best = header
        return best

    def missing(self, positions: Mapping[str, int]) -> tuple[str, ...]:
        """The chosen headings that were not found; if all were, the required columns that were not."""
        chosen = tuple(repr(heading) for name, heading in self.chosen.items() if name not in positions)
        required = (need for need in self.required if positions.keys().isdisjoint(need.split("|")))
        return chosen or tuple(need.replace("|", " or ") for need in required)

    def match(self, row: Row) -> dict[str, int]:
        """The position of each column that this row would be the header of."""
        # From right to left, so that of two equal headings the left one counts.
        cells = [(k, cell) for k, cell in enumerate(row[:MAX_COLUMNS]) if len(cell) < MAX_HEADING_LENGTH][::-1]
        positions = {}
        if self.chosen:
            by_text = {fold(cell): k for k, cell in cells}
            positions = {name: by_text[fold(text)] for name, text in self.chosen.items() if fold(text) in by_text}
        by_key = {column_key(cell): k for k, cell in cells}
        for name, key in self._keys_to_try(by_key, positions):
            if key in by_key and name not in positions and by_key[key] not in positions.values():
                positions[name] = by_key[key]
        return positions

    def _keys_to_try(self, by_key: Mapping[str, int], positions: Mapping[str, int]) -> Iterator[tuple[str, str]]:
        """`positions` fills up meanwhile."""
        yield from self._keys
        if any(key and k not in positions.values() for key, k in by_key.items()):
            for name, keys in self.rare_aliases().items():
                yield from ((name, key) for key in keys.split() if name not in self.chosen)

    @cached_property
    def _keys(self) -> list[tuple[str, str]]:
        """Each column with a key that may head it. Own names come first, so that no alias takes their heading."""
        needs = [*self.required, *self.optional]
        wanted = [name for need in needs for name in need.split("|") if name not in self.chosen]
        own = [(name, column_key(name)) for name in wanted]
        return own + [(name, alias) for name in wanted for alias in self.aliases.get(name, "").split()]
