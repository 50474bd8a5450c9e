"""Training examples: the signals that the ranker sees when some of a real crowd's picks are hidden from it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from daywise.programme import Crowd, Programme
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
SAMPLED_ACTIVITIES = 50
"""For each attendee, besides their hidden picks."""

# Adapting to an event runs whenever its crowd changes, so it stops at this many attendees or cells.
MAX_EVENT_TESTED = 500
MAX_EVENT_CELLS = 4_000_000
MAX_EVENT_CROWD = 3500
"""A sample of which one fold usually holds enough to test."""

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
    """Which of the crowd's picks are `shown`, and which attendees are `tested` on the rest."""

    shown: Mask
    tested: Positions
    day: date | None = None


def examples_of(crowd: Crowd, picks: csr_array, weights: Weights, random: np.random.Generator) -> Iterator[Examples]:
    """From a past event, for each of the situations that the ranker meets. `picks` is the crowd's wanted picks."""
    splits: list[_Split] = []
    for with_crowd in (True, False) * ROUNDS:
        splits += _newcomers(picks, random, with_crowd)
    later_days = crowd.programme.days[1:]
    for day in later_days[:: len(later_days) // MAX_DAYS + 1]:
        for with_crowd in (True, False):
            splits += _mornings(crowd.programme, picks, day, random, with_crowd)
    for split in splits:
        yield _sample(Evidence(crowd), picks, split, weights, random)


def event_examples(
    evidence: Evidence, picks: csr_array, weights: Weights, random: np.random.Generator
) -> Iterator[Examples]:
    """From the event at hand, for the situation that it is in."""
    wanted = min(MAX_EVENT_TESTED, MAX_EVENT_CELLS // picks.shape[1])
    picks = picks[np.sort(random.permutation(picks.shape[0])[:MAX_EVENT_CROWD])]
    situations = [_newcomers(picks, random, with_crowd=True, max_tested=wanted)]
    if day := evidence.day:
        situations.append(_mornings(evidence.programme, picks, day, random, with_crowd=True, max_tested=wanted))
    for splits in situations:
        tested = 0
        for split in splits:
            yield _sample(evidence, picks, split, weights, random)
            tested += len(split.tested)
            if tested >= wanted:
                break


def _newcomers(
    picks: csr_array, random: np.random.Generator, with_crowd: bool, max_tested: int = MAX_TESTED
) -> Iterator[_Split]:
    """People with a few picks: beside a crowd, or among only their like."""
    attendee, _ = cells(picks)
    counts = row_sizes(picks)
    limits = random.choice(SHOWN_PICKS, len(counts))
    # Adding the attendee's number sorts their picks together, in random order.
    random_rank = np.argsort(attendee + random.random(len(attendee))) - picks.indptr[attendee]
    among_first = random_rank < limits[attendee]
    for in_fold, tested in _folds(counts > limits, random, max_tested):
        yield _Split(np.where(in_fold[attendee], among_first, with_crowd), tested)


def _mornings(
    programme: Programme,
    picks: csr_array,
    day: date,
    random: np.random.Generator,
    with_crowd: bool,
    max_tested: int = MAX_TESTED,
) -> Iterator[_Split]:
    """A morning during the event: the others have picked for the days ahead, or nobody has."""
    attendee, activity = cells(picks)
    is_past = ItemTimes.of(programme).past(day)[activity]
    has_past = np.bincount(attendee, is_past, picks.shape[0]) > 0
    has_future = np.bincount(attendee, ~is_past, picks.shape[0]) > 0
    for in_fold, tested in _folds(has_past & has_future, random, max_tested):
        yield _Split(is_past | (with_crowd & ~in_fold[attendee]), tested, day)


def _folds(eligible: Mask, random: np.random.Generator, max_tested: int) -> Iterator[tuple[Mask, Positions]]:
    """Who is in each fold, and those of them to test."""
    fold_of = random.permutation(len(eligible)) % FOLDS
    for fold in range(FOLDS):
        in_fold = fold_of == fold
        if (in_fold & eligible).any():
            yield in_fold, random.permutation(np.flatnonzero(in_fold & eligible))[:max_tested]


def _sample(
    evidence: Evidence, picks: csr_array, split: _Split, weights: Weights, random: np.random.Generator
) -> Examples:
    """All of the tested attendees' hidden picks, and an importance sample of what they did not pick."""
    known = csr_array((picks.data * split.shown, picks.indices, picks.indptr), picks.shape, copy=True)
    known.eliminate_zeros()
    model = Model(replace(evidence, day=split.day), known, weights)
    tested = split.tested
    shown = model.known_picks[tested]
    truth = picks[tested].toarray()
    context = UserContext.of(shown, model.past, model.times.usual_minutes)
    signals = model.user_factors.signals(shown)

    # Likely activities matter most to a ranking, so they are sampled most.
    candidates = (shown.toarray() == 0) & model.features.offered & ~model.past
    chance = suitability(signals.similarity) * candidates
    chance = SAMPLED_ACTIVITIES * chance / chance.sum(1, keepdims=True).clip(TINY)
    chance = np.maximum(chance, truth).clip(0, 1) * candidates
    rows, activities = np.nonzero(random.random(chance.shape, np.float32) < chance)

    pick_signals = signals.at(rows, activities)
    by_context = [pick_signals * share[rows, None] for share in context.contexts.T]
    density = model.item_similarity.density[activities] * (context.pick_counts > 0)[rows]
    return Examples(
        signals=np.column_stack([*by_context, model.item_bias.signals[activities], density]),
        picked=truth[rows, activities],
        sample_weight=1 / chance[rows, activities],
        group_sizes=np.bincount(rows, minlength=len(tested)),
        bias_signals=context.bias_signals,
    )
