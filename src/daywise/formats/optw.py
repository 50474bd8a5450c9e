"""Reads the standard files of the orienteering problem with time windows, in Solomon's and Cordeau's layouts."""

import math
import re
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from daywise.programme import DaywiseError

MAX_BYTES = 2_000_000
MAX_VERTICES = 5_000  # whose matrix of distances takes 200 MB
MAX_DECIMALS = 6  # so that times below a billion, in ticks, fit 64 bits with room for sums
_HEADER_LINES = 2
_MIN_WORDS = 7  # of a vertex: five before the list of varying length, and two after it
_FLOAT_ERROR = 1e-14  # a bound on that of a distance, relative to the coordinates
_NUMBER = re.compile(r"[-+]?([0-9]{1,9}(\.[0-9]{0,20})?|\.[0-9]{1,20})")
_LAYOUT = "a vertex is `number x y service score … open close`"


class Instance(NamedTuple):
    """The arguments of `optw`. Times are whole ticks, and vertex 0 is the depot."""

    scores: NDArray[np.float64]
    service: NDArray[np.int64]
    opens: NDArray[np.int64]
    closes: NDArray[np.int64]
    travel: NDArray[np.int64]


class _Vertex(NamedTuple):
    x: Fraction
    y: Fraction
    service: Fraction
    score: Fraction
    opens: Fraction
    closes: Fraction

    @property
    def times(self) -> tuple[Fraction, Fraction, Fraction]:
        return self.service, self.opens, self.closes


def read_optw(path: str | Path, decimals: int | None = None) -> Instance:
    """Distances are Euclidean, rounded down to `decimals`. A tick is that last decimal, or finer if a time needs it.

    The default follows the literature: 1 decimal if all coordinates are whole (Solomon), otherwise 2 (Cordeau).
    """
    vertices = _vertices(Path(path))
    if decimals is None:
        whole = all(vertex.x.denominator == vertex.y.denominator == 1 for vertex in vertices)
        decimals = 1 if whole else 2
    if not 0 <= decimals <= MAX_DECIMALS:
        raise DaywiseError(f"decimals must be between 0 and {MAX_DECIMALS}, not {decimals}")
    scale = 10**decimals
    ticks = math.lcm(scale, *(time.denominator for vertex in vertices for time in vertex.times))
    service, opens, closes = np.array([[int(time * ticks) for time in vertex.times] for vertex in vertices], np.int64).T
    travel = _distances([(vertex.x * scale, vertex.y * scale) for vertex in vertices]) * (ticks // scale)
    scores = np.array([float(vertex.score) for vertex in vertices])
    return Instance(scores, service, opens, closes, travel)


def _vertices(path: Path) -> list[_Vertex]:
    with path.open("rb") as file:
        content = file.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise DaywiseError(f"{path}: larger than the limit of {MAX_BYTES:,} bytes")
    lines = enumerate(content.decode("utf-8-sig", "replace").splitlines(), 1)
    rows = [(f"{path}, line {number}", line.split()) for number, line in lines if line.strip()]
    body = rows[_HEADER_LINES:]
    if not body:
        raise DaywiseError(f"{path}: not an OPTW file, which has two lines of header and then a line per vertex")
    if len(body) > MAX_VERTICES:
        raise DaywiseError(f"{path}: {len(body):,} vertices, more than the limit of {MAX_VERTICES:,}")
    vertices = [_vertex(where, words, number) for number, (where, words) in enumerate(body)]
    where, header = rows[0]
    if len(header) == 4 and _number(where, header[2]) >= len(vertices):
        raise DaywiseError(f"{where}: announces {header[2]} vertices after the depot, but {len(vertices) - 1} follow")
    return vertices


def _vertex(where: str, words: Sequence[str], expected: int) -> _Vertex:
    if len(words) < _MIN_WORDS:
        raise DaywiseError(f"{where}: too few values; {_LAYOUT}")
    number, *values = (_number(where, word) for word in (*words[:5], *words[-2:]))
    vertex = _Vertex(*values)
    if number != expected:
        raise DaywiseError(f"{where}: expected vertex {expected}, not {words[0]}; they follow two lines of header")
    between = words[5:-2]  # a frequency, the length of a list, and that list
    if between and len(between) != 2 + _number(where, words[6]):
        raise DaywiseError(f"{where}: {len(words)} values do not fit the length of the list, given as {words[6]}")
    if vertex.service < 0:
        raise DaywiseError(f"{where}: the service time is negative")
    if vertex.closes < vertex.opens:
        raise DaywiseError(f"{where}: the window closes at {words[-1]}, before it opens at {words[-2]}")
    if any(10**MAX_DECIMALS % time.denominator for time in vertex.times):
        raise DaywiseError(f"{where}: a time has more than {MAX_DECIMALS} decimals")
    return vertex


def _number(where: str, word: str) -> Fraction:
    if not _NUMBER.fullmatch(word):
        raise DaywiseError(f"{where}: {word[:40]!r} is not a decimal number below a billion; {_LAYOUT}")
    return Fraction(word)


def _distances(points: Sequence[tuple[Fraction, Fraction]]) -> NDArray[np.int64]:
    """Rounded down exactly: floats alone would make some whole distances one too short."""
    unit = math.lcm(*(value.denominator for point in points for value in point))
    xs, ys = np.array([[int(value * unit) for value in point] for point in points], object).T
    rough = np.array(points, np.float64) @ np.array([1, 1j])  # as complex numbers
    error = _FLOAT_ERROR * np.abs(rough).max()
    distances = np.empty((len(points), len(points)), np.int64)
    for here, row in enumerate(distances):
        near = np.abs(rough - rough[here])
        row[:] = near
        unsure = np.flatnonzero(np.abs(near - near.round()) <= error)
        squares = (xs[unsure] - xs[here]) ** 2 + (ys[unsure] - ys[here]) ** 2
        row[unsure] = [math.isqrt(square) // unit for square in squares]
    return distances
