"""The default ranker on the real conferences, each with weights fitted only on the others.

    DAYWISE_DATA=... python benchmarks/ranking.py [accuracy|itinerary|ablation|calibration] [--seed N]

`accuracy` needs `implicit`. Each family of rivals is represented by whichever member does best on the test itself.
The first run also embeds the programmes, which takes some minutes.
"""

import argparse
import os
from dataclasses import replace
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from papers import mean, row
from scipy.sparse import csr_matrix

from daywise.evaluation import evaluate, splits
from daywise.formats.picks.editions import read_edition
from daywise.programme import Crowd
from daywise.scoring import Evidence, Ranker, Weights, method
from daywise.scoring.papers import METHODS
from daywise.scoring.profiles import Profiles
from daywise.scoring.training import fit_weights

PROTOCOLS = ("next-day", "unseen-day", "three-likes", "launch")
WITH_PEERS = ("next-day", "three-likes")
PRECISION = "precision@10"


class Conference(NamedTuple):
    """One to test on, with the `others` and the `weights` that were fitted on them."""

    name: str
    crowd: Crowd
    others: list[Crowd]
    weights: Weights


class Peer:
    """Scores the crowd's own members, from a function of the whole matrix of picks."""

    def __init__(self, predict, ridge, evidence):
        self.index = evidence.crowd.index
        self.scores = predict(Profiles.of(evidence.programme, evidence.crowd).wanted.toarray(), ridge)

    def score(self, attendees):
        return self.scores[[self.index[attendee.id] for attendee in attendees]]


def ease(picks, ridge):
    inverse = np.linalg.inv(picks.T @ picks + ridge * np.eye(picks.shape[1]))
    return picks @ (np.eye(len(inverse)) - inverse / inverse.diagonal())


def als(picks, ridge):
    from implicit.als import AlternatingLeastSquares

    model = AlternatingLeastSquares(32, ridge, alpha=5, random_state=0, num_threads=1)
    model.fit(csr_matrix(picks), show_progress=False)
    return model.user_factors @ model.item_factors.T


PEERS = {f"EASE {ridge}": partial(Peer, ease, ridge) for ridge in (30, 100, 300)}
PEERS |= {f"ALS {ridge}": partial(Peer, als, ridge) for ridge in (10, 30)}


def zeroed(weights, **tables):
    return replace(weights, **{name: getattr(weights, name) | dict.fromkeys(keys, 0) for name, keys in tables.items()})


def over_best(results, ours, rivals):
    best = max(rivals, key=lambda rival: results[rival].value)
    ratio = results.ratio(ours, best)
    return f"{ratio.value:.2f} ({ratio.low:.2f}–{ratio.high:.2f}) {best[0]}"


def accuracy(conferences, seed):
    row("Protocol", "Conference", "Precision@10", "Words only", "Times the papers' best", "Times EASE or ALS")
    for name, crowd, others, weights in conferences:
        words = fit_weights(others, zeroed(weights, likeness=["meaning"]))
        ours = {"default": method("default", weights), "words": method("default", words)}
        for protocol in PROTOCOLS:
            peers = PEERS if protocol in WITH_PEERS else {}
            results = evaluate(crowd, ours | METHODS | peers, protocol, seed=seed)
            families = ([(rival, PRECISION) for rival in family] for family in (METHODS, peers) if family)
            ratios = (over_best(results, ("default", PRECISION), family) for family in families)
            row(protocol, name, *(mean(results[label, PRECISION]) for label in ours), *ratios)


def itinerary(conferences, seed):
    rivals = ("hybrid", "content", "devir-content")
    row("Conference", "Similarity", "Times the papers' best")
    for name, crowd, _, weights in conferences:
        methods = {"default": method("default", weights)} | {rival: rival for rival in rivals}
        results = evaluate(crowd, methods, "itinerary", seed=seed)
        ours = ("default", "similarity/default")
        row(name, mean(results[ours]), over_best(results, ours, [(rival, "similarity/ils") for rival in rivals]))


def ablations(weights):
    def without_signals(*names):
        return method("default", zeroed(weights, base=names, many_picks=names, past_days=names, long_activities=names))

    def without_parts(*names):
        return method("default", zeroed(weights, likeness=names))

    guesses = [name for name in weights.appeal if name != "popularity"]
    return {
        "words and spelling": without_parts("words", "spelling"),
        "meaning": without_parts("meaning"),
        "people and colleagues": without_parts("people", "colleagues"),
        "categories, room and block": without_parts("categories", "room", "block"),
        "the contrasts": without_signals("contrast", "taste_contrast"),
        "time of day": without_signals("time_of_day"),
        "popularity": method("default", zeroed(weights, appeal=["popularity"])),
        "the guesses of appeal": method("default", zeroed(weights, appeal=guesses)),
        "the whole crowd": lambda evidence: Ranker(Evidence(Crowd.of(evidence.programme), day=evidence.day), weights),
    }


def ablation(conferences, seed):
    """The change in Precision@10, averaged over the conferences. The other weights are not refitted."""
    changes = {}
    for _, crowd, _, weights in conferences:
        variants = ablations(weights)
        for protocol in PROTOCOLS:
            results = evaluate(crowd, {"all": method("default", weights), **variants}, protocol, seed=seed)
            for label in variants:
                ratio = results.ratio((label, PRECISION), ("all", PRECISION))
                changes.setdefault((label, protocol), []).append(ratio)
    row("Without", *PROTOCOLS)
    for label in variants:
        row(label, *(mean_change(changes[label, protocol]) for protocol in PROTOCOLS))


def mean_change(ratios):
    """In per cent, with the interval of a mean of independent estimates."""
    change = np.mean([ratio.value - 1 for ratio in ratios])
    error = np.linalg.norm([(ratio.high - ratio.low) / 2 for ratio in ratios]) / len(ratios)
    return f"{100 * change:+.1f} ±{100 * error:.1f}"


def calibration(conferences, seed):
    edges = [0, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 1]
    pooled = []
    row("Protocol", "Conference", "Expected picks over real picks")
    for name, crowd, _, weights in conferences:
        for protocol in PROTOCOLS:
            pairs = []
            for split in splits(crowd, protocol, seed=seed):
                scores = Ranker(split.evidence, weights).score(
                    [split.evidence.crowd.attendee(id) for id in split.tested]
                )
                targets = np.concatenate(list(split.candidates.values()))
                open_ = scores[:, targets] < 1
                pairs.append([scores[:, targets][open_], split.truth.toarray()[:, targets][open_]])
            pooled.append(np.hstack(pairs))
            row(protocol, name, f"{pooled[-1][0].sum() / pooled[-1][1].sum():.2f}")
    scores, picked = np.hstack(pooled)
    row("Scores", "Cases", "Mean score", "Share picked")
    for low, high in pairwise(edges):
        inside = (low <= scores) & (scores < high)
        row(f"{low}–{high}", inside.sum(), f"{scores[inside].mean():.3f}", f"{picked[inside].mean():.3f}")


def main():
    parts = {part.__name__: part for part in (accuracy, itinerary, ablation, calibration)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("part", nargs="?", choices=parts, default="accuracy")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    crowds = {f.name: read_edition(f) for f in sorted(Path(os.environ["DAYWISE_DATA"], "conferences").glob("*/"))}
    others = {name: [crowd for other, crowd in crowds.items() if other != name] for name in crowds}
    conferences = [Conference(name, crowd, others[name], fit_weights(others[name])) for name, crowd in crowds.items()]
    parts[options.part](conferences, options.seed)


if __name__ == "__main__":
    main()
