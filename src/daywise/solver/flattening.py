"""Restates breaks as required stops, for the searches, which know only stops."""

import numpy as np

from daywise.solver.breaks import breaks_taken
from daywise.solver.problem import Ints, Problem
from daywise.solver.side_constraints import SideConstraints, time_route


def flatten(problem: Problem, constraints: SideConstraints, route: Ints, settled: bool) -> tuple[Problem, Ints]:
    """The problem with a stop for each break, numbered after the others, and the route with its breaks put in.

    Where the route is `settled`, a break between two of its stops stays in its place, so that the route remains
    feasible. Any other gets a new place, as far from the next stop as any is, so that every use is feasible.
    """
    stops, windows = len(problem.score), constraints.breaks.windows
    if not (extra := len(windows)):
        return problem, route
    _, arrivals, moves = time_route(problem, constraints.breaks, route)
    starts = np.maximum(arrivals, problem.earliest[route])
    frees = [problem.begin, *(starts + problem.duration[route]).tolist()]
    rooms = [problem.origin, *problem.place[route].tolist()]
    places, full = np.full(extra, len(problem.travel)), list[int]()
    for gap, move in enumerate(moves.tolist()):
        for number, start, _ in breaks_taken(constraints.breaks, move, frees[gap]):
            full.append(stops + number)
            if settled and 0 < gap < len(route):  # waiting for the window leaves time to walk first
                places[number] = rooms[gap + (start - frees[gap] >= problem.travel[rooms[gap], rooms[gap + 1]])]
        full += route[gap : gap + 1].tolist()

    travel = np.pad(problem.travel, (0, 1))
    travel[-1, :-1] = problem.travel.max(0)
    flat = problem._replace(
        score=np.append(problem.score, np.zeros(extra)),
        place=np.append(problem.place, places),
        earliest=np.append(problem.earliest, windows[:, 0]),
        latest=np.append(problem.latest, windows[:, 1]),
        duration=np.append(problem.duration, windows[:, 2]),
        group=np.append(problem.group, len(problem.required) + np.arange(extra)),
        required=np.append(problem.required, np.ones(extra, bool)),
        travel=travel,
    )
    return flat, np.array(full)
