"""Runs methods through a protocol."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import date, timedelta
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from daywise import scoring
from daywise.evaluation.itineraries import DayPlanner
from daywise.evaluation.metrics import METRICS, Predictions
from daywise.evaluation.protocols import protocol_named, splits
from daywise.evaluation.results import ALL, Figure, Key, Observations, Results
from daywise.evaluation.splitting import Positions, Split
from daywise.programme import Attendee, Crowd, DaywiseError
from daywise.scoring import Method
from daywise.scoring.papers.picks import signed_picks
from daywise.scoring.papers.transitions import MAX_GAP, Transitions, sequences
from daywise.solver import SOLVERS, Floats, Ints

BATCH_SIZE = 500  # Attendees scored at once. Their scores are dense, so this bounds the memory.
SIMILARITY = "similarity/"
"""Followed by a solver's name, the metric of its plans."""


def evaluate(
    crowd: Crowd,
    methods: Mapping[str, Method | str] | Iterable[str] | None = None,
    protocol: str = "2017",
    *,
    history: Sequence[Crowd] = (),
    solvers: Sequence[str] | None = None,
    gap: timedelta = MAX_GAP,
    folds: int = 5,
    seed: int = 0,
    progress: Callable[[range], Iterable[int]] = iter,
) -> Results:
    """Measures each method on picks of the crowd that the protocol hides from it.

    Args:
        methods: Names of built-in methods, or labels for such names and for methods of your own.
        history: The crowds of earlier editions.
        solvers: The solvers that plan from every method's scores, in place of the protocol's own choice.
        gap: The longest pause that is still a transition, for `ils-tp`.
        progress: Wraps the range of steps, as `tqdm` does.
    """
    rules = protocol_named(protocol)
    labelled = _labelled_methods(rules.methods if methods is None else methods)
    plans_wanted = solvers is None or len(solvers) > 0
    if not labelled or not (rules.metrics or plans_wanted):
        raise DaywiseError("there is nothing to measure: give a method and, for itineraries, a solver")
    for solver in solvers or ():
        if solver not in SOLVERS:
            raise DaywiseError(f"unknown solver {solver!r}: use {', '.join(SOLVERS)}")
    # Each split holds a copy of the picks, so they are made once to be counted, and again one at a time.
    make_splits = partial(splits, crowd, protocol, history=history, folds=folds, seed=seed)
    days = [split.evidence.day for split in make_splits()]
    if solvers and None in days:
        raise DaywiseError(f"the protocol {protocol} predicts no single day, so there is no plan for a solver to make")

    observations = Observations(len(crowd))
    trials = (_Trial(split, gap) for split in make_splits())
    steps = ((trial, label) for trial in trials for label in labelled)
    for _, (trial, label) in zip(progress(range(len(days) * len(labelled))), steps, strict=True):
        part = trial.split.part
        positions = np.array([crowd.index[id] for id in trial.split.tested])
        for batch in trial.predict(label, labelled[label]):
            who = positions[batch.rows]
            for metric in rules.metrics:
                observations.add(label, metric, part, who, METRICS[metric](batch.predictions))
            for solver in rules.solvers(label) if solvers is None else solvers:
                observations.add(label, SIMILARITY + solver, part, who, trial.similarity(batch, solver))
    return Results(observations, seed)


def transition_gains(results: Results) -> list[Figure]:
    """The Similarity of `ils-tp` over that of `ils`, wherever both were run: the 2017 paper's Table 6, as ratios."""
    gains = []
    for method in results.methods:
        for part in (*results.parts, ALL):
            guided = Key(method, SIMILARITY + "ils-tp", part)
            plain = Key(method, SIMILARITY + "ils", part)
            if guided in results and plain in results:
                gains.append(results.ratio(guided, plain))
    return gains


def _labelled_methods(given: Mapping[str, Method | str] | Iterable[str]) -> dict[str, Method]:
    if isinstance(given, str):
        given = [given]
    if not isinstance(given, Mapping):
        given = {name: name for name in given}
    return {label: scoring.method(method) if isinstance(method, str) else method for label, method in given.items()}


class _Batch(NamedTuple):
    """Predictions of one day's candidates. `rows` are the attendees' positions among those tested."""

    day: date | None
    rows: Positions
    predictions: Predictions


class _Trial:
    """Tests methods on one split, and keeps what they all share."""

    def __init__(self, split: Split, gap: timedelta) -> None:
        self.split = split
        self._gap = gap
        self._programme = split.evidence.programme

    def predict(self, label: str, method: Method) -> Iterator[_Batch]:
        """Fits the method, and scores each day for the attendees who picked something on it."""
        scorer = method(self.split.evidence)
        for first in range(0, len(self._attendees), BATCH_SIZE):
            people = slice(first, first + BATCH_SIZE)
            scores = np.asarray(scorer.score(self._attendees[people]), float)
            truth = self.split.truth[people].toarray() > 0
            offered = self._shown_picks[people] == 0
            if scores.shape != truth.shape:
                raise DaywiseError(f"the method {label!r} gave scores of shape {scores.shape}, not {truth.shape}")
            if not np.isfinite(scores).all():
                raise DaywiseError(f"the method {label!r} gave scores that are not finite")
            for day, candidates in self.split.candidates.items():
                present = np.flatnonzero(truth[:, candidates].any(axis=1))
                if not len(present):
                    continue
                cells = np.ix_(present, candidates)
                rows = first + present
                predictions = Predictions(scores[cells], truth[cells], offered[cells], self._picks_per_day[rows])
                yield _Batch(day, rows, predictions)

    def similarity(self, batch: _Batch, solver: str) -> Floats:
        """For each attendee, the share of their hidden picks that the solver's plan holds."""
        transitions = [self._transitions[row] for row in batch.rows]
        return self._planners[batch.day].similarity(batch.predictions, solver, transitions)

    @cached_property
    def _attendees(self) -> list[Attendee]:
        return [self.split.evidence.crowd.attendee(id) for id in self.split.tested]

    @cached_property
    def _shown_picks(self) -> NDArray[np.int8]:
        return signed_picks(self._programme, self._attendees)

    @cached_property
    def _picks_per_day(self) -> Ints:
        """The paper's k: each attendee's mean number of activities a day so far, rounded half up, and at least 1."""
        today = self.split.evidence.day or date.min
        days_so_far = sum(day < today for day in self._programme.days)
        mean = (self._shown_picks > 0).sum(axis=1) / max(1, days_so_far)
        return np.maximum(1, np.floor(mean + 0.5)).astype(np.int64)

    @cached_property
    def _transitions(self) -> list[Transitions]:
        return [Transitions.of(sequences(self._programme, attendee, self._gap)) for attendee in self._attendees]

    @cached_property
    def _planners(self) -> dict[date | None, DayPlanner]:
        by_day = self.split.candidates
        return {day: DayPlanner(self._programme, day, candidates) for day, candidates in by_day.items() if day}
