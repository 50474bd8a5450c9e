import numpy as np
import pytest

from daywise.planning import Effort, optw, solve
from daywise.programme import DaywiseError

ARRAYS = {
    "scores": [50, 4, 5, 6.5],
    "service": [99, 10, 10, 10],
    "opens": [100, 100, 100, 130],
    "closes": [150, 110, 110, 135.0],
    "travel": [[0, 5, 5, 5], [5, 0, 9, 5], [5, 9, 0, 1e12], [5, 5, 5, 0]],
}


def test_routes_name_vertices_and_the_depot_counts_for_nothing():
    solution = solve(optw(**ARRAYS), Effort(work=0.1))
    assert (solution.route.tolist(), solution.starts.tolist(), solution.score) == ([1, 3], [105, 130], 10.5)


def test_a_depot_alone_gives_the_empty_route():
    assert solve(optw([0], [0], [0], [9], [[0]])).route.tolist() == []


def test_the_callers_arrays_stay_as_they_were():
    arrays = {name: np.array(values, float) for name, values in ARRAYS.items()}
    optw(**arrays)
    assert {name: values.tolist() for name, values in arrays.items()} == ARRAYS


@pytest.mark.parametrize(
    ("name", "values", "message"),
    [
        ("scores", [], "one number per vertex"),
        ("scores", [0, np.nan, 1, 1], "scores[1] is nan"),
        ("scores", ["a", 1, 1, 1], "scores must be an array of numbers"),
        ("service", [0, 1, 1], "service must have shape (4,)"),
        ("service", [0, 1, -1, 1], "service[2] is -1: it cannot be negative"),
        ("opens", [100, 100, 100.5, 100], "opens[2] is 100.5: times are whole numbers"),
        ("closes", [150, 99, 110, 135], "closes[1] is 99: that is before the vertex opens"),
        ("closes", [1e10, 110, 110, 135], "use a coarser unit"),
        ("travel", [[0, 1], [1]], "travel must be an array of numbers"),
        ("travel", -np.eye(4, k=1), "travel[0, 1] is -1"),
    ],
)
def test_bad_arrays_are_refused_with_place_and_cause(name, values, message):
    with pytest.raises(DaywiseError) as refused:
        optw(**{**ARRAYS, name: values})
    assert message in str(refused.value)
