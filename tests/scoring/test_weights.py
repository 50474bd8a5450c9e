from dataclasses import replace

import pytest

from daywise.evaluation.simulate import simulate_programme
from daywise.programme import Attendee, Crowd, DaywiseError
from daywise.scoring import Evidence, Ranker, Weights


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


def test_the_keys_of_the_first_version_all_open(tmp_path):
    signals = "likeness contrast taste taste_contrast co_picks time_of_day"
    keys = {
        "base": signals,
        "many_picks": signals,
        "past_days": signals,
        "appeal": "popularity expected_popularity main_category people length crowded_topic",
        "appetite": "base any_picks picks past_days past_picks days_over",
        "priors": "interest skip friend history history_decay",
        "likeness": "words spelling meaning people categories room block colleagues",
    }
    lines = [f"{table}.{key} = 0.25" for table in keys for key in keys[table].split()]
    (tmp_path / "w.toml").write_text("\n".join(["version = 1", *lines]))
    weights = Weights.read(tmp_path / "w.toml")
    assert {getattr(weights, table)[key] for table in keys for key in keys[table].split()} == {0.25}
