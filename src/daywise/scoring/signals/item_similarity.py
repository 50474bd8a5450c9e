"""How alike each two activities are, from the programme alone.

Pairs are kept one by one only within clusters of like activities, and as factors between them, so that time and memory
grow with the programme and not with its square. Most programmes are one cluster.
"""

from collections.abc import Iterator, Mapping
from functools import partial
from inspect import getfile
from math import ceil
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack

from daywise.scoring.algebra import Floats32, Positions, low_rank_factors, row_dots, scaled
from daywise.scoring.signals import kernels
from daywise.scoring.signals.item_correlation import MIN_VARIANCE, ItemCorrelation
from daywise.scoring.signals.item_features import ItemFeatures
from daywise.scoring.signals.kept_arrays import Arrays, kept

RANK = 128
"""Factors enough for the subjects of a large programme."""
RANK_ACROSS = 256
"""Twice as many, since between clusters the factors are all that there is."""
MAX_CLUSTER = 3000
"""Activities. Each costs this many bytes."""
MIN_KEPT = 1500
"""Activities. Fewer are fitted about as quickly as they are read from the cache."""
SPLIT_ROUNDS = 8
"""Of 2-means, for each cut of a cluster in two."""
QUANTISATION = 127
"""A correlation is stored in one signed byte."""
DENSITY_SLACK = 0.05
"""Added to the standard deviation of the densities, so that near-equal ones are not blown up."""
MAX_DENSITY = 2
"""In standard deviations, so that a long series of twins is no outlier."""
CHUNK_CELLS = 250_000
"""How much to smooth at a time, to stay in the processor's cache."""
MIN_CHUNK_COLUMNS = 16
"""One line of that cache."""


class ItemSimilarity:
    """A correlation for each pair of activities: 0 on average, near 1 for twins, and 0 for an activity with itself.

    Args:
        weights: The table `likeness`.

    Attributes:
        factors: (activities, rank), whose rows' dot products approximate the correlations.
        neighbour_factors: The correlations times `factors`.
        density: How many close neighbours each activity has, standardised.
    """

    def __init__(self, features: ItemFeatures, weights: Mapping[str, float]) -> None:
        size = features.size
        correlation = ItemCorrelation(features, weights)
        groupings = [(features.blocks, weights["block"]), (features.people, weights["colleagues"])]
        fit = partial(self._fit, correlation, groupings, size)
        arrays = fit() if size < MIN_KEPT else kept(_inputs(correlation, groupings), fit)
        self._pairs = kernels.Pairs(*(arrays[name] for name in kernels.Pairs._fields))
        cluster = self._pairs.cluster
        self._clusters = [np.flatnonzero(cluster == number) for number in range(cluster.max() + 1)]
        self._across_by_cluster = [self._pairs.across[members] for members in self._clusters]
        self.factors = arrays["factors"]
        self.neighbour_factors = arrays["neighbour_factors"]
        self.density = arrays["density"]

    def _fit(self, correlation: ItemCorrelation, groupings: list[tuple[csr_array, float]], size: int) -> Arrays:
        across = _factors_across(correlation, groupings, size)
        self._clusters = _clusters(across, np.arange(size), ceil(size / MAX_CLUSTER))
        self._pairs = kernels.Pairs(
            within=np.zeros((size, max(map(len, self._clusters))), np.int8),
            across=np.ascontiguousarray(across * QUANTISATION**0.5, np.float32),
            cluster=np.zeros(size, np.int64),
            column=np.zeros(size, np.int64),
        )
        diagonal = np.empty(size, np.float32)
        lengths = np.empty(size, np.float32)
        for number, members in enumerate(self._clusters):
            # Every step works in place, since this matrix is most of the ranker's memory.
            matrix = _within(correlation, groupings, across, members)
            diagonal[members] = matrix.diagonal()
            np.fill_diagonal(matrix, 0)
            lengths[members] = np.sqrt(row_dots(matrix, matrix))
            matrix *= QUANTISATION
            matrix.clip(-QUANTISATION, QUANTISATION, out=matrix)
            self._pairs.within[members, : len(members)] = np.rint(matrix, out=matrix)
            self._pairs.cluster[members] = number
            self._pairs.column[members] = np.arange(len(members))

        factors = low_rank_factors(lambda vectors: self._times(vectors) + diagonal[:, None] * vectors, size, RANK)
        standardised = (lengths - lengths.mean()) / (lengths.std() + DENSITY_SLACK)
        return {
            **self._pairs._asdict(),
            "factors": factors,
            "neighbour_factors": self._times(factors),
            "density": standardised.clip(-MAX_DENSITY, MAX_DENSITY),
        }

    @classmethod
    def of(cls, features: ItemFeatures, weights: Mapping[str, float]) -> Self:
        """Built once for each set of features and weights."""
        return features.memo.get((cls, *weights.items()), lambda: cls(features, weights))

    def to(self, position: int) -> Floats32:
        """The similarity of each activity to this one."""
        return self.between(np.array([position]), np.arange(len(self.density)))[0]

    def between(self, rows: Positions, columns: Positions) -> Floats32:
        """(rows, columns): the similarity of each of some activities to each of some others."""
        pairs = self._pairs
        values = pairs.across[rows] @ pairs.across[columns].T
        kernels.put_within(pairs, np.asarray(rows, np.int64), np.asarray(columns, np.int64), values)
        return np.divide(values, QUANTISATION, out=values)

    def sums(self, picks: csr_array) -> Floats32:
        """(attendees, activities): the similarity to all of each one's picks together."""
        if len(self._clusters) == 1:
            sums = kernels.sum_rows(self._pairs.within, kernels.pattern(picks))
        else:
            sums = np.empty(picks.shape, np.float32)
            for number, members in enumerate(self._clusters):
                inside = scaled(picks, columns=(self._pairs.cluster == number).astype(np.float32)).copy()
                inside.eliminate_zeros()
                part = (picks - inside) @ self._pairs.across @ self._across_by_cluster[number].T
                part += kernels.sum_rows(self._pairs.within, kernels.pattern(inside))[:, : len(members)]
                sums[:, members] = part
        sums /= QUANTISATION
        return sums

    def nearest(self, picks: csr_array, rows: Positions, targets: Positions) -> tuple[Positions, Floats32]:
        """For each (row of picks, target), the pick most like the target (-1 if none is), and how alike the two are."""
        nearest, similarity = kernels.nearest_picks(
            self._pairs, kernels.pattern(picks), rows.astype(np.int64), targets.astype(np.int64)
        )
        return nearest, similarity / np.float32(QUANTISATION)

    def _times(self, vectors: Floats32) -> Floats32:
        across = self._pairs.across
        everywhere = across.T @ vectors
        product = np.empty_like(vectors)
        for members in self._clusters:
            elsewhere = everywhere - across[members].T @ vectors[members]
            own = vectors[members]
            # A few rows at a time are widened in the processor's cache.
            for rows in np.array_split(members, ceil(len(members) ** 2 / CHUNK_CELLS)):
                within = self._pairs.within[rows, : len(members)].astype(np.float32)
                product[rows] = within @ own + across[rows] @ elsewhere
        product /= QUANTISATION
        return product


