"""Finds and opens the tables of a DEvIR folder."""

import re
from collections import defaultdict
from collections.abc import Iterator
from os import PathLike
from pathlib import Path

from daywise.formats.devir.layout import ENTITIES, MATRIX
from daywise.formats.tables import Table, column_key, read_table
from daywise.programme import DaywiseError


def is_devir(path: str | PathLike[str]) -> bool:
    return Path(path).is_dir() and "event" in _files_by_entity(Path(path))


class Folder:
    """A data set's files, one for each entity. Only `event` and `event-user` must be there."""

    def __init__(self, path: Path) -> None:
        if not path.is_dir():
            raise DaywiseError("a DEvIR data set is a folder, and this is none")
        found = _files_by_entity(path)
        for entity in ("event", "event-user"):
            if entity not in found:
                raise DaywiseError(f"a DEvIR data set needs the file {entity}.csv")
        for entity, files in found.items():
            if len(files) > 1:
                raise DaywiseError(f"both {files[0].name} and {files[1].name} could be the entity {entity}")
        self.files = {entity: files[0] for entity, files in found.items()}

    def table(self, entity: str, *required: str) -> Table:
        """An entity's table, which is empty if the folder lacks it."""
        if entity not in self.files:
            return Table(entity, {}, (), {})
        optional = [column for column in ENTITIES[entity] if column not in required]
        return read_table(self.files[entity], required, optional)

    def rows(self, entity: str, *columns: str) -> Iterator[tuple[str, ...]]:
        """The named cells of each row, without relations whose value is 0."""
        table = self.table(entity, *columns)
        rows = zip(*map(table.text, columns), strict=True)
        values = table.numbers("value", blank=1)
        return (row for row, value in zip(rows, values, strict=True) if value)


def parse_years(cell: str) -> list[int]:
    """From 2014, 2014.0, or a list of those."""
    return [int(year) for year in re.findall(r"(?<![\d.])\d{4}(?!\d)", cell)]


def _files_by_entity(folder: Path) -> dict[str, list[Path]]:
    """The paper gives no file names, so event-user.csv and Event_Users.tsv are both taken."""
    entities = {column_key(entity): entity for entity in (*ENTITIES, MATRIX)}
    found = defaultdict(list)
    for file in sorted(folder.iterdir()):
        singular = re.sub("ies$", "y", column_key(file.stem)).removesuffix("s")
        if singular in entities:
            found[entities[singular]].append(file)
    return dict(found)
