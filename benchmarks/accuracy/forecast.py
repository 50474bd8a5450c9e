"""Forecasts the picks of four fifths of a real event from the other fifth, beside scaling up raw counts."""

from collections import Counter, defaultdict

import numpy as np
from events import events

from daywise.guide import Guide
from daywise.insights import forecast
from daywise.insights.demand.wants import wants
from daywise.programme import Crowd

KNOWN_SHARE = 0.2
SPLITS = 5


def count_picks(programme, people):
    counts = Counter(id for person in people for id in wants(person))
    return np.array([counts[id] for id in programme.ids], float)


def trial(crowd, method, seed):
    """Each method's errors by activity, and the forecast."""
    programme = crowd.programme
    people = list(crowd)
    shuffled = [people[row] for row in np.random.default_rng(seed).permutation(len(people))]
    known = shuffled[: round(KNOWN_SHARE * len(people))]
    others = shuffled[len(known) :]
    guide = Guide(programme, Crowd.of(programme, known), method=method)
    seen = count_picks(programme, known)
    truth = count_picks(programme, others)
    demand = forecast(guide, len(people), smallest=1, seed=seed)
    wanted = {each.activity.id: each.wanted for each in demand.showings}
    raw = seen * len(others) / len(known)
    guesses = {
        "Raw counts, scaled": raw,
        "Raw, halfway to the mean": (raw + raw.mean()) / 2,
        "Daywise": np.array([wanted.get(name, 0) for name in programme.ids]) - seen,
    }
    offered = np.array([not activity.filler for activity in programme.activities])
    return {name: (guess - truth)[offered] for name, guess in guesses.items()}, demand


def errors():
    for number, event in enumerate(events()):
        crowd = event.crowd
        whole = forecast(Guide(crowd.programme, crowd, method=event.default), smallest=1).showings
        by_method = defaultdict(list)
        held = []
        for seed in range(SPLITS):
            found, demand = trial(crowd, event.default, seed)
            held += [part.low <= full.people <= part.high for part, full in zip(demand.showings, whole, strict=True)]
            for method, error in found.items():
                by_method[method].append((abs(error).mean(), np.sqrt((error**2).mean())))
        if number == 0:
            yield "MAE / RMSE", *by_method, "90% ranges that hold"
        means = (np.mean(each, axis=0) for each in by_method.values())
        yield event.name, *(f"{mae:.2f} / {rmse:.2f}" for mae, rmse in means), f"{np.mean(held):.0%}"
