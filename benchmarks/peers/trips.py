"""Random city trips through the planner, beside PyVRP: sights with opening hours, and days that start at a hotel."""

import time
from datetime import UTC, datetime, timedelta
from itertools import combinations

import numpy as np
from checking import checked_score
from routing import pyvrp_score

from daywise import Activity, Clock, Planner, Programme, Room, Showing, Wishes
from daywise.formats.optw import Instance
from daywise.programme import Hours

TRIPS = {2: 100, 4: 200, 7: 300}  # days: sights
MIDNIGHT = datetime(2027, 5, 3, tzinfo=UTC)
LEAVE = 9 * 60
RETURN = 19 * 60
QUARTERS = 8  # of the city, round which the sights gather
MIN_PEER_SECONDS = 1


def add_options(parser):
    parser.add_argument("--visitors", type=int, default=3, help="for each length of trip, each in a city of their own")
    parser.add_argument("--factor", type=float, default=10, help="PyVRP's CPU time over Daywise's")


def city(sights, rng):
    """In minutes of the day. Vertex 0 is the hotel. A longer visit scores more, but not in proportion."""
    count = sights + 1
    centres = rng.uniform(0, 40, QUARTERS) + 1j * rng.uniform(0, 40, QUARTERS)
    points = rng.choice(centres, count) + rng.normal(0, 6, count) + 1j * rng.normal(0, 6, count)
    service = rng.choice([10, 15, 20, 30, 45, 60, 90, 120], count)
    opens = 60 * rng.choice([8, 9, 10, 10, 14], count)
    closes = opens + 60 * rng.integers(4, 11, count) - service
    opens[0] = LEAVE
    closes[0] = RETURN
    scores = np.ceil(rng.uniform(1, 5, count) * service**0.7)
    return Instance(scores, service, opens, closes, np.ceil(abs(points[:, None] - points)).astype(np.int64))


def moment(day, minutes):
    return MIDNIGHT + timedelta(days=day, minutes=int(minutes))


def planner_for(town, days):
    vertices = range(len(town.scores))
    sights = []
    for vertex in vertices[1:]:
        stay = timedelta(minutes=int(town.service[vertex]))
        showings = tuple(
            Showing(str(vertex), moment(day, town.opens[vertex]), moment(day, town.closes[vertex]) + stay, stay)
            for day in range(days)
        )
        sights.append(Activity(str(vertex), f"Sight {vertex}", showings))
    rooms = tuple(Room(str(vertex)) for vertex in vertices)
    walks = {(str(here), str(there)): float(town.travel[here, there]) for here, there in combinations(vertices, 2)}
    programme = Programme("Random city", Clock("UTC"), tuple(sights), rooms, travel=walks)
    hours = Hours(moment(0, LEAVE).time(), moment(0, RETURN).time())
    return Planner(programme, Wishes(hours=(hours,), start="0", end="0"))


def run(args):
    rng = np.random.default_rng(args.seed)
    town = city(min(TRIPS.values()), rng)
    planner_for(town, 2).plan(town.scores[1:])  # so that compiling is not timed
    for days, sights in TRIPS.items():
        ours, theirs, seconds, gaps = [], [], [], []
        for _ in range(args.visitors):
            town = city(sights, rng)
            planner = planner_for(town, days)
            began = time.process_time()
            plan = planner.plan(town.scores[1:])
            seconds.append(time.process_time() - began)
            routes = {}
            for visit in plan.visits:
                routes.setdefault(visit.day, []).append(int(visit.activity.id))
            ours.append(checked_score(town, list(routes.values())))
            theirs.append(pyvrp_score(town, days, max(args.factor * seconds[-1], MIN_PEER_SECONDS), args.seed))
            gaps.append(1 - plan.score / plan.bound)
        print(
            f"{days} days, {sights} sights: {np.mean(seconds):.2f} s a plan, "
            f"{sum(ours) / sum(theirs) - 1:+.1%} on PyVRP, "
            f"gap to the bound {np.mean(gaps):.1%} (worst {max(gaps):.1%})"
        )
