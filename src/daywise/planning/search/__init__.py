"""The search for problems with wide windows."""

import time

import numpy as np

from daywise.compiling import compiled
from daywise.planning.problem import Effort, Floats, Ints, Problem
from daywise.planning.search.moves import Bench, disturb, fill, new_bench, trim, uniform
from daywise.planning.slack import Short, Stops, copy, measure, new_route, prepare


class Interrupted(KeyboardInterrupt):
    """Ctrl-C, with the best route found until then."""

    def __init__(self, route: Ints) -> None:
        super().__init__()
        self.route = route


def search(problem: Problem, effort: Effort, start: Ints) -> Ints:
    """Improves on `start`, a feasible route that holds every required group. The result does too."""
    stops = prepare(problem)
    if not len(stops.number):
        return start
    route, size = new_route(stops, start)
    bench = new_bench(stops, route, effort.seed)
    routes, sizes = np.array([route.stop, route.stop]), np.array([size, size])
    values = np.full(2, measure(stops, route, size)[0])
    scale, done, progress = float(np.median(np.abs(stops.score))), 0, 0.0
    _anneal(stops, bench, routes, sizes, values, 0.0, 1)
    began = time.perf_counter()
    try:
        while progress < 1:
            _anneal(stops, bench, routes, sizes, values, scale * (1 - progress), 20)
            done += 20 * (len(stops.number) + 50)
            progress = (time.perf_counter() - began) / effort.seconds if effort.seconds else done / 6e6 / effort.work
    except KeyboardInterrupt:
        raise Interrupted(stops.number[routes[1, 1 : sizes[1] - 1]]) from None
    return stops.number[routes[1, 1 : sizes[1] - 1]]


@compiled
def _anneal(stops: Stops, bench: Bench, routes: Short, sizes: Ints, values: Floats, heat: float, steps: int) -> None:
    for _ in range(steps):
        copy(routes[0], bench.route.stop, sizes[0])
        size, pinned = disturb(stops, bench, sizes[0])
        size = trim(stops, bench, size, pinned)
        if size:
            size = fill(stops, bench, size)
            value = measure(stops, bench.route, size)[0]
            for row in range(2):
                if value > values[row] + (0.0 if row else heat * np.log(uniform(bench.random))):
                    copy(bench.route.stop, routes[row], size)
                    sizes[row], values[row] = size, value
