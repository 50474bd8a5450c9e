import numpy as np
import pytest
from orienteering import EMPTY, value

from daywise.solver import Effort, ils, optw


@pytest.mark.parametrize("with_transitions", [False, True])
def test_ils_keeps_every_rule_and_never_loses(cases, with_transitions):
    for problem, start, _ in cases:
        count = len(problem.score)
        transitions = np.random.default_rng(0).choice([0, 0.5, 1], (count + 1, count)) if with_transitions else None
        assert value(problem, ils(problem, Effort(work=0.2), start, transitions)) >= value(problem, start) - 1e-9


def clashing(scores, service):
    """Stops that all start at time 0, at the depot."""
    count = len(scores) + 1
    return optw([0, *scores], [0, *service], [0] * count, [100] + [0] * len(scores), np.zeros((count, count)))


def test_ils_inserts_by_score_squared_over_shift():
    # Score over shift: 0.4, 0.3, 0.1. Squared: 1.6, 1.8, 0.9. The score alone would choose the last.
    assert ils(clashing([4, 6, 9], [10, 20, 90]), Effort(), EMPTY).tolist() == [2]


@pytest.mark.parametrize(
    ("first", "chosen"), [([0.5, 0.5, 0.5], 1), ([0.2, 0.4, 0.9], 2), ([0.2, 0.2, 0.9], 3), ([0, 0, 0], 1)]
)
def test_ils_tp_inserts_by_score_times_probability_over_shift(first, chosen):
    transitions = np.vstack([np.ones((4, 4)), [0, *first]])
    assert ils(clashing([4, 6, 9], [10, 20, 90]), Effort(), EMPTY, transitions).tolist() == [chosen]


def test_ils_tp_follows_the_stop_before():
    problem = optw([0, 9, 5, 5], [0, 10, 10, 10], [0, 0, 10, 10], [99, 0, 10, 10], np.zeros((4, 4)))
    for liked in (2, 3):
        transitions = np.zeros((5, 4))
        transitions[-1, 1] = transitions[1, liked] = 1
        assert ils(problem, Effort(), EMPTY, transitions).tolist() == [1, liked]
