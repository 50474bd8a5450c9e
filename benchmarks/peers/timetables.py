"""Random days of 640 showings in 47 rooms through the planner, beside HiGHS on a time-indexed flow model."""

import time
from datetime import UTC, datetime, timedelta
from itertools import combinations, product
from typing import NamedTuple

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, milp
from scipy.sparse import dok_array

from daywise import Activity, Break, Clock, Planner, Programme, Room, Showing, Wishes

OPENING = datetime(2027, 7, 23, 8, tzinfo=UTC)
TICK = timedelta(minutes=5)
LAST_TICK = 168  # 22:00
SHOWINGS = 640
ROOMS = 47
BUILDINGS = 6
LUNCH = Break.parse("12:00-14:00/45")
LUNCH_TICKS = 9
LUNCH_STARTS = range(48, 72 - LUNCH_TICKS + 1)
TIMED_PLANS = 300


class Kind(NamedTuple):
    activities: int
    drop_in_share: float
    has_lunch: bool


KINDS = {"timetabled": Kind(640, 0, False), "repeats": Kind(400, 0, True), "drop-ins": Kind(560, 0.1, True)}


class Slot(NamedTuple):
    """A showing, in ticks."""

    activity: int
    room: int
    starts: range
    length: int


def add_options(parser):
    parser.add_argument("--days", nargs="+", choices=KINDS, default=list(KINDS))
    parser.add_argument("--plans", type=int, default=1, help="that HiGHS solves for each day")
    parser.add_argument("--limit", type=float, default=120, help="seconds after which HiGHS is stopped")


def random_day(kind, rng):
    lengths = rng.choice([4, 6, 9, 10, 12, 12, 18], kind.activities)
    is_drop_in = rng.random(kind.activities) < kind.drop_in_share
    slots = []
    for activity in np.arange(SHOWINGS) % kind.activities:
        slack = rng.integers(6, 48) if is_drop_in[activity] else 0
        first = rng.choice(range(0, LAST_TICK - lengths[activity] - slack + 1, 3))
        starts = range(first, first + slack + 1)
        slots.append(Slot(int(activity), int(rng.integers(ROOMS)), starts, int(lengths[activity])))
    return slots


def walk_ticks(building, other):
    """For a change of rooms. The buildings stand in a row."""
    return (abs(building - other) + 3) // 2


def planner_for(slots, kind):
    showings = [[] for _ in range(kind.activities)]
    for slot in slots:
        opens = OPENING + TICK * slot.starts[0]
        closes = OPENING + TICK * (slot.starts[-1] + slot.length)
        showings[slot.activity].append(Showing(str(slot.room), opens, closes, TICK * slot.length))
    activities = tuple(Activity(str(k), f"Talk {k}", tuple(own)) for k, own in enumerate(showings))
    rooms = tuple(Room(str(room)) for room in range(ROOMS))
    walks = {
        (str(here), str(there)): walk_ticks(here % BUILDINGS, there % BUILDINGS) * TICK / timedelta(minutes=1)
        for here, there in combinations(range(ROOMS), 2)
    }
    programme = Programme("Random day", Clock("UTC"), activities, rooms, travel=walks)
    return Planner(programme, Wishes(breaks=(LUNCH,) if kind.has_lunch else ()))


class FlowModel:
    """One unit flows through rooms and time. Walks go by each building's exit and entrance, which spares most arcs."""

    def __init__(self, slots, kind):
        self.arcs = []  # each as its coefficients, by the name of their row
        for slot in slots:
            for start in slot.starts:
                self._arc((slot.room, start), (slot.room, start + slot.length), choice=slot.activity)
        self.activity = [slot.activity for slot in slots for _ in slot.starts]  # by arc, for those that are visits
        if kind.has_lunch:
            for room, start in product(range(ROOMS), LUNCH_STARTS):
                self._arc((room, start), (room, start + LUNCH_TICKS), choice="lunch")
        self.choices = len(self.arcs)  # once these are whole, the rest is a plain flow

        for room in range(ROOMS):
            self._arc("source", (room, 0))
            self._arc((room, LAST_TICK), "sink")
        for room, tick in product(range(ROOMS), range(LAST_TICK)):
            self._arc((room, tick), (room, tick + 1))
            self._arc((room, tick), ("exit", room % BUILDINGS, tick))
            self._arc(("entrance", room % BUILDINGS, tick), (room, tick))
        for here, there, tick in product(range(BUILDINGS), range(BUILDINGS), range(LAST_TICK)):
            self._arc(("exit", here, tick), ("entrance", there, tick + walk_ticks(here, there)))
        self.constraint = self._constraint(kind)

    def _arc(self, tail, head, choice=None):
        self.arcs.append({tail: -1, head: 1} | ({} if choice is None else {choice: 1}))

    def _constraint(self, kind):
        names = dict.fromkeys(name for arc in self.arcs for name in arc)
        row = {name: number for number, name in enumerate(names)}
        matrix = dok_array((len(row), len(self.arcs)))
        for column, arc in enumerate(self.arcs):
            for name, coefficient in arc.items():
                matrix[row[name], column] = coefficient
        least = np.array([{"source": -1, "sink": 1, "lunch": 1}.get(name, 0) for name in row])
        most = least.copy()
        most[[row[activity] for activity in range(kind.activities)]] = 1
        return LinearConstraint(matrix.tocsc(), least, most)

    def optimum(self, scores, limit):
        """None if it is not proved within `limit` seconds."""
        costs = np.zeros(len(self.arcs))
        costs[: len(self.activity)] = -scores[self.activity]
        result = milp(
            costs,
            constraints=self.constraint,
            integrality=np.arange(len(costs)) < self.choices,
            bounds=Bounds(0, 1),
            options={"mip_rel_gap": 0, "time_limit": limit},
        )
        return -result.fun if result.success else None


def run(args):
    for name in args.days:
        rng = np.random.default_rng(args.seed)
        kind = KINDS[name]
        slots = random_day(kind, rng)
        scores = np.ceil(1000 * rng.beta(0.5, 4, (TIMED_PLANS, kind.activities)))
        planner = planner_for(slots, kind)
        for own in scores:  # so that compiling is not timed, even of what few plans need
            planner.plan(own, explain=False)
        began = time.process_time()
        plans = [planner.plan(own, explain=False) for own in scores]
        ours = (time.process_time() - began) / len(plans)

        model = FlowModel(slots, kind)
        began = time.process_time()
        optima = [model.optimum(own, args.limit) for own in scores[: args.plans]]
        theirs = (time.process_time() - began) / len(optima)
        gaps = [1 - plan.score / best for plan, best in zip(plans, optima, strict=False) if best is not None]
        print(
            f"{name}: Daywise {1e3 * ours:.1f} ms, {np.mean([plan.optimal for plan in plans]):.0%} proved optimal; "
            f"HiGHS {theirs:.1f} s, {theirs / ours:,.0f} times as long, {len(gaps)} of {len(optima)} solved"
            + (f"; gap to its optimum {np.mean(gaps):z.2%}" if gaps else "")
        )
