from math import sqrt

import numpy as np
import pytest
from builders import activity, programme, showing
from pytest import approx
from sklearn.metrics import ndcg_score, roc_auc_score

from daywise.evaluation import Observations, Results, disagreement
from daywise.evaluation.metrics import Predictions, metric_named, precision
from daywise.programme import Attendee, Crowd, DaywiseError, Level, Pick, Scores


def predictions(scores, truth, offered=None, usual=2):
    offered = np.ones(len(scores)) if offered is None else offered
    return Predictions(np.array([scores], float), np.array([truth], bool), np.array([offered], bool), np.array([usual]))


def test_each_metric_by_hand():
    # The last activity is already known, so its high score counts for nothing.
    given = predictions([1.4, 0.6, 0.5, -0.2, 9], [1, 0, 1, 0, 0], [1, 1, 1, 1, 0])
    errors = {"mae": (0.6 + 0.5) / 4, "rmse": sqrt((0.36 + 0.25) / 4)}
    expected = errors | {"auc": 3 / 4, "precision@k": 1 / 2, "precision@10": 2 / 10, "recall@1": 1 / 2, "recall@3": 1}
    assert {name: metric_named(name)(given)[0] for name in expected} == approx(expected)


def test_ties_at_the_cut_count_as_the_mean_of_their_orders():
    assert precision(predictions([3, 1, 1, 1, 0], [1, 1, 0, 0, 1]), 2) == approx([(1 + 1 / 3) / 2])


def test_auc_agrees_with_scikit_learn_and_needs_both_classes():
    random = np.random.default_rng(0)
    scores, truth, offered = random.integers(0, 5, 60), random.random(60) < 0.3, random.random(60) < 0.8
    found = metric_named("auc")(predictions(scores, truth & offered, offered))
    assert found == approx([roc_auc_score(truth[offered], scores[offered])])
    assert np.isnan(metric_named("auc")(predictions([1, 2], [1, 1])))


@pytest.mark.parametrize("k", [1, 5, 100])
def test_ndcg_agrees_with_scikit_learn_ties_included(k):
    random = np.random.default_rng(0)
    scores, truth = random.integers(0, 8, 60), random.random(60) < 0.3
    assert metric_named(f"ndcg@{k}")(predictions(scores, truth)) == approx([ndcg_score([truth], [scores], k=k)])


@pytest.mark.parametrize("name", ["map", "ndcg", "recall@0", "precision@²"])
def test_an_unknown_metric_lists_the_known(name):
    with pytest.raises(DaywiseError, match="recall@N"):
        metric_named(name)


def test_intervals_redraw_attendees_and_comparisons_are_paired():
    values, seen = np.random.default_rng(0).normal(10, 2, 400), Observations(500)
    for day in range(4):  # The same value four times is no more certain than once.
        seen.add("a", "m", f"day {day}", np.arange(400), values)
        seen.add("b", "m", f"day {day}", np.arange(400), 2 * values)
    seen.add("a", "m", "day 0", [450], [np.nan])
    results = Results(seen)
    figure, ratio = results["a", "m"], results.ratio(("b", "m"), ("a", "m"))
    assert (figure.value, figure.attendees) == (approx(values.mean()), 400)
    assert figure.high - figure.low == approx(2 * 1.96 * values.std() / sqrt(400), rel=0.1)
    assert (ratio.method, ratio.low, ratio.value, ratio.high) == ("b over a", approx(2), approx(2), approx(2))
    with pytest.raises(DaywiseError, match="the methods are"):
        results["c", "m"]


def test_interest_against_attendance():
    event = programme(*(activity(name, showing("10:00-11:00")) for name in "abcde"))
    went = tuple(Pick(name, Level.ATTENDED) for name in "ad")
    people = [Attendee("both", picks=(*map(Pick, "abc"), *went)), Attendee("only likes", picks=(Pick("a"),))]
    crowd = Crowd.of(event, people)
    assert [figure.value for figure in disagreement(crowd)] == approx([1 / 2, 2 / 3])
    who, what = np.array([1, 1, 1, 1, 0], np.int32), np.array([0, 3, 4, 1, 0], np.int32)
    ratings = Scores(event, ("stranger", "both"), who, what, np.array([5, 4, 4, 3, 5.0]))
    assert [figure.value for figure in disagreement(crowd, ratings)] == approx([0, 1 / 3])
    assert disagreement(Crowd.of(event, people[1:])) is None
