"""The search for problems with wide windows: ruin and recreate under simulated annealing, on a shrinking population.

Many routes start out, some of them built by beam search. Each is perturbed and repaired again and again under a
falling temperature, and the worst drop out, until all the effort goes to a few. docs/solver.md says what the
constants of this package were tuned on.
"""

import math
import time
from typing import NamedTuple

import numpy as np

from daywise.solver.heuristic.annealing import BEST, Population, admit, anneal, new_population
from daywise.solver.heuristic.beam_search import beam_search
from daywise.solver.heuristic.limits import build_limits
from daywise.solver.heuristic.stop_table import ENDS, StopTable, build_stop_table
from daywise.solver.heuristic.time_windows import Interrupted, new_route, stop_numbers
from daywise.solver.heuristic.workspace import Workspace, new_workspace
from daywise.solver.problem import Effort, Ints, Problem
from daywise.solver.side_constraints import SideConstraints, unconstrained

# Work is in the units of `Workspace.work`.
USUAL_WORK = 150_000_000  # for USUAL_STOPS; fewer stops get less in proportion, and more get more by the square root
USUAL_STOPS = 100
WORK_PER_SECOND = 500_000_000  # only sizes the population and the slices; the clock says when to stop
MIN_SLICES = 60  # the temperature falls, and routes drop out, between two slices of work
MAX_SLICE_WORK = 10_000_000  # between two looks at the clock and at Ctrl-C

POPULATION_WORK = 200  # n routes start out where the effort is n² times this for each stop
MAX_POPULATION = 2_000  # each has a row as long as the problem
SURVIVOR_SHARE = 0.06  # of the population, at the end

BEAM_SHARE = 0.3  # of the effort, at most
MAX_BEAM_WORK = 40_000_000  # one beam search cannot be interrupted
MIN_BEAM_WIDTH = 8  # with no effort for this width, it all goes to annealing
MAX_BEAM_WIDTH = 128

FIRST_TEMPERATURE = 0.25  # in usual scores, so that at first a usual visit is often given up
LAST_TEMPERATURE = 0.1  # in small scores, so that at last even a small one rarely is
TRAVEL_PENALTY = 0.6  # in temperatures, for as much travel as a usual visit has time


def search(problem: Problem, effort: Effort, start: Ints, constraints: SideConstraints | None = None) -> Ints:
    """Improves on `start`, which holds every required group and keeps the budgets and quotas. The result does too.

    It is on time as well, unless `start` is late and no such route is found. The breaks must be stops already.

    Raises:
        Interrupted: On Ctrl-C, with the best route so far.
    """
    stops = build_stop_table(problem, start)
    if not len(stops.number):
        return start
    limits = build_limits(stops, constraints or unconstrained(problem))
    workspace = new_workspace(stops, limits, new_route(stops, start), effort.seed)
    meter = _EffortMeter(workspace, effort, stops)
    population = new_population(stops, workspace, len(start) + ENDS, rows=1 + meter.population_size)
    try:
        _evolve(stops, workspace, population, meter)
    except KeyboardInterrupt:
        raise Interrupted(_best_route(stops, population)) from None
    return _best_route(stops, population)


class _EffortMeter:
    """How much work an effort stands for, and how much of it is spent, by the clock or by the count."""

    def __init__(self, workspace: Workspace, effort: Effort, stops: StopTable) -> None:
        stop_count = len(stops.number)
        self._workspace = workspace
        self._began = time.perf_counter()
        self.seconds = effort.seconds
        relative_size = stop_count / USUAL_STOPS
        usual_work = USUAL_WORK * min(relative_size, math.sqrt(relative_size))
        self.work = effort.seconds * WORK_PER_SECOND if effort.seconds else effort.work * usual_work
        self.slice_work = int(min(self.work / MIN_SLICES, MAX_SLICE_WORK))
        # Where each group has a stop on many days, one long route takes so much longer to settle that few are better.
        stops_per_group = stop_count / len(np.unique(stops.group[:-ENDS]))
        routes = math.sqrt(self.work / (POPULATION_WORK * stop_count)) / stops_per_group
        self.population_size = min(math.ceil(routes), MAX_POPULATION)

    def restart_clock(self) -> None:
        self._began = time.perf_counter()

    def spent(self) -> float:
        """As a share of the effort."""
        if self.seconds:
            return (time.perf_counter() - self._began) / self.seconds
        return self._workspace.work[0] / self.work


class _Scales(NamedTuple):
    """A first route's count of visits, and the median and the lowest decile of its scores: huge ones sway neither."""

    visits: int
    usual_score: float
    small_score: float


def _evolve(stops: StopTable, workspace: Workspace, population: Population, meter: _EffortMeter) -> None:
    alive = np.arange(BEST + 1, len(population.size))
    first_row = int(alive[0])
    admit(stops, workspace, population, first_row, population.size[first_row])
    anneal(stops, workspace, population, alive[:1], temperature=0.0, travel_penalty=0.0, work=0)
    scales = _measure_scales(stops, population)
    width = _affordable_width(stops, workspace, meter, scales)
    meter.restart_clock()  # all the loops have run once by now, so compiling is not counted

    # Beam search fills less than half of the rows, from the last on. The others grow from the starting route.
    for row in reversed(alive[len(alive) // 2 + 1 :]):
        if width < MIN_BEAM_WIDTH or meter.spent() > BEAM_SHARE:
            break
        size = beam_search(stops, workspace, scales.visits, scales.usual_score, width)
        admit(stops, workspace, population, row, size)

    hottest = FIRST_TEMPERATURE * scales.usual_score
    coldest = LAST_TEMPERATURE * scales.small_score
    spent_before = meter.spent()
    while (spent := meter.spent()) < 1:
        progress = (spent - spent_before) / (1 - spent_before)
        temperature = hottest * (coldest / hottest) ** progress
        travel_penalty = TRAVEL_PENALTY * temperature * scales.visits / (stops.latest[-1] + 1)
        best_first = np.argsort(travel_penalty * population.travel[alive] - population.value[alive], kind="stable")
        survivors = math.ceil(meter.population_size * SURVIVOR_SHARE**progress)
        alive = alive[best_first[:survivors]]
        anneal(stops, workspace, population, alive, temperature, travel_penalty, meter.slice_work)


def _affordable_width(stops: StopTable, workspace: Workspace, meter: _EffortMeter, scales: _Scales) -> int:
    """Judged by the cost of a beam of width 1. One wide beam does more good than several narrow ones."""
    work_before = workspace.work[0]
    beam_search(stops, workspace, scales.visits, scales.usual_score, width=1)
    work_per_width = workspace.work[0] - work_before
    width = min(BEAM_SHARE * meter.work, MAX_BEAM_WORK) / work_per_width
    power_of_two = 1 << int(math.log2(max(width, 1)))
    return min(power_of_two, MAX_BEAM_WIDTH)


def _measure_scales(stops: StopTable, population: Population) -> _Scales:
    scores = stops.score[population.route[BEST, : population.size[BEST]]]
    positive = np.sort(scores[scores > 0]) if scores.max() > 0 else [stops.score.max() or 1.0]
    return _Scales(
        visits=len(scores),
        usual_score=float(positive[len(positive) // 2]),
        small_score=float(positive[len(positive) // 10]),
    )


def _best_route(stops: StopTable, population: Population) -> Ints:
    return stop_numbers(stops, population.route[BEST], population.size[BEST])
