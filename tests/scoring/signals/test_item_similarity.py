import numpy as np
import pytest
from scipy.sparse import csr_array

from daywise.evaluation.simulate import simulate_programme
from daywise.scoring import Weights
from daywise.scoring.signals import item_similarity
from daywise.scoring.signals.item_features import ItemFeatures
from daywise.scoring.signals.item_similarity import ItemSimilarity

SIZE = 500
FEATURES = ItemFeatures.of(simulate_programme(activities=SIZE, days=2))
ALL = np.arange(FEATURES.size)


@pytest.fixture(params=[1000, 110], ids=["one cluster", "five"])
def similarity(request, monkeypatch):
    monkeypatch.setattr(item_similarity, "MAX_CLUSTER", request.param)
    return ItemSimilarity(FEATURES, Weights.read().likeness)


def test_all_ways_of_asking_agree(similarity):
    matrix = similarity.between(ALL, ALL)
    assert matrix == pytest.approx(matrix.T, abs=0.01)
    assert not matrix.diagonal().any()
    picks = (np.random.default_rng(0).random((6, len(ALL))) < 0.02).astype(np.float32)
    assert similarity.sums(csr_array(picks)) == pytest.approx(picks @ matrix, abs=1e-4)
    assert similarity.neighbour_factors == pytest.approx(matrix @ similarity.factors, abs=1e-3)
    _, nearest = similarity.nearest(csr_array(picks), np.zeros_like(ALL), ALL)
    assert nearest == pytest.approx((picks[0] * matrix).max(1), abs=1e-4)


def test_clusters_keep_the_similarity_in_a_fraction_of_the_memory(monkeypatch):
    whole = ItemSimilarity(FEATURES, Weights.read().likeness)
    monkeypatch.setattr(item_similarity, "MAX_CLUSTER", 110)
    clustered = ItemSimilarity(FEATURES, Weights.read().likeness)
    assert clustered._pairs.within.nbytes < whole._pairs.within.nbytes / 4
    assert np.corrcoef(whole.between(ALL, ALL).ravel(), clustered.between(ALL, ALL).ravel())[0, 1] > 0.95
