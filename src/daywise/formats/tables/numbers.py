"""Reads a column of numbers, whichever marks it has for decimals and thousands."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from daywise.formats.values.text import cell_text
from daywise.programme import DaywiseError

_EITHER = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_SHAPES = {
    ".": re.compile(r"[-+]?(?:[1-9]\d{0,2}(?:,\d{3})+|\d*)(?:\.\d*)?(?:[eE][-+]?\d+)?"),
    ",": re.compile(r"[-+]?(?:[1-9]\d{0,2}(?:\.\d{3})+|\d*)(?:,\d*)?(?:[eE][-+]?\d+)?"),
}
_TIDY = str.maketrans({"−": "-"} | dict.fromkeys(" \xa0\u202f'’°"))


class NumberError(DaywiseError):
    def __init__(self, position: int, message: str) -> None:
        super().__init__(message)
        self.position = position


def parse_numbers(cells: Sequence[str], blank: float | None, marks: str, comma: bool) -> NDArray[np.float64]:
    """See `Table.numbers`."""
    if marks != "thousands" and not comma:
        with suppress(ValueError):
            values = np.fromiter(map(float, cells), np.float64, len(cells))
            if np.isfinite(values).all():
                return values
    texts = [normalize("NFKC", cell_text(cell)).translate(_TIDY) for cell in cells]
    # A cell that only one convention can read, such as 0,5, settles the others.
    shown = {fits[0] for text in texts if len(fits := [m for m in _SHAPES if _SHAPES[m].fullmatch(text)]) == 1}
    values = np.empty(len(texts))
    for position, text in enumerate(texts):
        if not text and blank is not None:
            values[position] = blank
            continue
        decimal = "." if _SHAPES["."].fullmatch(text) else ","
        if _EITHER.fullmatch(text):
            mark = text[-4]
            if marks != "either":
                decimal = mark if marks == "decimal" else ".,".replace(mark, "")
            elif len(shown) == 1:
                [decimal] = shown
            elif comma or mark == ",":
                either = f"{text.replace(mark, '')} or {text.replace(mark, '.')}0"
                raise NumberError(position, f"{text!r} could be {either}; write it in one of those ways")
        value = math.nan
        if _SHAPES[decimal].fullmatch(text):
            with suppress(ValueError):
                value = float(text.replace(".,".replace(decimal, ""), "").replace(",", "."))
        if not math.isfinite(value):
            raise NumberError(position, f"{cells[position].strip()[:40]!r} is not a number" if text else "is empty")
        values[position] = value
    return values
