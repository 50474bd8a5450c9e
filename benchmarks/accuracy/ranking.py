"""The default ranker against the papers' methods and the standard libraries. Each function yields a table's rows.

Each family of rivals is represented by whichever member does best on the test itself.
"""

from dataclasses import replace
from functools import cache, partial
from itertools import pairwise

import numpy as np
from events import FOLDERS, events, mean, times
from scipy.sparse import csr_matrix

from daywise.evaluation import evaluate, splits
from daywise.programme import Crowd
from daywise.scoring import Evidence, Ranker, method
from daywise.scoring.ease import Ease
from daywise.scoring.papers import METHODS
from daywise.scoring.profiles import Profiles
from daywise.scoring.signals.item_attributes import ATTRIBUTES
from daywise.scoring.signals.user_context import CONTEXTS
from daywise.scoring.training import fit_weights

PROTOCOLS = ("next-day", "unseen-day", "three-likes", "launch")
WITH_PEERS = ("next-day", "three-likes")
PRECISION = "precision@10"


class Als:
    """`implicit`'s alternating least squares, which scores the crowd's own members."""

    def __init__(self, evidence, ridge):
        from implicit.als import AlternatingLeastSquares

        self.index = evidence.crowd.index
        self.model = AlternatingLeastSquares(32, ridge, alpha=5, random_state=0, num_threads=1)
        picks = Profiles.of(evidence.programme, evidence.crowd).wanted
        self.model.fit(csr_matrix(picks.toarray()), show_progress=False)

    def score(self, attendees):
        rows = [self.index[attendee.id] for attendee in attendees]
        return self.model.user_factors[rows] @ self.model.item_factors.T


PEERS = {f"EASE {ridge}": partial(Ease, ridge=ridge) for ridge in (30, 100, 300, 1000)}
PEERS |= {f"ALS {ridge}": partial(Als, ridge=ridge) for ridge in (10, 30)}


def zeroed(weights, **tables):
    return replace(weights, **{name: getattr(weights, name) | dict.fromkeys(keys, 0) for name, keys in tables.items()})


def over_best(results, ours, rivals):
    best = max(rivals, key=lambda rival: results[rival].value)
    return f"{times(results.ratio(ours, best))} {best[0]}"


def accuracy():
    yield "Event", "Protocol", "Precision@10", "Words only", "Times the papers' best", "Times EASE or ALS"
    for event in events():
        words = fit_weights(event.others, zeroed(event.weights, likeness=["meaning"]))
        ours = {"default": event.default, "words": method("default", words)}
        for protocol in PROTOCOLS:
            peers = PEERS if protocol in WITH_PEERS else {}
            results = evaluate(event.crowd, ours | METHODS | peers, protocol)
            families = [[(rival, PRECISION) for rival in family] for family in (METHODS, peers)]
            ratios = (over_best(results, ("default", PRECISION), family) if family else "" for family in families)
            yield event.name, protocol, *(mean(results[label, PRECISION]) for label in ours), *ratios


def itinerary():
    rivals = ("hybrid", "logistic", "content", "devir-content", "popularity")
    yield "Event", "Similarity", "The papers' best scorer", "Both parts", "Our scorer alone", "Our solver alone"
    for event in events():
        methods = {"default": event.default} | {rival: rival for rival in rivals}
        results = evaluate(event.crowd, methods, "itinerary", solvers=["default", "ils"])
        best = max(rivals, key=lambda rival: results[rival, "similarity/ils"].value)
        changed = [("default", "similarity/default"), ("default", "similarity/ils"), (best, "similarity/default")]
        ratios = (times(results.ratio(ours, (best, "similarity/ils"))) for ours in changed)
        yield event.name, mean(results[changed[0]]), f"`{best}`", *ratios


def interests():
    yield "Event", "Labels", "Precision@10", "By chance", "nDCG@10"
    for event in events():
        results = evaluate(event.crowd, {"default": event.default, "chance": "popularity"}, "interests")
        figures = [results["default", PRECISION], results["chance", PRECISION], results["default", "ndcg@10"]]
        yield event.name, figures[0].attendees, *map(mean, figures)


def ablations(weights):
    """None of them adapts, or it would learn again what was taken away."""

    def without(**tables):
        return partial(Ranker, weights=zeroed(weights, **tables), adapt=False)

    def without_signals(*names):
        return without(**dict.fromkeys(CONTEXTS, names))

    return {
        "words and spelling": without(likeness=["words", "spelling"]),
        "meaning": without(likeness=["meaning"]),
        "people and colleagues": without(likeness=["people", "colleagues"]),
        "categories, room and block": without(likeness=["categories", "room", "block"]),
        "the contrasts": without_signals("contrast", "taste_contrast"),
        "neighbours": without_signals("neighbours"),
        "times, lengths and the other attributes": without_signals(*ATTRIBUTES),
        "popularity": without(appeal=["popularity"]),
        "the guesses of appeal": without(appeal=[name for name in weights.appeal if name != "popularity"]),
        "the whole crowd": lambda evidence: Ranker(Evidence(Crowd.of(evidence.programme), day=evidence.day), weights),
    }


def ablation():
    changes = {}
    for event in events():
        variants = ablations(event.weights)
        whole = {"fixed": partial(Ranker, weights=event.weights, adapt=False), "adapted": event.default}
        pairs = {"learning the event": ("fixed", "adapted")} | {label: (label, "fixed") for label in variants}
        for protocol in WITH_PEERS:
            results = evaluate(event.crowd, whole | variants, protocol)
            for label, (above, below) in pairs.items():
                ratio = results.ratio((above, PRECISION), (below, PRECISION))
                changes.setdefault(label, {}).setdefault(f"{event.name.split()[0]}, {protocol}", []).append(ratio)
    yield "Without", *changes["meaning"]
    for label, columns in changes.items():
        yield label, *map(mean_change, columns.values())


def mean_change(ratios):
    """In per cent, with the interval of a mean of independent estimates."""
    change = np.mean([ratio.value - 1 for ratio in ratios])
    error = np.linalg.norm([(ratio.high - ratio.low) / 2 for ratio in ratios]) / len(ratios)
    return f"{100 * change:+.1f} ±{100 * error:.1f}".replace("-", "−")


@cache
def scores_and_picks(event, protocol):
    """Two rows, with a column for each attendee and candidate."""
    pairs = []
    for split in splits(event.crowd, protocol):
        scores = event.default(split.evidence).score([split.evidence.crowd.attendee(id) for id in split.tested])
        [candidates] = split.candidates.values()
        unknown = scores[:, candidates] < 1
        pairs.append([scores[:, candidates][unknown], split.truth.toarray()[:, candidates][unknown]])
    return np.hstack(pairs)


def calibration_sums():
    yield "Protocol", *FOLDERS
    for protocol in PROTOCOLS:
        sums = (scores_and_picks(event, protocol).sum(axis=1) for event in events())
        yield protocol, *(f"{expected / real:.2f}" for expected, real in sums)


def calibration():
    scores, picked = np.hstack([scores_and_picks(event, protocol) for event in events() for protocol in PROTOCOLS])
    yield "Scores", "Cases", "Mean score", "Share picked"
    for low, high in pairwise([0, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 1]):
        inside = (low <= scores) & (scores < high)
        yield f"{low}–{high}", f"{inside.sum():,}", f"{scores[inside].mean():.3f}", f"{picked[inside].mean():.3f}"
