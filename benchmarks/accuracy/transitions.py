"""Whether transitions between categories would improve the default plan at the real conferences.

Under the next-day protocol, each day is planned exactly for the most of the default's scores plus a bonus for every
step: the step's transition probability, times the attendee's top score, times a size. A size of 0 is the default plan.
As a control, "equal" gives every step the attendee's mean probability: it rewards more steps, but no pattern.
The conventions are left out, since a longest path cannot keep a repeat to one visit.
"""

import numpy as np
import trips
from events import events, gain

from daywise.evaluation import Observations, Results, splits
from daywise.programme import Walks
from daywise.scoring import method
from daywise.scoring.papers.transitions import MAX_GAP, TransitionProjector, Transitions, sequences

BONUS_SIZES = (0.03, 0.1, 0.3, 1)  # Times the attendee's top score.


def longest_paths(scores, bonus, reachable):
    """For each bonus matrix, the best chain of activities, which are in time order."""
    value = np.zeros((len(bonus), len(scores)))
    before = np.full((len(bonus), len(scores)), -1)
    for k, score in enumerate(scores):
        value[:, k] = score
        if len(earlier := np.flatnonzero(reachable[:, k])):
            through = value[:, earlier] + bonus[:, earlier, k]
            value[:, k] = score + through.max(1)
            before[:, k] = earlier[through.argmax(1)]
    for values, links in zip(value, before, strict=True):
        path = [values.argmax()]
        while links[path[-1]] >= 0:
            path.append(links[path[-1]])
        yield path


def measure(crowd, weights):
    programme = crowd.programme
    observations = Observations(len(crowd))
    walks = Walks(crowd.programme)
    names = [
        "no bonus",
        *(f"{whose} transitions, {size}" for whose in ("own", "everyone's", "equal") for size in BONUS_SIZES),
    ]
    for split in splits(crowd, "next-day"):
        [candidates] = split.candidates.values()
        candidates = sorted(candidates, key=lambda k: programme.activities[k].showings[0].opens)
        showings = [programme.activities[k].showings[0] for k in candidates]
        pause = np.array([[(b.opens - a.closes).total_seconds() for b in showings] for a in showings])
        reachable = pause >= [[walks.between(a.room, b.room) for b in showings] for a in showings]
        projector = TransitionProjector([programme.activities[k] for k in candidates])
        known = split.evidence.crowd
        everyones = projector.matrix(Transitions.of(run for person in known for run in sequences(programme, person)))
        people = [known.attendee(name) for name in split.tested]
        scores = method("default", weights)(split.evidence).score(people)[:, candidates]
        for person, wanted, truth in zip(people, scores, split.truth.toarray()[:, candidates], strict=True):
            own = projector.matrix(Transitions.of(sequences(programme, person)))
            kinds = own, everyones, np.full_like(own, own[:-1].mean())
            bonus = np.array([0 * own, *(size * chances for chances in kinds for size in BONUS_SIZES)])[:, :-1]
            bonus *= wanted.max() * (pause <= MAX_GAP.total_seconds())
            for name, path in zip(names, longest_paths(wanted, bonus, reachable), strict=True):
                observations.add(name, "similarity", "", [crowd.index[person.id]], [truth[path].sum() / truth.sum()])
    return Results(observations)


def bonuses():
    measured = {event.name: measure(event.crowd, event.weights) for event in events() if event.name.startswith("CHI")}
    measured["Trips"] = trips.results()
    yield "Bonus from", *measured
    labels = {"own": "The attendee's own transitions", "everyone's": "Everyone's transitions", "equal": "The control"}
    for whose, label in labels.items():
        cells = []
        for results in measured.values():
            sizes = [name for name in results.methods if name.startswith(whose)]
            best = max(sizes, key=lambda name: results[name, "similarity"].value)
            cells.append(gain(results.ratio((best, "similarity"), ("no bonus", "similarity"))))
        yield label, *cells
