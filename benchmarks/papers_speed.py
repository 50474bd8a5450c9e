"""The 2017 experiment on CHI 2014, beside a baseline that fits one scikit-learn model per attendee and fold.

    DAYWISE_DATA=... python benchmarks/papers_speed.py [--every N]

Both sides compute the same scores, which is checked, and share the metrics and the solvers. The baseline's time is
linear in the attendees, so it runs on every Nth and is scaled up; `--every 1` runs it in full.
"""

import argparse
import os
from functools import cache, partial
from pathlib import Path
from time import process_time

import numpy as np
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

from daywise.evaluation import evaluate, splits
from daywise.formats.picks.editions import read_edition
from daywise.programme import Crowd
from daywise.scoring.papers import METHODS_2017, STRATEGY_2, models, vectors
from daywise.scoring.papers.influences import FOLDS, HELD_OUT, WHOLE
from daywise.scoring.papers.regression import RIDGE_PENALTIES
from daywise.scoring.papers.strategies import AllAtOnce, DayAfterDay


class OneAttendee:
    """Arrays have two layers: from the whole history, and from the nine folds that an activity is not in."""

    def __init__(self, features, attended, known):
        self.words, self.shares, self.slots = features
        self.attended = attended
        self.known = known > 0
        self.fold = np.arange(len(known)) % FOLDS

    def layers(self, signal, weights):
        found = np.array([signal(weights)] * 2)
        for fold in range(FOLDS):
            found[1, self.fold == fold] = signal(weights * (self.fold != fold))[self.fold == fold]
        return found

    def cosine(self, weights):
        profile = weights @ self.words
        return self.words @ profile / (np.linalg.norm(profile) or 1)

    def frequency(self, weights):
        return (self.shares > 0) @ (weights @ self.shares) / (weights.sum() or 1)

    def timing(self, weights):
        active = weights @ self.slots >= 0.5 - 1e-9
        beside = np.roll(active, 1) | np.roll(active, -1)
        return np.where(self.slots @ active > 0, 1, np.where(self.slots @ beside > 0, 0.5, 0.1))

    def weighted(self, terms, prior, layer):
        terms = np.stack(terms, -1)
        held = terms[layer]
        rest = np.repeat((self.attended - held @ prior)[:, None], len(RIDGE_PENALTIES), 1)
        losses = 0
        fits = 0
        for fold in range(FOLDS):  # One model tries all penalties, as one target each.
            train = self.known & (self.fold != fold)
            test = self.known & (self.fold == fold)
            fit = Ridge(np.array(RIDGE_PENALTIES), fit_intercept=False).fit(held[train], rest[train]).coef_
            losses = losses + ((held[test] @ fit.T - rest[test]) ** 2).sum(0)
            fits = fits + fit / FOLDS
        return terms @ np.maximum(prior + fits[losses.round(12).argmin()], np.divide(prior, 2))

    def content(self):
        terms = self.layers(self.cosine, self.attended), -self.layers(self.cosine, self.known - self.attended)
        return self.weighted(terms, models.CONTENT_PRIOR, WHOLE)

    def category(self):
        return [self.frequency(self.attended)]

    def time(self):
        return [self.timing(self.attended)]

    def hybrid(self):
        timing = self.layers(self.timing, self.attended)
        terms = self.content() * timing, self.layers(self.frequency, self.attended) * timing
        return self.weighted(terms, models.HYBRID_PRIOR, HELD_OUT)

    def logistic(self):
        whole = np.stack([self.content()[WHOLE], self.frequency(self.attended), self.timing(self.attended)], -1)
        scaler = StandardScaler().fit(whole[self.known])
        share = self.attended[self.known]
        # Fractional attendance is a row of each class, weighted.
        rows = np.tile(scaler.transform(whole[self.known]), (2, 1))
        classes = np.repeat([1, 0], len(share))
        model = LogisticRegression(solver="newton-cholesky", tol=1e-8).fit(rows, classes, np.append(share, 1 - share))
        return [model.predict_proba(scaler.transform(whole))[:, 1]]


def baseline(programme):
    @cache
    def features():
        shares = vectors.label_vectors([vectors.equal_shares(activity.categories) for activity in programme.activities])
        return vectors.word_vectors(programme.activities), shares.toarray(), vectors.slot_vectors(programme)

    def model(name, influences, history):
        people = (OneAttendee(features(), *rows) for rows in zip(history.attended, history.known, strict=True))
        return models.Fit(np.array([getattr(person, name)()[0] for person in people]), {})

    strategies = {name: DayAfterDay if name.endswith(STRATEGY_2) else AllAtOnce for name in METHODS_2017}
    return {name: partial(how, partial(model, name.removesuffix(STRATEGY_2))) for name, how in strategies.items()}


def timed(crowd, methods, **options):
    began = process_time()
    return evaluate(crowd, methods, "2017", **options), process_time() - began


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--every", type=int, default=6)
    crowd = read_edition(Path(os.environ["DAYWISE_DATA"], "conferences", "chi2014"))
    sample = Crowd.of(crowd.programme, list(crowd)[:: parser.parse_args().every])
    timed(Crowd.of(crowd.programme, list(crowd)[:3]), METHODS_2017)  # loads libraries and compiled code

    theirs, slow = timed(sample, baseline(crowd.programme), solvers=())
    ours, _ = timed(sample, METHODS_2017, solvers=())
    difference = max(abs(a.value - b.value) for a, b in zip(ours, theirs, strict=True))
    everyone, sampled = (sum(len(split.tested) for split in splits(some, "2017")) for some in (crowd, sample))
    slow *= everyone / sampled
    (_, fast) = timed(crowd, METHODS_2017, solvers=())
    (_, full) = timed(crowd, METHODS_2017)

    print(f"Processor time. The baseline ran on {sampled} of {everyone} histories; figures differ by {difference:.1e}.")
    print(f"Ten scorers: {fast:.1f} s against {slow:.0f} s, {slow / fast:.1f} times as fast")
    slow += full - fast
    print(f"With the plans of ILS and ILS_TP: {full:.1f} s against {slow:.0f} s, {slow / full:.1f} times as fast")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
