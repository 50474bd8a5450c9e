import numpy as np
import pytest
from scipy.sparse import csr_array

from daywise.scoring.signals import item_neighbours
from daywise.scoring.signals.item_neighbours import ItemNeighbours


def cosines(picks):
    weights = ((picks.sum(1) + item_neighbours.ATTENDEE_PRIOR) / item_neighbours.USUAL_PICKS) ** item_neighbours.DAMPING
    together = picks.T @ (weights[:, None] * picks)
    lengths = np.sqrt(together.diagonal() + item_neighbours.SHRINKAGE)
    return together * (1 - np.eye(len(together))) / np.outer(lengths, lengths)


def signal(crowd, picks):
    total = np.zeros(picks.shape, np.float32)
    neighbours = ItemNeighbours(csr_array(crowd), np.ones(crowd.shape[1], np.float32))
    neighbours.add_signal(csr_array(picks), np.ones(len(picks), np.float32), total)
    return total


def test_the_signal_is_the_standardised_sum_of_cosines():
    crowd = (np.random.default_rng(0).random((200, 60)) < 0.1).astype(np.float32)
    sums = crowd[:9] @ cosines(crowd)
    spread = np.sqrt(sums.var(1, keepdims=True) + item_neighbours.MIN_VARIANCE)
    assert signal(crowd, crowd[:9]) == pytest.approx((sums - sums.mean(1, keepdims=True)) / spread, abs=1e-3)


def test_a_large_programme_keeps_the_nearest():
    crowd = (np.random.default_rng(0).random((400, 500)) < 0.1).astype(np.float32)
    found = signal(crowd, np.eye(500, dtype=np.float32)[:1])[0]
    kept = found > found.min()
    assert 0.9 * item_neighbours.MAX_NEIGHBOURS < kept.sum() <= item_neighbours.MAX_NEIGHBOURS
    assert cosines(crowd)[0, kept].min() > cosines(crowd)[0, ~kept].max()
