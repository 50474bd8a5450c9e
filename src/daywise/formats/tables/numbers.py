"""Reads a column of numbers, whichever marks it has for decimals and thousands."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Literal
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from daywise.formats.messages.entries import AmbiguousNumber, EmptyCell, NotNumber
from daywise.formats.values.text import cell_text
from daywise.programme import DaywiseError
from daywise.programme.messages import Message

Marks = Literal["decimal", "thousands", "either"]
_AMBIGUOUS = re.compile(r"[-+]?[1-9]\d{0,2}(?P<mark>[.,])\d{3}")
_BY_DECIMAL_MARK = {
    ".": re.compile(r"[-+]?(?:[1-9]\d{0,2}(?:,\d{3})+|\d*)(?:\.\d*)?(?:[eE][-+]?\d+)?"),
    ",": re.compile(r"[-+]?(?:[1-9]\d{0,2}(?:\.\d{3})+|\d*)(?:,\d*)?(?:[eE][-+]?\d+)?"),
}
_OTHER_MARK = {".": ",", ",": "."}
_TIDY = str.maketrans({"−": "-"} | dict.fromkeys(" \xa0\u202f'’°"))


class NumberError(DaywiseError):
    """The cell at `position` cannot be read."""

    def __init__(self, position: int, message: Message) -> None:
        super().__init__(message)
        self.position = position


def parse_numbers(cells: Sequence[str], blank: float | None, marks: Marks, decimal_comma: bool) -> NDArray[np.float64]:
    """See `Table.numbers`."""
    if marks != "thousands" and not decimal_comma:
        with suppress(ValueError):
            values = np.fromiter(map(float, cells), np.float64, len(cells))
            if np.isfinite(values).all():
                return values
    texts = [normalize("NFKC", cell_text(cell)).translate(_TIDY) for cell in cells]
    shown = _decimal_mark_shown(texts)
    values = np.empty(len(texts))
    for position, text in enumerate(texts):
        if not text:
            if blank is None:
                raise NumberError(position, EmptyCell())
            values[position] = blank
            continue
        decimal_mark = _decimal_mark(text, marks, shown, decimal_comma)
        if decimal_mark is None:
            as_whole = re.sub("[.,]", "", text)
            raise NumberError(position, AmbiguousNumber(text, as_whole, text.replace(",", ".") + "0"))
        value = _number(text, decimal_mark)
        if not math.isfinite(value):
            raise NumberError(position, NotNumber(cells[position].strip()[:40]))
        values[position] = value
    return values


def _decimal_mark_shown(texts: Sequence[str]) -> str | None:
    """A cell that only one convention can read, such as 0,5, settles the others, unless such cells disagree."""
    shown = set()
    for text in texts:
        fitting = [mark for mark, pattern in _BY_DECIMAL_MARK.items() if pattern.fullmatch(text)]
        if len(fitting) == 1:
            shown.update(fitting)
    return shown.pop() if len(shown) == 1 else None


def _decimal_mark(text: str, marks: Marks, shown: str | None, decimal_comma: bool) -> str | None:
    """None for a number such as 1,234 that nothing settles."""
    ambiguous = _AMBIGUOUS.fullmatch(text)
    if not ambiguous:
        return "." if _BY_DECIMAL_MARK["."].fullmatch(text) else ","
    mark = ambiguous["mark"]
    if marks == "decimal":
        return mark
    if marks == "thousands":
        return _OTHER_MARK[mark]
    if shown:
        return shown
    return None if decimal_comma or mark == "," else "."


def _number(text: str, decimal_mark: str) -> float:
    if _BY_DECIMAL_MARK[decimal_mark].fullmatch(text):
        with suppress(ValueError):
            return float(text.replace(_OTHER_MARK[decimal_mark], "").replace(",", "."))
    return math.nan
