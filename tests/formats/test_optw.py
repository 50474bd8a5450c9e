import math

import numpy as np
import pytest

from daywise.formats.optw import read_optw
from daywise.programme import DaywiseError

SMALL = """4 1 2 1
0 200
0 0 0 0 0 0 0 0 100
1 3 4 10 7 1 1 1 20 30
2 1 1 5 9 1 2 1 2 0 90
"""


@pytest.fixture
def read(tmp_path):
    def write_and_read(text, decimals=None):
        (tmp_path / "small.txt").write_bytes(text.encode())
        return read_optw(tmp_path / "small.txt", decimals)

    return write_and_read


@pytest.mark.parametrize("text", [SMALL, "\ufeff" + SMALL.replace("\n", "\r\n\r\n").replace(" ", "\t")])
def test_reads_scores_times_and_distances_in_ticks(read, text):
    assert [values.tolist() for values in read(text)] == [
        [0, 7, 9],
        [0, 100, 50],
        [0, 200, 0],
        [1000, 300, 900],
        [[0, 50, 14], [50, 0, 36], [14, 36, 0]],
    ]


def test_fractional_coordinates_get_two_decimals_unless_told(read):
    text = SMALL.replace("2 1 1 5", "2 1.5 1 5")
    assert [read(text, decimals).travel[0, 2] for decimals in (None, 0, 3)] == [180, 1, 1802]


def test_times_finer_than_distances_are_kept_exactly(read):
    instance = read(SMALL.replace("3 4 10", "3 4 10.5"), 0)
    assert (instance.service.tolist(), instance.travel[0].tolist()) == ([0, 21, 10], [0, 10, 2])


def test_distances_are_rounded_down_exactly(read):
    points = np.random.default_rng(0).integers(0, 40, (60, 2)) * 10 + 7  # many whole distances, off the floats' grid
    text = "x\nx\n" + "".join(f"{n} {x / 100} {y / 100} 0 1 0 9\n" for n, (x, y) in enumerate(points))
    exact = [[math.isqrt((x - u) ** 2 + (y - v) ** 2) for u, v in points.tolist()] for x, y in points.tolist()]
    assert read(text, 2).travel.tolist() == exact


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (SMALL, "", "not an OPTW file"),
        ("4 1 2 1\n0 200\n", "", "line 3: expected vertex 0, not 2"),
        ("4 1 2 1", "4 1 3 1", "line 1: announces 3 vertices after the depot, but 2 follow"),
        ("3 4 10", "3 nan 10", "line 4: 'nan' is not a decimal number"),
        ("3 4 10", "3 1e999999999 10", "line 4: '1e999999999' is not a decimal number"),
        ("3 4 10", "3 4 -10", "line 4: the service time is negative"),
        ("3 4 10", "3 4 0.1234567", "line 4: a time has more than 6 decimals"),
        ("20 30", "30 20", "line 4: the window closes at 20, before it opens at 30"),
        (" 0 90\n", " 0", "line 5: 10 values do not fit"),
        (" 9 1 2 1 2 0 90", "", "line 5: too few values"),
        pytest.param("0 90\n", "0 90\n" + "1\n" * 5000, "more than the limit of 5,000", id="vertices"),
        pytest.param("0 90\n", " " * 2_000_000, "larger than the limit", id="bytes"),
    ],
)
def test_bad_files_are_refused_with_place_and_cause(read, old, new, message):
    with pytest.raises(DaywiseError, match=f"small.txt.*{message}"):
        read(SMALL.replace(old, new))


def test_a_standard_file_of_each_layout(data):
    solomon, cordeau = read_optw(data / "optw/c101.txt"), read_optw(data / "optw/pr11.txt")
    assert (len(solomon.scores), solomon.closes[0], solomon.travel[0, 1]) == (101, 12360, 186)
    assert (len(cordeau.scores), cordeau.closes[0], cordeau.travel[0, 1]) == (49, 100000, 6088)
