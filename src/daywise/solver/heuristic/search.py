"""The search for problems with wide windows.

Many routes start out, some of them drafted by a sweep through time. Each is disturbed and repaired again and again
under a falling temperature, and the worst drop out, until all the effort goes to a few.
"""

import math
import time

import numpy as np

from daywise.solver.heuristic.annealing import BEST, Population, admit, anneal, new_population
from daywise.solver.heuristic.beam_search import draft
from daywise.solver.heuristic.workspace import Bench, new_bench
from daywise.solver.problem import Effort, Ints, Problem
from daywise.solver.time_windows import Interrupted, Stops, new_route, prepare

__all__ = ["Interrupted", "search"]

USUAL_WORK = 150_000_000  # for 100 stops, in the units of `Bench.work`
WORK_PER_SECOND = 500_000_000  # only sizes the population and the slices; the clock says when to stop
SLICES = 60
LONGEST_SLICE, LONGEST_DRAFT = 10_000_000, 40_000_000  # work between two looks at the clock and at Ctrl-C
WORK_PER_STOP, MOST_FOUNDERS = 200, 2_000  # n routes start out where the effort is n² times this work for each stop
SURVIVORS = 0.06  # the share of them that is left at the end
DRAFTING = 0.3  # the share of the effort that goes to drafts
NARROWEST, WIDEST = 8, 128
HOT, COLD = 0.35, 0.1  # the first temperature in usual scores, and the last in small ones
TOLL = 0.6  # what a usual visit's worth of travel counts against a route, in temperatures


def search(problem: Problem, effort: Effort, start: Ints) -> Ints:
    """Improves on `start`, a feasible route that holds every required group. The result does too.

    Raises:
        Interrupted: On Ctrl-C, with the best route so far.
    """
    stops = prepare(problem, start)
    if not len(stops.number):
        return start
    route, size = new_route(stops, start)
    bench = new_bench(stops, route, effort.seed)
    budget = _Budget(bench, effort, len(stops.number))
    population = new_population(stops, bench, size, budget.founders + 1)
    try:
        _evolve(stops, bench, population, budget)
    except KeyboardInterrupt:
        raise Interrupted(_best(stops, population)) from None
    return _best(stops, population)


class _Budget:
    """How much of the effort is spent, by the clock or by the count of work."""

    def __init__(self, bench: Bench, effort: Effort, stops: int) -> None:
        self.done, self.seconds, self.began = bench.work, effort.seconds, time.perf_counter()
        usual = USUAL_WORK * min(stops / 100, math.sqrt(stops / 100))
        self.work = effort.seconds * WORK_PER_SECOND if effort.seconds else effort.work * usual
        self.slice = int(min(self.work / SLICES, LONGEST_SLICE))
        self.founders = min(math.ceil(math.sqrt(self.work / (WORK_PER_STOP * stops))), MOST_FOUNDERS)

    def spent(self) -> float:
        return (time.perf_counter() - self.began) / self.seconds if self.seconds else self.done[0] / self.work


def _evolve(stops: Stops, bench: Bench, population: Population, budget: _Budget) -> None:
    alive = np.arange(1, budget.founders + 1)
    admit(stops, bench, population, 1, population.size[1])
    anneal(stops, bench, population, alive[:1], 0.0, 0.0, 0)
    visits, usual, small = _scales(stops, population)
    width = _affordable_width(stops, bench, budget, visits, usual)
    budget.began = time.perf_counter()  # all the loops have run once by now, so compiling is not counted

    for row in alive[: len(alive) // 2 : -1]:
        if width < NARROWEST or budget.spent() > DRAFTING:
            break
        admit(stops, bench, population, row, draft(stops, bench, visits, usual, width))

    drafted = budget.spent()
    while (spent := budget.spent()) < 1:
        progress = (spent - drafted) / (1 - drafted)
        heat = HOT * usual * (COLD * small / (HOT * usual)) ** progress
        toll = TOLL * heat * visits / (stops.latest[-1] + 1)
        ranks = np.argsort(toll * population.travel[alive] - population.value[alive], kind="stable")
        alive = alive[ranks[: math.ceil(budget.founders * SURVIVORS**progress)]]
        anneal(stops, bench, population, alive, heat, toll, budget.slice)


def _affordable_width(stops: Stops, bench: Bench, budget: _Budget, visits: int, usual: float) -> int:
    """Judged by the cost of the narrowest draft. One wide draft does more good than several narrow ones."""
    before = bench.work[0]
    draft(stops, bench, visits, usual, 1)
    times = min(DRAFTING * budget.work, LONGEST_DRAFT) / (bench.work[0] - before)
    return min(1 << int(math.log2(max(times, 1))), WIDEST)


def _scales(stops: Stops, population: Population) -> tuple[int, float, float]:
    """A first route's count of visits, and a usual and a small score in it. A few huge scores sway neither."""
    scores = stops.score[population.route[BEST, : population.size[BEST]]]
    positive = np.sort(scores[scores > 0]) if scores.max() > 0 else [stops.score.max() or 1.0]
    return len(scores), float(positive[len(positive) // 2]), float(positive[len(positive) // 10])


def _best(stops: Stops, population: Population) -> Ints:
    return stops.number[population.route[BEST, 1 : population.size[BEST] - 1]]
