"""Runs methods through a protocol."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import date, timedelta
from functools import cached_property, partial

import numpy as np

from daywise import scoring
from daywise.evaluation.itineraries import Itineraries
from daywise.evaluation.metrics import METRICS, Answers
from daywise.evaluation.protocols import Case, Positions, cases, protocol_named
from daywise.evaluation.results import ALL, Figure, Observations, Results
from daywise.planning import SOLVERS
from daywise.programme import Attendee, Crowd, DaywiseError
from daywise.scoring import Method
from daywise.scoring.papers.transitions import GAP, Transitions, sequences
from daywise.scoring.papers.vectors import verdicts

BATCH = 500
SIMILARITY = "similarity/"
"""Followed by a solver's name, the metric of its plans."""


def evaluate(
    crowd: Crowd,
    methods: Mapping[str, Method | str] | Iterable[str] | None = None,
    protocol: str = "2017",
    *,
    history: Sequence[Crowd] = (),
    solvers: Sequence[str] | None = None,
    gap: timedelta = GAP,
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
    rules, given = protocol_named(protocol), [methods] if isinstance(methods, str) else methods
    given = rules.methods if given is None else given
    labelled = given if isinstance(given, Mapping) else {name: name for name in given}
    fitters = {name: scoring.method(fit) if isinstance(fit, str) else fit for name, fit in labelled.items()}
    if not fitters or not (rules.metrics or solvers is None or solvers):
        raise DaywiseError("there is nothing to measure: give a method and, for itineraries, a solver")
    if unknown := [name for name in solvers or () if name not in SOLVERS]:
        raise DaywiseError(f"unknown solver {unknown[0]!r}: use {', '.join(SOLVERS)}")
    # Each case holds a copy of the picks, so they are made once to be counted, and again one at a time.
    splits = partial(cases, crowd, protocol, history=history, folds=folds, seed=seed)
    days = [case.evidence.day for case in splits()]
    if solvers and None in days:
        raise DaywiseError(f"the protocol {protocol} predicts no single day, so there is no plan for a solver to make")

    seen, trials = Observations(len(crowd)), (_Trial(case, gap) for case in splits())
    steps = ((trial, name) for trial in trials for name in fitters)
    for _, (trial, name) in zip(progress(range(len(days) * len(fitters))), steps, strict=True):
        case, who = trial.case, np.array([crowd.index[attendee] for attendee in trial.case.judged])
        for day, rows, answers in trial.answers(name, fitters[name]):
            for metric in rules.metrics:
                seen.add(name, metric, case.part, who[rows], METRICS[metric](answers))
            for solver in rules.solvers(name) if solvers is None else solvers:
                values = trial.itineraries[day].similarity(answers, solver, [trial.habits[row] for row in rows])
                seen.add(name, SIMILARITY + solver, case.part, who[rows], values)
    return Results(seen, seed)


def transition_gains(results: Results) -> list[Figure]:
    """The Similarity of `ils-tp` over that of `ils`, wherever both were run: the 2017 paper's Table 6, as ratios."""
    pairs = (
        ((method, SIMILARITY + "ils-tp", part), (method, SIMILARITY + "ils", part))
        for method in results.methods
        for part in (*results.parts, ALL)
    )
    return [results.ratio(above, below) for above, below in pairs if above in results and below in results]


class _Trial:
    """What all methods share in one case."""

    def __init__(self, case: Case, gap: timedelta) -> None:
        self.case, self.gap, self.programme = case, gap, case.evidence.programme

    @cached_property
    def attendees(self) -> list[Attendee]:
        return [self.case.evidence.crowd.attendee(name) for name in self.case.judged]

    @cached_property
    def given(self) -> np.ndarray:
        return verdicts(self.programme, self.attendees)

    @cached_property
    def usual(self) -> np.ndarray:
        """The paper's k: each attendee's mean number of activities a day so far, rounded, and at least 1."""
        days = sum(day < (self.case.evidence.day or date.min) for day in self.programme.days)
        return np.maximum(1, np.floor((self.given > 0).sum(1) / max(1, days) + 0.5)).astype(np.int64)

    @cached_property
    def habits(self) -> list[Transitions]:
        return [Transitions.of(sequences(self.programme, attendee, self.gap)) for attendee in self.attendees]

    @cached_property
    def itineraries(self) -> dict[date | None, Itineraries]:
        return {day: Itineraries(self.programme, day, among) for day, among in self.case.targets.items() if day}

    def answers(self, name: str, method: Method) -> Iterator[tuple[date | None, Positions, Answers]]:
        """For each target, the scores of the attendees who picked something in it, and their rows in the case."""
        scorer = method(self.case.evidence)
        for first in range(0, len(self.attendees), BATCH):
            batch = slice(first, first + BATCH)
            scores = np.asarray(scorer.score(self.attendees[batch]), float)
            truth, offered = self.case.truth[batch].toarray() > 0, self.given[batch] == 0
            if scores.shape != truth.shape:
                raise DaywiseError(f"the method {name!r} gave scores of shape {scores.shape}, not {truth.shape}")
            if not np.isfinite(scores).all():
                raise DaywiseError(f"the method {name!r} gave scores that are not finite")
            for day, among in self.case.targets.items():
                present = np.flatnonzero(truth[:, among].any(1))
                cells, rows = np.ix_(present, among), first + present
                if len(rows):
                    yield day, rows, Answers(scores[cells], truth[cells], offered[cells], self.usual[rows])
