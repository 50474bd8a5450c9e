"""Fits the ranker's weights: hide some real picks, and find the weights that best predict them from the rest."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array

from daywise.programme import LEVELS, Crowd, DaywiseError, Level
from daywise.scoring.algebra import Floats32, Positions, cells, sigmoid
from daywise.scoring.model import APPETITES, CONTEXTS, FLOOR, Model, suitability
from daywise.scoring.profiles import Profiles
from daywise.scoring.protocol import Evidence
from daywise.scoring.signals.item_bias import APPEALS, Times
from daywise.scoring.signals.user_factors import SIGNALS
from daywise.scoring.weights import Weights

FEWEST_PEOPLE, FEWEST_PICKS = 20, 5
FOLDS, MOST_JUDGED, MOST_DAYS = 5, 80, 4
SHOWN = (0, 1, 2, 3, 3, 3, 5, 8, 15)
"""How many picks of an attendee an exercise may show."""
SAMPLED = 80  # activities per attendee, besides their picks
RIDGE = 30
_NAMES = [(table, name) for table in CONTEXTS for name in SIGNALS] + [
    ("appeal", name) for name in (*APPEALS, "crowded_topic")
]
_START = np.array(
    [{("base", "likeness"): 1.2, ("appeal", "popularity"): 0.5}.get(name, 0) for name in _NAMES], np.float32
)
"""What the fit shrinks towards. It owes nothing to any data."""


@dataclass(frozen=True, slots=True)
class _Examples:
    """A row for each sampled (attendee, activity), which stands for `weight` like it; `sizes` rows per attendee."""

    signals: Floats32
    picked: Floats32
    weight: Floats32
    sizes: Positions
    appetites: Floats32


def fit_weights(crowds: Sequence[Crowd], start: Weights | None = None, seed: int = 0) -> Weights:
    """Weights fitted on the picks of one or more events. Only the tables that are never fitted come from `start`."""
    start, random = start or Weights.read(), np.random.default_rng(seed)
    picks = [Profiles.of(crowd.programme, crowd).wanted for crowd in crowds]
    if (people := sum(int((np.diff(some.indptr) >= FEWEST_PICKS).sum()) for some in picks)) < FEWEST_PEOPLE:
        raise DaywiseError(
            f"a fit needs {FEWEST_PEOPLE} attendees with {FEWEST_PICKS} picks or more; there are {people}"
        )
    parts = [
        _examples(Model(evidence, start), judged, wanted, random)
        for crowd, wanted in zip(crowds, picks, strict=True)
        for evidence, judged in _exercises(crowd, wanted, random)
    ]
    examples = _Examples(*(np.concatenate([getattr(part, name) for part in parts]) for name in _Examples.__slots__))
    if not examples.picked.any():
        raise DaywiseError("a fit needs picks of activities that are not fillers")
    ranking = _fit_ranking(examples)
    tables: dict[str, dict[str, float]] = {
        "appetite": dict(zip(APPETITES, _fit_appetite(examples, ranking).tolist(), strict=True))
    }
    for (table, name), value in zip(_NAMES, ranking.tolist(), strict=True):
        tables.setdefault(table, {})[name] = value
    return replace(start, **tables)


def _exercises(crowd: Crowd, wanted: csr_array, random: np.random.Generator) -> Iterator[tuple[Evidence, Positions]]:
    """Situations that the ranker meets, each with the attendees whose hidden picks it is to predict."""
    (who, what), counts = cells(wanted), np.diff(wanted.indptr)

    def exercise(shown: np.ndarray, judged: np.ndarray, day: date | None = None) -> tuple[Evidence, Positions]:
        likes = np.full(shown.sum(), LEVELS.index(Level.LIKE), np.int8)
        known = Crowd(
            crowd.programme, crowd.attendees, who[shown].astype(np.int32), what[shown].astype(np.int32), likes
        )
        return Evidence(known, day=day), random.permutation(np.flatnonzero(judged))[:MOST_JUDGED]

    for alone in (False, True) * 3:
        fold, limit = random.permutation(len(crowd)) % FOLDS, random.choice(SHOWN, len(crowd))
        early = np.lexsort((random.random(len(who)), who)) - wanted.indptr[who] < limit[who]
        for group in (fold == k for k in range(FOLDS)):
            yield exercise(np.where(group[who], early, not alone), group & (counts > limit))
    times, days = Times(crowd.programme), crowd.programme.days[1:]
    for day in days[:: len(days) // MOST_DAYS + 1]:
        past = times.over(day)[what]
        judged = (np.bincount(who, past, len(crowd)) > 0) & (np.bincount(who, ~past, len(crowd)) > 0)
        for group in (fold == k for k in range(FOLDS)):
            yield exercise(past | ~group[who], group & judged, day)
            yield exercise(past, group & judged, day)


def _examples(model: Model, judged: Positions, wanted: csr_array, random: np.random.Generator) -> _Examples:
    shown, truth = model.crowd[judged], wanted[judged].toarray()
    (contexts, appetites), signals = model.circumstances(shown), model.tastes.signals(shown)
    open_ = (shown.toarray() == 0) & model.catalogue.offered & ~model.over
    # Likely activities matter most to a ranking, so they are sampled most.
    chance = suitability(signals.likeness) * open_
    chance = np.maximum(SAMPLED * chance / chance.sum(1, keepdims=True).clip(1e-9), truth).clip(0, 1) * open_
    who, what = np.nonzero(random.random(chance.shape) < chance)
    each = np.column_stack(
        [signals.blend(np.tile(unit, (len(judged), 1)))[who, what] for unit in np.eye(len(SIGNALS), dtype=np.float32)]
    )
    crowding = model.likeness.crowding[what] * (np.diff(shown.indptr) > 0)[who]
    columns = [*(each * context[who, None] for context in contexts.T), model.appeal.signals[what], crowding]
    return _Examples(
        np.column_stack(columns),
        truth[who, what],
        1 / chance[who, what],
        np.bincount(who, minlength=len(judged)),
        appetites,
    )


def _fit_ranking(examples: _Examples) -> Floats32:
    """Maximises the likelihood of which activities each attendee picked, given how many."""
    who, picked, weight = np.repeat(np.arange(len(examples.sizes)), examples.sizes), examples.picked, examples.weight
    # Those who pick a hundred things must not drown out the rest.
    picked = picked * np.bincount(who, picked).clip(1)[who] ** -0.3
    counts, total = np.bincount(who, picked), picked.sum()
    # The signals are much alike; in whitened coordinates the search takes a few dozen steps.
    gram = examples.signals.T @ examples.signals / len(who)
    whiten = np.linalg.inv(np.linalg.cholesky(gram + 0.01 * np.eye(len(gram)))).T

    def loss(point: np.ndarray) -> tuple[float, np.ndarray]:
        change = whiten @ point
        rates = suitability(examples.signals @ (_START + change).astype(np.float32))
        sums = np.bincount(who, rates * weight).clip(1e-9)
        slopes = ((counts / sums)[who] * weight - picked / rates) * (rates - FLOOR) * (1 - rates) / (1 - FLOOR)
        value = counts @ np.log(sums) - picked @ np.log(rates) + RIDGE / 2 * change @ change
        return value / total, whiten.T @ (slopes.astype(np.float32) @ examples.signals + RIDGE * change) / total

    best = minimize(loss, np.zeros(len(gram)), jac=True, method="L-BFGS-B", options={"maxiter": 60, "ftol": 1e-7})
    return (_START + whiten @ best.x).astype(np.float32)


def _fit_appetite(examples: _Examples, ranking: Floats32) -> Floats32:
    """Maximises the likelihood of each pick, which calibrates the probabilities and leaves their order as it is."""
    who, rates = np.repeat(np.arange(len(examples.sizes)), examples.sizes), suitability(examples.signals @ ranking)
    picked, passed = examples.picked, (1 - examples.picked) * examples.weight

    def loss(point: np.ndarray) -> tuple[float, np.ndarray]:
        chance = sigmoid((examples.appetites @ point)[who] + np.log(rates)).clip(1e-9, 1 - 1e-9)
        slopes = np.bincount(who, (passed + picked) * chance - picked, len(examples.sizes))
        return point @ point / 2 - picked @ np.log(chance) - passed @ np.log1p(
            -chance
        ), slopes @ examples.appetites + point

    return minimize(loss, np.zeros(len(APPETITES)), jac=True, method="L-BFGS-B", options={"ftol": 1e-7}).x
