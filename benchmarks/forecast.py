"""Forecasts the picks of four fifths of a real conference from the other fifth, beside scaling up raw counts.

The ranker's weights are fitted on the other conference. Picks show interest, not attendance, and were made beside
the conference app's own recommendations.
"""

import argparse
import os
from collections import Counter, defaultdict
from functools import partial
from pathlib import Path

import numpy as np

from daywise.formats.picks.editions import read_edition
from daywise.guide import Guide
from daywise.insights import forecast
from daywise.insights.demand.wants import wants
from daywise.programme import Crowd
from daywise.scoring import Ranker
from daywise.scoring.training import fit_weights

KNOWN_SHARE = 0.2
RAW = "raw counts, scaled"


def count_picks(programme, people):
    counts = Counter(id for person in people for id in wants(person))
    return np.array([counts[id] for id in programme.ids], float)


def trial(crowd, weights, seed):
    """Each method's errors by activity, and the forecast."""
    programme = crowd.programme
    people = list(crowd)
    shuffled = [people[row] for row in np.random.default_rng(seed).permutation(len(people))]
    known = shuffled[: round(KNOWN_SHARE * len(people))]
    others = shuffled[len(known) :]
    guide = Guide(programme, Crowd.of(programme, known), method=partial(Ranker, weights=weights))
    seen = count_picks(programme, known)
    truth = count_picks(programme, others)
    demand = forecast(guide, len(people), smallest=1, seed=seed)
    wanted = {each.activity.id: each.wanted for each in demand.showings}
    raw = seen * len(others) / len(known)
    guesses = {
        RAW: raw,
        "raw, halfway to the mean": (raw + raw.mean()) / 2,
        "Daywise": np.array([wanted.get(name, 0) for name in programme.ids]) - seen,
    }
    offered = np.array([not activity.filler for activity in programme.activities])
    return {name: (guess - truth)[offered] for name, guess in guesses.items()}, demand


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--splits", type=int, default=5)
    splits = parser.parse_args().splits
    folder = Path(os.environ["DAYWISE_DATA"]) / "conferences"
    crowds = {name: read_edition(folder / name) for name in ("chi2013", "chi2014")}
    for name, crowd in crowds.items():
        weights = fit_weights([other for other in crowds.values() if other is not crowd])
        whole = forecast(Guide(crowd.programme, crowd, method=partial(Ranker, weights=weights)), smallest=1).showings
        errors = defaultdict(list)
        held = []
        for seed in range(splits):
            found, demand = trial(crowd, weights, seed)
            held += [part.low <= full.people <= part.high for part, full in zip(demand.showings, whole, strict=True)]
            for method, error in found.items():
                errors[method].append((abs(error).mean(), np.sqrt((error**2).mean())))
        print(f"{name}: the others' picks per activity, {demand.known} of {len(crowd)} known, {splits} splits")
        for method, each in errors.items():
            mae, rmse = np.mean(each, axis=0)
            ratios = np.mean(each, axis=0) / np.mean(errors[RAW], axis=0)
            print(f"  {method:25} MAE {mae:5.2f} ({ratios[0]:.2f} of raw)   RMSE {rmse:5.2f} ({ratios[1]:.2f} of raw)")
        print(f"  {np.mean(held):.0%} of the 90% ranges hold the attendance that everyone's plans give", flush=True)


if __name__ == "__main__":
    main()
