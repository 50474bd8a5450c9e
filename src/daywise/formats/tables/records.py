"""Turns a JSON list of objects into a sheet."""

from itertools import chain, islice
from typing import Any

from daywise.formats.tables.columns import MAX_COLUMNS
from daywise.formats.tables.sheets import Sheet, batched
from daywise.formats.values.json import as_object
from daywise.formats.values.text import line


def record_sheet(document: Any) -> Sheet:
    """The objects' keys are the header. The list may be wrapped in an object, whose longest list is then taken."""
    if isinstance(document, dict):
        document = max((value for value in document.values() if isinstance(value, list)), key=len, default=[])
    records = list(map(as_object, document))
    keys = list(islice(dict.fromkeys(chain.from_iterable(records)), MAX_COLUMNS))
    rows = ([_cell(record.get(key)) for key in keys] for record in records)
    return Sheet(batched(chain([keys], rows)))


def _cell(value: Any) -> str:
    if isinstance(value, str):
        return value
    return ";".join(map(line, value)) if isinstance(value, list) else line(value)
