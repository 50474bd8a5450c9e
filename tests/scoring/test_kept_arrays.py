from dataclasses import replace

import numpy as np
import pytest

from daywise import Attendee, Guide
from daywise.formats import example
from daywise.scoring.signals import item_similarity, kept_arrays
from daywise.scoring.signals.kept_arrays import kept


@pytest.fixture
def folder(monkeypatch, tmp_path):
    monkeypatch.setenv("DAYWISE_CACHE", str(tmp_path))
    return tmp_path / "fitted"


def number(key, fitted):
    return kept([np.array([key])], lambda: {"number": np.full(1000, fitted)})["number"][0]


def test_a_fit_is_reused_only_for_the_same_inputs(folder):
    assert [number(1, 10), number(1, 20), number(2, 30)] == [10, 10, 30]


def test_a_damaged_file_or_one_with_objects_is_fitted_again(folder):
    number(1, 10)
    [file] = folder.iterdir()
    file.write_bytes(file.read_bytes()[:500])
    assert number(1, 20) == 20
    np.savez(file, number=np.array([{}], object))
    assert number(1, 30) == 30


def test_the_cache_keeps_to_its_size(folder, monkeypatch):
    monkeypatch.setattr(kept_arrays, "MAX_BYTES", 20_000)
    for key in range(5):
        number(key, key)
    assert len(list(folder.iterdir())) == 2


def test_scores_from_the_cache_are_those_of_the_fit(folder, monkeypatch):
    def scores():
        programme = replace(example())
        return Guide(programme).scorer.score([Attendee.of(programme, like=programme.ids[3:6])])

    monkeypatch.setattr(item_similarity, "MIN_KEPT", 1)
    fitted = scores()
    monkeypatch.delattr(item_similarity, "_within")
    assert (scores() == fitted).all()
