"""Fitting plus the top ten for everyone, beside `implicit`'s ALS at its defaults; and memory at ten times the size.

    python benchmarks/recommending.py [--scale 0.1] [--skip-large]

Needs `implicit`. The events are simulated, so this measures no accuracy. Daywise's time includes reading the texts,
fetching cached embeddings and writing a reason for every line; ALS is handed a ready matrix and returns numbers.
"""

import argparse
import os
import resource
import time
from collections import deque
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from multiprocessing import get_context

from scipy.sparse import csr_matrix

from daywise.evaluation.simulate import simulate_crowd, simulate_programme
from daywise.scoring import Evidence, Ranker, recommend
from daywise.scoring.profiles import Profiles


def event(scale):
    programme = simulate_programme(activities=int(2_000 * scale), days=4)
    return simulate_crowd(programme, int(10_000 * scale), picks=25)


def seconds(job, repeats=3):
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return min(times)


def daywise(crowd):
    # A copy of the programme, so that nothing is reused from the run before.
    crowd = replace(crowd, programme=replace(crowd.programme))
    deque(recommend(Ranker(Evidence(crowd)), crowd.programme, crowd), 0)


def als(picks):
    from implicit.als import AlternatingLeastSquares
    from threadpoolctl import threadpool_limits

    # As implicit asks: it runs on every core by itself.
    with threadpool_limits(1, "blas"):
        model = AlternatingLeastSquares(random_state=0)
        model.fit(picks, show_progress=False)
        model.recommend(list(range(picks.shape[0])), picks, N=10)


def describe(crowd):
    return f"{len(crowd.programme.activities):,} activities, {len(crowd):,} attendees, {len(crowd.who):,} picks"


def compare(scale):
    crowd = event(scale)
    ranker = Ranker(Evidence(crowd))
    attendee = max(map(crowd.attendee, crowd.attendees[:9]), key=lambda person: len(person.picks))

    def one():
        next(recommend(ranker, crowd.programme, [attendee]))

    one()
    wanted = Profiles.of(crowd.programme, crowd).wanted
    picks = csr_matrix((wanted.data, wanted.indices.astype("int32"), wanted.indptr.astype("int32")), wanted.shape)
    ours = seconds(lambda: daywise(crowd))
    theirs = seconds(lambda: als(picks))
    print(f"{describe(crowd)}; {'words only' if ranker.model.features.embeddings is None else 'cached embeddings'}")
    print(f"  Daywise {ours:.2f} s, ALS {theirs:.2f} s: {theirs / ours:.1f} times as fast")
    print(f"  refitting the crowd's part {seconds(lambda: Ranker(Evidence(crowd))):.2f} s")
    print(f"  one attendee's top ten with reasons {1000 * seconds(one, 50):.1f} ms")


def large(scale):
    os.environ["DAYWISE_MODEL"] = "none"  # Embedding 20,000 texts takes far longer than this benchmark may.
    crowd = event(10 * scale)
    taken = seconds(lambda: daywise(crowd), 1)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    print(f"{describe(crowd)}; words only\n  Daywise {taken:.0f} s, peak memory {peak:.2f} GB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--scale", type=float, default=1)
    parser.add_argument("--skip-large", action="store_true")
    options = parser.parse_args()
    compare(options.scale)
    if not options.skip_large:
        with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
            fresh.submit(large, options.scale).result()
