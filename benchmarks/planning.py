"""How planning scales: with the size of the programme, and with the number of attendees.

    python benchmarks/planning.py [size] [crowd]

Programmes and scores are random. Run it on one core, as with `taskset -c 0`.
"""

import resource
import sys
import time
from datetime import UTC, datetime, timedelta

import numpy as np

from daywise import Activity, Attendee, Break, Clock, Guide, Planner, Programme, Room, Showing, Wishes

DAWN = datetime(2027, 7, 23, 8, tzinfo=UTC)
SHOWINGS_A_ROOM = 13  # in a day
LUNCH = Wishes(breaks=(Break.parse("12:00-14:00/45"),))


def convention(showings, days, seed=0):
    """Like Gen Con: about 40% of the showings are an activity's first, and a few activities run very often."""
    rng = np.random.default_rng(seed)
    activities = int(0.4 * showings)
    rooms = showings // days // SHOWINGS_A_ROOM
    often = 1 / np.arange(1, activities + 1) ** 0.75
    owners = np.append(np.arange(activities), rng.choice(activities, showings - activities, p=often / often.sum()))
    minutes = rng.choice([30, 45, 60, 60, 90, 120, 240], activities)
    runs = {}
    for owner in owners.tolist():
        length = timedelta(minutes=int(minutes[owner]))
        opens = DAWN + timedelta(days=int(rng.integers(days)), minutes=15 * int(rng.integers(52)))
        runs.setdefault(owner, []).append(Showing(f"Room {rng.integers(rooms)}", opens, opens + length, length))
    return Programme(
        "Random convention",
        Clock("UTC"),
        tuple(Activity(str(k), f"Game {k}", tuple(own)) for k, own in runs.items()),
        tuple(Room(f"Room {k}", building=f"Hall {k % 6}") for k in range(rooms)),
    )


def time_plans(programme, count):
    planner = Planner(programme, LUNCH)
    scores = np.random.default_rng(1).beta(0.5, 4, (count + 1, len(programme.activities)))
    planner.plan(scores[-1])
    began = time.perf_counter()
    plans = [planner.plan(own, explain=False) for own in scores[:count]]
    took = (time.perf_counter() - began) / count
    gaps = [plan.gap for plan in plans]
    print(
        f"{sum(map(len, programme.by_day.values())):6} showings, {len(programme.days):2} days: "
        f"{1e3 * took:6.1f} ms a plan, "
        f"{np.mean([plan.optimal for plan in plans]):.0%} proved optimal, "
        f"gap to the bound {np.mean(gaps):.2%} (worst {max(gaps):.2%})"
    )
    return took


def size():
    day = time_plans(convention(640, 1), 300)
    event = time_plans(convention(8727, 5), 40)
    print(f"Gen Con's size takes {event / day:.1f} times as long as one day (goal: at most 20)")


class RandomScores:
    def __init__(self, evidence):
        self.size = len(evidence.programme.activities)

    def score(self, attendees):
        return np.array([np.random.default_rng(int(a.id)).random(self.size) ** 8 for a in attendees])


def crowd():
    programme = convention(640, 1)
    singles = tuple(
        Activity(f"{a.id}.{k}", a.title, (s,)) for a in programme.activities for k, s in enumerate(a.showings)
    )
    guide = Guide(Programme(programme.title, programme.clock, singles, programme.rooms), method=RandomScores)
    guide.plan(Attendee("0"))
    took = []
    for count in (10_000, 100_000):
        began = time.perf_counter()
        visits = sum(len(plan.visits) for plan in guide.plan_everyone(Attendee(str(k)) for k in range(count)))
        took.append(time.perf_counter() - began)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        print(f"{count:7} attendees: {took[-1]:.1f} s, {visits} visits, peak memory {peak:.0f} MB")
    print(f"100,000 attendees take {took[1] / took[0]:.1f} times as long as 10,000 (goal: at most 11)")


if __name__ == "__main__":
    for name in sys.argv[1:] or ["size", "crowd"]:
        {"size": size, "crowd": crowd}[name]()
