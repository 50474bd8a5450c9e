import numpy as np
import pytest

from daywise.evaluation import evaluate, splits
from daywise.evaluation.simulate import simulate_crowd, simulate_programme
from daywise.formats.picks.editions import read_edition
from daywise.programme import Attendee, Crowd, DaywiseError, Pick
from daywise.scoring import Ranker, Weights, method
from daywise.scoring.training import fit_weights


def test_a_fit_learns_what_drives_the_picks():
    event, random = simulate_programme(activities=80, days=2), np.random.default_rng(0)
    fame = random.lognormal(0, 1.3, 80)
    herd = [random.choice(event.ids, 8, replace=False, p=fame / fame.sum()).tolist() for _ in range(150)]
    herd = Crowd.of(event, [Attendee(str(k), picks=tuple(map(Pick, picks))) for k, picks in enumerate(herd)])
    by_fame, by_taste = fit_weights([herd]), fit_weights([simulate_crowd(event, 150, picks=8)])
    assert by_fame.appeal["popularity"] > by_taste.appeal["popularity"]
    assert sum(by_fame.base.values()) < sum(by_taste.base.values()) - 0.3
    assert by_fame.priors == Weights.read().priors


def test_a_fit_refuses_too_few_picks():
    with pytest.raises(DaywiseError, match="needs 20 attendees"):
        fit_weights([simulate_crowd(simulate_programme(activities=30), 10)])


def test_weights_fitted_elsewhere_beat_the_papers_and_are_calibrated(data):
    earlier, later = (read_edition(data / "conferences" / name) for name in ("chi2013", "chi2014"))
    weights = fit_weights([earlier])
    results = evaluate(later, {"default": method("default", weights), "papers": "devir-content"}, "three-likes")
    assert results.ratio(("default", "precision@10"), ("papers", "precision@10")).low > 1.2
    split = next(iter(splits(later, "three-likes")))
    scores = Ranker(split.evidence, weights).score([split.evidence.crowd.attendee(id) for id in split.tested])
    assert scores[scores < 1].sum() == pytest.approx(split.truth.sum(), rel=0.3)
