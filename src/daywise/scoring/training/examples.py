"""Training examples: the signals that the ranker sees when some of a real crowd's picks are hidden from it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from daywise.programme import LEVELS, Crowd, Level
from daywise.scoring.algebra import TINY, Floats32, Positions, cells, row_sizes
from daywise.scoring.model import Model, suitability
from daywise.scoring.protocol import Evidence
from daywise.scoring.signals.item_bias import ITEM_BIAS_SIGNALS
from daywise.scoring.signals.item_times import ItemTimes
from daywise.scoring.signals.user_context import CONTEXTS, UserContext
from daywise.scoring.signals.user_factors import PICK_SIGNALS
from daywise.scoring.weights import Weights

COLUMNS = (
    *((table, name) for table in CONTEXTS for name in PICK_SIGNALS),
    *(("appeal", name) for name in (*ITEM_BIAS_SIGNALS, "crowded_topic")),
)
"""The table and the key of the weight for each column of the examples' signals."""

FOLDS = 5
ROUNDS = 3
SHOWN_PICKS = (0, 1, 2, 3, 3, 3, 5, 8, 15)
"""How many of an attendee's picks a split may show. Mostly few, as with real newcomers."""
# These bound the time and the memory of a fit, whatever the size of the event.
MAX_TESTED = 80
MAX_DAYS = 4
SAMPLED_ACTIVITIES = 80
"""For each attendee, besides their hidden picks."""

Mask = NDArray[np.bool_]


@dataclass(frozen=True, slots=True)
class Examples:
    """A row for each sampled pair of an attendee and an activity, grouped by attendee.

    Attributes:
        signals: (examples, COLUMNS).
        picked: 1 for a hidden pick, else 0.
        sample_weight: How many pairs each example stands for.
        group_sizes: For each attendee, their number of examples.
        bias_signals: (attendees, USER_BIAS_SIGNALS).
    """

    signals: Floats32
    picked: Floats32
    sample_weight: Floats32
    group_sizes: Positions
    bias_signals: Floats32

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        return cls(
            signals=np.concatenate([part.signals for part in parts]),
            picked=np.concatenate([part.picked for part in parts]),
            sample_weight=np.concatenate([part.sample_weight for part in parts]),
            group_sizes=np.concatenate([part.group_sizes for part in parts]),
            bias_signals=np.concatenate([part.bias_signals for part in parts]),
        )

    @property
    def attendee(self) -> Positions:
        """Whose each example is."""
        return np.repeat(np.arange(len(self.group_sizes)), self.group_sizes)


@dataclass(frozen=True, slots=True)
class _Split:
    """Which of the crowd's picks are `shown`, and which attendees may be `tested` on the rest."""

    shown: Mask
    tested: Mask
    day: date | None = None


def examples_of(crowd: Crowd, picks: csr_array, weights: Weights, random: np.random.Generator) -> Iterator[Examples]:
    """Examples from each of the situations that the ranker meets. `picks` is the crowd's matrix of wanted picks."""
    attendee, activity = cells(picks)
    for split in _splits(crowd, picks, random):
        shown = Crowd(
            crowd.programme,
            crowd.attendees,
            attendee[split.shown].astype(np.int32),
            activity[split.shown].astype(np.int32),
            np.full(split.shown.sum(), LEVELS.index(Level.LIKE), np.int8),
        )
        tested = random.permutation(np.flatnonzero(split.tested))[:MAX_TESTED]
        yield _sample(Model(Evidence(shown, day=split.day), weights), tested, picks, random)


def _splits(crowd: Crowd, picks: csr_array, random: np.random.Generator) -> Iterator[_Split]:
    attendee, activity = cells(picks)

    # Newcomers with a few picks: beside a crowd, and alone.
    for with_crowd in (True, False) * ROUNDS:
        fold_of = random.permutation(len(crowd)) % FOLDS
        limits = random.choice(SHOWN_PICKS, len(crowd))
        random_rank = np.lexsort((random.random(len(attendee)), attendee)) - picks.indptr[attendee]
        among_first = random_rank < limits[attendee]
        for fold in range(FOLDS):
            in_fold = fold_of == fold
            yield _Split(np.where(in_fold[attendee], among_first, with_crowd), in_fold & (row_sizes(picks) > limits))

    # A morning during the event: the others have picked for the days ahead, or nobody has.
    times = ItemTimes.of(crowd.programme)
    later_days = crowd.programme.days[1:]
    for day in later_days[:: len(later_days) // MAX_DAYS + 1]:
        is_past = times.past(day)[activity]
        has_past = np.bincount(attendee, is_past, len(crowd)) > 0
        has_future = np.bincount(attendee, ~is_past, len(crowd)) > 0
        for fold in range(FOLDS):
            in_fold = fold_of == fold
            tested = in_fold & has_past & has_future
            yield _Split(is_past | ~in_fold[attendee], tested, day)
            yield _Split(is_past, tested, day)


def _sample(model: Model, tested: Positions, picks: csr_array, random: np.random.Generator) -> Examples:
    """All of these attendees' hidden picks, and an importance sample of what they did not pick."""
    shown = model.crowd_picks[tested]
    truth = picks[tested].toarray()
    context = UserContext.of(shown, model.past)
    signals = model.user_factors.signals(shown)

    # Likely activities matter most to a ranking, so they are sampled most.
    candidates = (shown.toarray() == 0) & model.features.offered & ~model.past
    chance = suitability(signals.similarity) * candidates
    chance = SAMPLED_ACTIVITIES * chance / chance.sum(1, keepdims=True).clip(TINY)
    chance = np.maximum(chance, truth).clip(0, 1) * candidates
    rows, activities = np.nonzero(random.random(chance.shape) < chance)

    units = np.eye(len(PICK_SIGNALS), dtype=np.float32)
    pick_signals = np.column_stack([signals.blend(np.tile(unit, (len(tested), 1)))[rows, activities] for unit in units])
    by_context = [pick_signals * share[rows, None] for share in context.contexts.T]
    density = model.item_similarity.density[activities] * (context.pick_counts > 0)[rows]
    return Examples(
        signals=np.column_stack([*by_context, model.item_bias.signals[activities], density]),
        picked=truth[rows, activities],
        sample_weight=1 / chance[rows, activities],
        group_sizes=np.bincount(rows, minlength=len(tested)),
        bias_signals=context.bias_signals,
    )
