"""How alike each two activities are, from the programme alone."""

from collections.abc import Mapping

import numpy as np
from scipy.sparse import csr_array, hstack

from daywise.scoring.algebra import Floats32, Positions, low_rank_factors, row_dots, scaled
from daywise.scoring.signals import kernels as loops
from daywise.scoring.signals.item_features import Catalogue
from daywise.scoring.text.words import Words, membership

RANK = 128
STEPS = 127
CHUNK = 250_000  # cells to work on at a time, to stay in the processor's cache
OWN = 0.05
"""What an activity shares with no other. Without it, one that says next to nothing would equal its nearest."""


class Likeness:
    """A correlation for each pair of activities: 0 on average, near 1 for twins.

    Attributes:
        steps: The correlations in 127ths, with zeros on the diagonal. A byte each keeps 20,000 activities to 400 MB.
        topics: (activities, rank), whose rows' dot products approximate the correlations.
        echo: The correlations times `topics`.
        crowding: How many close neighbours each activity has, standardised.
    """

    def __init__(self, catalogue: Catalogue, weights: Mapping[str, float]) -> None:
        kernel = _products(catalogue, weights)
        _centre(kernel)
        _normalise(kernel)
        _smooth(kernel, [(catalogue.blocks, weights["block"]), (catalogue.people, weights["colleagues"])])
        _normalise(kernel)
        _centre(kernel)
        self.topics = low_rank_factors(kernel.__matmul__, catalogue.size, RANK)
        np.fill_diagonal(kernel, 0)
        self.echo = kernel @ self.topics
        spread = np.sqrt(row_dots(kernel, kernel))
        self.crowding = np.clip((spread - spread.mean()) / (spread.std() + 0.05), -2, 2)
        kernel *= STEPS
        self.steps = np.rint(kernel.clip(-STEPS, STEPS, kernel), kernel).astype(np.int8)

    @staticmethod
    def of(catalogue: Catalogue, weights: Mapping[str, float]) -> "Likeness":
        return catalogue.part((Likeness, *weights.items()), lambda: Likeness(catalogue, weights))

    def between(self, position: int) -> Floats32:
        """The likeness of one activity to each other."""
        return self.steps[position] / np.float32(STEPS)

    def sums(self, picks: csr_array) -> Floats32:
        """(attendees, activities): the likeness to all of each one's picks together."""
        sums = loops.sum_rows(self.steps, *loops.pattern(picks))
        sums /= STEPS
        return sums

    def nearest(self, picks: csr_array, who: Positions, targets: Positions) -> tuple[Positions, Floats32]:
        """For each (who, target), the pick most like the target (-1 if none is), and how alike the two are."""
        found = loops.nearest_picks(self.steps, *loops.pattern(picks), who.astype(np.int64), targets.astype(np.int64))
        return found, np.where(found < 0, 0, self.steps[targets, found] / STEPS).astype(np.float32)


def _products(catalogue: Catalogue, weights: Mapping[str, float]) -> Floats32:
    """The weighted sum of the cosines in each part."""
    parts = {
        "words": catalogue.words.counts((2, 2, 0, 1)),
        "spelling": _letter_groups(catalogue.words),
        "people": catalogue.people,
        "categories": catalogue.categories,
        "room": catalogue.rooms,
    }
    sparse = hstack([_tf_idf(counts) * weights[name] ** 0.5 for name, counts in parts.items()], "csr", np.float32)
    dense = np.zeros((catalogue.size, 1), np.float32)
    if weights["meaning"] and catalogue.meanings is not None:
        centred = catalogue.meanings - catalogue.meanings.mean(1, keepdims=True)
        dense = np.hstack(
            centred * (weights["meaning"] ** 0.5 / (np.linalg.norm(centred, axis=2, keepdims=True) + 1e-3))
        )
    # A column that many activities share is quicker as part of the dense product.
    common = np.bincount(sparse.indices, minlength=sparse.shape[1]) > catalogue.size / 10
    dense, sparse = np.hstack([dense, sparse[:, common].toarray()]), sparse[:, ~common]
    kernel, columns = dense @ dense.T, sparse.T.tocsr()
    loops.add_products(kernel, (*loops.pattern(sparse), sparse.data), (*loops.pattern(columns), columns.data))
    kernel[np.diag_indices_from(kernel)] += OWN
    return kernel


def _letter_groups(words: Words) -> csr_array:
    """Counts of the headlines' runs of four letters, which link a word to its relatives and compounds."""
    counts, names = words.counts((1, 1, 0, 0)), list(words.columns)
    used = np.unique(counts.indices)
    padded = (f" {names[column]} " for column in used.tolist())
    return counts[:, used] @ membership([[word[k : k + 4] for k in range(len(word) - 3)] for word in padded])


def _tf_idf(counts: csr_array) -> csr_array:
    holders = np.bincount(counts.indices, minlength=counts.shape[1])
    # What only one activity has links nothing, but a little of it stays: it shows how much else the activity is about.
    rarity = np.log((counts.shape[0] + 1) / holders.clip(1)) * np.where(holders > 1, 1, 0.5)
    weighted = scaled(csr_array((1 + np.log(counts.data), counts.indices, counts.indptr), counts.shape), columns=rarity)
    return scaled(weighted, rows=1 / (np.sqrt(weighted.power(2).sum(1)) + 1e-9))


def _centre(kernel: Floats32) -> None:
    means = kernel.mean(1)
    kernel -= means
    kernel -= (means - means.mean())[:, None]


def _normalise(kernel: Floats32) -> None:
    scale = 1 / np.sqrt(kernel.diagonal().clip(1e-6))
    kernel *= scale
    kernel *= scale[:, None]


def _smooth(kernel: Floats32, groupings: list[tuple[csr_array, float]]) -> None:
    """Lets each activity take on a share of the average of each group that it is in, such as its speakers' work."""
    means = hstack([scaled(members, columns=1 / members.sum(0)) for members, _ in groupings], "csr").T.tocsr()
    shares = hstack([scaled(members, rows=share / members.sum(1).clip(1)) for members, share in groupings], "csr")
    step = max(16, CHUNK // len(kernel))
    for side in (kernel, kernel.T):
        for first in range(0, len(kernel), step):
            side[:, first : first + step] += shares @ (means @ side[:, first : first + step])
