"""The demand forecast for 10,000 attendees, and plans for 1,000 of them, on one core and on two. Linux only.

    python benchmarks/crowds.py

The event is simulated: 2,000 activities in four days, and 20 picks a person. The model is fitted beforehand.
"""

import os
import time
from itertools import islice

import daywise
from daywise import insights
from daywise.evaluation.simulate import simulate_crowd, simulate_programme


def main():
    os.environ["DAYWISE_MODEL"] = "none"
    programme = simulate_programme(activities=2000, days=4, seed=41)
    crowd = simulate_crowd(programme, 10_000, picks=20, seed=41)
    guide = daywise.Guide(programme, crowd)
    guide.plan(next(iter(crowd)))
    jobs = {
        "demand": lambda: insights.forecast(guide),
        "everyone": lambda: list(guide.plan_everyone(islice(crowd, 1000))),
    }
    cores = sorted(os.sched_getaffinity(0))
    for name, job in jobs.items():
        seconds = []
        for count in (1, 2):
            os.sched_setaffinity(0, cores[:count])
            began = time.perf_counter()
            job()
            seconds.append(time.perf_counter() - began)
        one, two = seconds
        print(f"{name}: {one:.1f} s on one core, {two:.1f} s on two, {one / two:.2f} times as fast")


if __name__ == "__main__":
    main()