def _inputs(correlation: ItemCorrelation, groupings: list[tuple[csr_array, float]]) -> Iterator[NDArray[Any]]:
    """All that a fit depends on. That includes the code, so that another release fits afresh."""
    yield from correlation.parts
    for groups, share in groupings:
        yield from (groups.indices, groups.indptr, np.array([share]))
    for code in (ItemSimilarity, ItemCorrelation, kernels, low_rank_factors):
        yield np.fromfile(getfile(code), np.uint8)


def _factors_across(correlation: ItemCorrelation, groupings: list[tuple[csr_array, float]], size: int) -> Floats32:
    """The factors that stand for pairs in different clusters. One cluster needs none."""
    if size <= MAX_CLUSTER:
        return np.zeros((size, 0), np.float32)
    factors = low_rank_factors(correlation.times, size, RANK_ACROSS)
    shares, means = _smoothing(groupings, np.arange(size))
    return (factors + shares @ (means @ factors)) / (1 + shares.sum(1))[:, None]


def _clusters(factors: Floats32, members: Positions, count: int) -> list[Positions]:
    """Bisecting 2-means, with each cut placed so that the clusters come out equally large."""
    if count == 1:
        return [np.sort(members)]
    points = factors[members]
    cut = len(members) * (count // 2) // count
    direction = points[row_dots(points, points).argmax()]
    for _ in range(SPLIT_ROUNDS):
        order = np.argsort(points @ direction)
        direction = points[order[cut:]].mean(0) - points[order[:cut]].mean(0)
    lower = _clusters(factors, members[order[:cut]], count // 2)
    return lower + _clusters(factors, members[order[cut:]], count - count // 2)


def _within(
    correlation: ItemCorrelation, groupings: list[tuple[csr_array, float]], across: Floats32, members: Positions
) -> Floats32:
    """(members, members): the correlations once each activity has taken on some of its groups', centred again."""
    matrix = correlation.among(members)
    shares, means = _smoothing(groupings, members)
    width = max(MIN_CHUNK_COLUMNS, CHUNK_CELLS // len(matrix))
    for side in (matrix, matrix.T):
        for first in range(0, len(matrix), width):
            chunk = side[:, first : first + width]
            chunk += shares @ (means @ chunk)

    scales = 1 / np.sqrt(matrix.diagonal().clip(MIN_VARIANCE))
    matrix *= scales
    matrix *= scales[:, None]
    elsewhere = across.sum(0) - across[members].sum(0)
    row_means = (matrix.sum(1) + across[members] @ elsewhere) / len(across)
    matrix -= row_means
    matrix -= (row_means - row_means.mean())[:, None]
    return matrix


def _smoothing(groupings: list[tuple[csr_array, float]], members: Positions) -> tuple[csr_array, csr_array]:
    """How much each activity takes on of each group that it is in, such as a speaker's work; and the groups' means."""
    shares = []
    means = []
    for groups, share in groupings:
        groups = groups[members]
        shares.append(scaled(groups, rows=share / groups.sum(1).clip(1)))
        means.append(scaled(groups, columns=1 / groups.sum(0).clip(1)))
    return hstack(shares, "csr"), hstack(means, "csr").T.tocsr()
