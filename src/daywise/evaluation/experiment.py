"""Runs methods through a protocol."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import timedelta
from functools import partial
from typing import TypeVar

import numpy as np

from daywise import scoring
from daywise.evaluation.exports import Exports
from daywise.evaluation.itineraries import Solver, solver_named
from daywise.evaluation.metrics import Metric, metric_named
from daywise.evaluation.protocols import protocol_named, splits
from daywise.evaluation.results import ALL, Figure, Key, Observations, Results, divide_or_nan
from daywise.evaluation.trials import Batch, Trial
from daywise.programme import Crowd, DaywiseError, Wishes
from daywise.scoring import Method
from daywise.scoring.methods import fit_scorer
from daywise.scoring.papers.transitions import MAX_GAP
from daywise.solver import Floats

SIMILARITY = "similarity/"
"""Followed by a solver's name, the metric of its plans."""

Part = TypeVar("Part")


def evaluate(
    crowd: Crowd,
    methods: Mapping[str, Method | str] | Iterable[str] | None = None,
    protocol: str = "2017",
    *,
    history: Sequence[Crowd] = (),
    metrics: Mapping[str, Metric | str] | Iterable[str] | None = None,
    solvers: Mapping[str, Solver] | Iterable[str] | None = None,
    wishes: Wishes = Wishes(),
    gap: timedelta = MAX_GAP,
    folds: int = 5,
    seed: int = 0,
    exports: Exports | None = None,
    progress: Callable[[range], Iterable[int]] = iter,
) -> Results:
    """Measures each method on picks of the crowd that the protocol hides from it.

    Methods, metrics and solvers are each given by name or import path, or under labels, which also take your own.
    Those that are not given are the protocol's.

    Args:
        history: The crowds of earlier editions.
        solvers: Each plans from every method's scores.
        wishes: What the plans keep to, such as a start, an end and hours.
        gap: The longest pause that is still a transition, for `ils-tp`.
        exports: Receives the splits, each attendee's values, the plans and the fitted weights.
        progress: Wraps the range of steps, as `tqdm` does.
    """
    rules = protocol_named(protocol)
    scorers = _labelled(rules.methods if methods is None else methods, scoring.method)
    measures = _labelled(rules.metrics if metrics is None else metrics, metric_named)
    planners = None if solvers is None else _labelled(solvers, solver_named)
    planners_of = {label: _labelled(rules.solvers(label), solver_named) for label in scorers}
    if planners is not None:
        planners_of = dict.fromkeys(scorers, planners)
    if not scorers or not (measures or any(planners_of.values())):
        raise DaywiseError("there is nothing to measure: give a method and, for itineraries, a solver")

    # Each split holds a copy of the picks, so they are made once to be counted, and again one at a time.
    make_splits = partial(splits, crowd, protocol, history=history, folds=folds, seed=seed)
    outlines = [(split.evidence.day, split.tested) for split in make_splits()]
    if planners and any(day is None for day, _ in outlines):
        raise DaywiseError(f"the protocol {protocol} predicts no single day, so there is no plan for a solver to make")
    everyone = dict.fromkeys([*crowd.attendees, *(id for _, tested in outlines for id in tested)])
    number_of = {id: number for number, id in enumerate(everyone)}

    observations = Observations(len(number_of))
    trials = (Trial(split, gap, wishes) for split in make_splits())
    steps = ((trial, place, label) for trial in trials for place, label in enumerate(scorers))
    for _, (trial, place, label) in zip(progress(range(len(outlines) * len(scorers))), steps, strict=True):
        scorer = fit_scorer(scorers[label], trial.split.evidence)
        if exports:
            if place == 0:
                exports.start_split(trial.split)
            exports.add_weights(label, scorer, trial.attendees)
        for batch in trial.predict(label, scorer):
            ids = [trial.split.tested[row] for row in batch.rows]
            values = {name: _measured(name, measure, batch) for name, measure in measures.items()}
            for name, solver in planners_of[label].items():
                values[SIMILARITY + name] = _similarity(trial, batch, label, name, solver, exports)
            for metric, own in values.items():
                observations.add(label, metric, trial.split.part, [number_of[id] for id in ids], own)
                if exports:
                    exports.add_values(batch.day, label, metric, ids, own)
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


def _labelled(given: Mapping[str, Part | str] | Iterable[str], named: Callable[[str], Part]) -> dict[str, Part]:
    if isinstance(given, str):
        given = [given]
    if not isinstance(given, Mapping):
        given = {name: name for name in given}
    return {label: named(part) if isinstance(part, str) else part for label, part in given.items()}


def _measured(name: str, metric: Metric, batch: Batch) -> Floats:
    values = np.asarray(metric(batch.predictions), float)
    if values.shape != batch.rows.shape:
        raise DaywiseError(f"the metric {name!r} gave values of shape {values.shape}, not {batch.rows.shape}")
    return values


def _similarity(trial: Trial, batch: Batch, method: str, name: str, solver: Solver, exports: Exports | None) -> Floats:
    """For each attendee, the share of their hidden picks that the solver's plan holds."""
    plans = trial.plans(batch, solver)
    if exports:
        for row, plan in zip(batch.rows, plans, strict=True):
            exports.add_plan(batch.day, method, name, trial.split.tested[row], trial.split.candidates[batch.day][plan])
    truth = batch.predictions.truth
    held = [own[plan].sum() for own, plan in zip(truth, plans, strict=True)]
    return divide_or_nan(np.array(held, float), truth.sum(axis=1))
