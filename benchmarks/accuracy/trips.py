"""ILS against ILS_TP on tourists' real trips, and whether transitions would improve the default plan there.

Places are all-day drop-ins that take their median non-zero stay. Each user's last trip of three or more stops is the
test, with its own first place as the start and its own length as the budget. Their earlier trips are the history; users
with none are left out. Similarity is the share of the trip's other places that the plan holds.

The default plan is then given a bonus for every step: its transition probability, times the user's top score, times a
size. As a control, "equal" gives every step the user's mean probability: it rewards more steps, but no pattern.
"""

import csv
import os
from collections import defaultdict
from datetime import UTC, datetime, timedelta
from functools import cache
from pathlib import Path
from statistics import median

import numpy as np
from events import gain

from daywise.evaluation import ALL, Observations, Results
from daywise.programme import Activity, Attendee, Clock, Crowd, Level, Pick, Programme, Room, Showing, Walks
from daywise.scoring import Evidence, method
from daywise.scoring.papers.transitions import TransitionProjector, Transitions
from daywise.solver import Problem, solve

CITIES = {"Edin": "Edinburgh", "Glas": "Glasgow", "Toro": "Toronto"}
OPENS = datetime(2015, 1, 1, 5, tzinfo=UTC)
BONUS_SIZES = (0.1, 0.3, 1, 3)  # Times the user's top score.
BEAM_WIDTH = 100


def read_city(folder, city):
    """The places as a programme, and each user's trips in time order, as lists of (arrival, departure, place)."""
    with (folder / f"poi-{city}.csv").open() as file, (folder / f"traj-{city}.csv").open() as other:
        places = list(csv.DictReader(file))
        visits = list(csv.DictReader(other))
    stays = defaultdict(list)
    trips = defaultdict(lambda: defaultdict(list))
    for visit in visits:
        if seconds := int(visit["poiDuration"]):
            stays[visit["poiID"]].append(seconds)
        trips[visit["userID"]][visit["trajID"]].append((int(visit["startTime"]), int(visit["endTime"]), visit["poiID"]))
    usual = median(seconds for own in stays.values() for seconds in own)
    activities = []
    rooms = []
    for place in places:
        name = place["poiID"]
        stay = timedelta(seconds=round(median(stays[place["poiID"]] or [usual])))
        showing = Showing(name, OPENS, OPENS + timedelta(days=1), stay)
        activities.append(Activity(name, place["poiCat"], (showing,), categories=(place["poiCat"],)))
        rooms.append(Room(name, float(place["poiLat"]), float(place["poiLon"])))
    programme = Programme(CITIES[city], Clock("UTC"), tuple(activities), tuple(rooms))
    return programme, {user: sorted(map(sorted, own.values())) for user, own in trips.items()}


def problem_of(programme, walks, trip):
    """From the trip's first place, once its usual stay is over, to anywhere. Stops are the activities, in order."""
    count = len(programme.activities)
    first = programme.index[trip[0][2]]
    stays = np.array([int(a.showings[0].duration.total_seconds()) for a in programme.activities])
    budget = max(0, max(until for _, until, _ in trip) - trip[0][0] - int(stays[first]))
    stops = np.arange(count)
    zeros = np.zeros(count, np.int64)
    latest = np.where(stops == first, -1, budget - stays)
    return Problem(
        score=np.zeros(count),
        place=stops,
        earliest=zeros,
        latest=latest,
        duration=stays,
        group=stops,
        required=np.zeros(count, bool),
        travel=walks.seconds,
        origin=first,
        destination=count,
        begin=0,
        end=budget,
    )


def with_bonus(problem, bonus):
    """A beam search for the most score plus `bonus[from, to]`, which the product's solvers have no term for."""
    cost = problem.travel[:-1, :-1] + problem.duration
    value = np.zeros(1)
    clock = np.zeros(1)
    last = np.array([problem.origin])
    taken = np.arange(len(cost)) == last[:, None]
    best = taken[0]
    record = 0
    while True:
        parent, stop = np.nonzero(~taken & (clock[:, None] + cost[last] <= problem.end))
        if not len(stop):
            return np.setdiff1d(np.flatnonzero(best), problem.origin)
        value = value[parent] + problem.score[stop] + bonus[last[parent], stop]
        clock = clock[parent] + cost[last[parent], stop]
        taken = taken[parent] | (np.arange(len(cost)) == stop[:, None])
        if value.max() > record:
            best = taken[value.argmax()]
            record = value.max()
        kept = np.argsort(-value / clock)[:BEAM_WIDTH]
        value = value[kept]
        clock = clock[kept]
        last = stop[kept]
        taken = taken[kept]


def visitor(user, trips):
    return Attendee(user, picks=tuple(Pick(place, Level.ATTENDED) for trip in trips for _, _, place in trip))


def measure(programme, users):
    """Yields the Similarity of each kind of plan, for each user who can be tested."""
    last = {user: max((k for k, trip in enumerate(own) if len(trip) >= 3), default=None) for user, own in users.items()}
    history = {user: own[: last[user]] for user, own in users.items()}  # No test trip, nor what followed one.
    evidence = Evidence(Crowd.of(programme, (visitor(*pair) for pair in history.items())))
    scorers = {name: method(name)(evidence) for name in ("category", "default")}
    walks = Walks(programme)
    projector = TransitionProjector(programme.activities)

    def transition_matrix(trips):
        return projector.matrix(Transitions.of([programme.activity(place) for *_, place in trip] for trip in trips))

    everyones = transition_matrix(trip for own in history.values() for trip in own)
    for user in filter(last.get, users):
        trip = users[user][last[user]]
        own = transition_matrix(history[user])
        bare = problem_of(programme, walks, trip)
        person = visitor(user, history[user])
        own[-1] = own[bare.origin]  # The first visit follows the trip's first place.
        # People return to places, but the default takes a pick as certain. So it scores each place without its own.
        without = [Attendee(user, picks=tuple(p for p in person.picks if p.activity != id)) for id in programme.ids]
        category = bare._replace(score=scorers["category"].score([person])[0] + 1e-6)
        default = bare._replace(score=scorers["default"].score(without).diagonal().astype(float))
        routes = {
            "ils": solve(category, solver="ils").route,
            "ils-tp": solve(category, solver="ils-tp", transitions=own).route,
            "no bonus": with_bonus(default, 0 * own),
        }
        for whose, chances in (("own", own), ("everyone's", everyones), ("equal", np.full_like(own, own.mean()))):
            for size in BONUS_SIZES:
                routes[f"{whose} transitions, {size}"] = with_bonus(default, size * default.score.max() * chances)
        truth = [programme.index[place] for *_, place in trip[1:]]
        yield {name: np.isin(truth, route).mean() for name, route in routes.items()}


@cache
def results():
    folder = Path(os.environ["DAYWISE_DATA"], "trips")
    tested = [(name, found) for city, name in CITIES.items() for found in measure(*read_city(folder, city))]
    observations = Observations(len(tested))
    for user, (city, found) in enumerate(tested):
        for name, value in found.items():
            observations.add(name, "similarity", city, [user], [value])
    return Results(observations)


def solvers():
    yield "City", "Users", "ILS", "ILS_TP", "Gain, with its interval"
    for part in (*results().parts, ALL):
        plain = ("ils", "similarity", part)
        guided = ("ils-tp", "similarity", part)
        values = (f"{results()[key].value:.3f}" for key in (plain, guided))
        yield part.capitalize(), results()[plain].attendees, *values, gain(results().ratio(guided, plain))
