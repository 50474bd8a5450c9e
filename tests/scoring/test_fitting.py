from dataclasses import replace

import numpy as np
import pytest

from daywise.evaluation import evaluate, splits
from daywise.evaluation.simulate import simulate_crowd, simulate_programme
from daywise.formats.picks.editions import read_edition
from daywise.programme import Attendee, Crowd, DaywiseError, Pick
from daywise.scoring import Evidence, Ranker, Weights, method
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


def test_weights_survive_a_file_and_the_environment_chooses_it(tmp_path, monkeypatch):
    shipped = Weights.read()
    changed = replace(shipped, appetite={**shipped.appetite, "base": -3})
    changed.write(tmp_path / "weights.toml")
    evidence = Evidence(Crowd.of(simulate_programme(activities=20)))
    before = Ranker(evidence).score([Attendee()])
    monkeypatch.setenv("DAYWISE_WEIGHTS", str(tmp_path / "weights.toml"))
    assert Weights.read() == changed
    assert (Ranker(evidence).score([Attendee()]) < before / 5).all()


def test_a_file_may_hold_only_some_weights(tmp_path):
    (tmp_path / "w").write_text("version = 1\n[priors]\nfriend = 2")
    assert Weights.read(tmp_path / "w") == replace(Weights.read(), priors={**Weights.read().priors, "friend": 2})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{", "cannot be read"),
        ("version = 2", "version = 1"),
        ("version = 1\nbase = 3", "not one of the tables"),
        ("version = 1\n[base]\nluck = 1", "no weight 'luck'"),
        ("version = 1\n[base]\ntaste = nan", "must be a number"),
        ("version = 1\n[base]\ntaste = 'high'", "must be a number"),
        ("version = 1\n[likeness]\nwords = -1", "from 0"),
    ],
)
def test_bad_weights_name_the_file_and_the_cause(tmp_path, text, message):
    (tmp_path / "w.toml").write_text(text)
    with pytest.raises(DaywiseError, match=rf"w\.toml.*{message}"):
        Weights.read(tmp_path / "w.toml")
