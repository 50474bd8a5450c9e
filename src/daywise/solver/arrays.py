"""Builds a problem from plain arrays, for those who want the solver alone."""

import numpy as np
from numpy.typing import ArrayLike

from daywise.programme import DaywiseError
from daywise.solver.problem import MAX_SPAN, Floats, Ints, Problem

MAX_TICK = 2**53  # beyond it, floats skip whole numbers
MAX_SCORE = 1e100  # far enough from the end of a float's range for any sum or square
MAX_ROUTES = 100
MAX_CELLS = 100_000_000  # routes times the square of the vertices: the search keeps two such tables, of 400 MB each


def optw(
    scores: ArrayLike, service: ArrayLike, opens: ArrayLike, closes: ArrayLike, travel: ArrayLike, routes: int = 1
) -> Problem:
    """The orienteering problem with time windows. With one route, its stop numbers are vertex numbers.

    Vertex 0 is the depot: the route leaves it when it opens and is back when it closes. Its score and service are
    not counted. Times are whole numbers of any unit.

    Args:
        opens, closes: The window in which each vertex's service must start. Waiting is allowed.
        travel: From each vertex (row) to each vertex (column).
        routes: With more than one, it is the team problem. They are solved as the days of one long route, which
            `split_routes` takes apart.
    """
    score = _numbers("scores", scores, MAX_SCORE)
    if score.ndim != 1 or not len(score):
        raise DaywiseError(f"scores must hold one number per vertex, the depot first, but has shape {score.shape}")
    count = len(score)
    duration = _ticks("service", service, (count,))
    earliest = _ticks("opens", opens, (count,))
    latest = _ticks("closes", closes, (count,))
    ticks = _ticks("travel", travel, (count, count))
    _refuse("service", duration, duration < 0, "it cannot be negative")
    _refuse("travel", ticks, ticks < 0, "it cannot be negative")
    _refuse("closes", latest, latest < earliest, "that is before the vertex opens")
    begin = int(earliest[0])
    end = int(latest[0])
    span = end - begin
    if not (isinstance(routes, int | np.integer) and 1 <= routes <= MAX_ROUTES):
        raise DaywiseError(f"the number of routes must be a whole number from 1 to {MAX_ROUTES}, not {routes}")
    if routes > 1 and routes * count**2 > MAX_CELLS:
        raise DaywiseError(f"{count:,} vertices allow at most {max(MAX_CELLS // count**2, 1)} routes, not {routes}")
    longest = (MAX_SPAN + 1) // routes - 1
    if span > longest:
        raise DaywiseError(f"the depot is open for {span:,} ticks, over {longest:,}: use a coarser unit of time")

    too_long = span + 1
    np.fill_diagonal(ticks, 0)
    # The depot keeps its number, as a stop that is too long for any route.
    score[0] = 0
    duration[0] = too_long
    vertices = np.arange(count, dtype=np.int64)
    problem = Problem(
        score=score,
        place=vertices,
        earliest=earliest,
        latest=latest,
        duration=duration,
        group=vertices,
        required=np.zeros(count, np.bool_),
        travel=np.minimum(ticks, too_long).astype(np.int32),
        origin=0,
        destination=0,
        begin=begin,
        end=end,
    )
    return problem if routes == 1 else _on_several_days(problem, routes)


def split_routes(problem: Problem, route: Ints) -> list[Ints]:
    """The vertices of each route, without the depot, from the solution of a problem that `optw` has made."""
    day, vertex = np.divmod(route, len(problem.travel))
    return [vertex[(day == number) & (vertex > 0)] for number in range(len(problem.score) // len(problem.travel))]


def _on_several_days(problem: Problem, days: int) -> Problem:
    """Each vertex is a group with a stop on each day. Before each further day, a tick at the depot is mandatory."""
    count = len(problem.score)
    period = problem.end - problem.begin + 1
    shift = period * np.arange(days).repeat(count)
    earliest = np.tile(np.maximum(problem.earliest, problem.begin), days) + shift
    latest = np.tile(np.minimum(problem.latest, problem.end - problem.duration), days) + shift
    duration = np.tile(problem.duration, days)
    group = np.tile(problem.group, days)
    nights = count * np.arange(1, days)
    earliest[nights] = latest[nights] = problem.begin + shift[nights] - 1
    duration[nights] = 1
    group[nights] = count + np.arange(days - 1)
    return problem._replace(
        score=np.tile(problem.score, days),
        place=np.tile(problem.place, days),
        earliest=earliest,
        latest=latest,
        duration=duration,
        group=group,
        required=np.append(problem.required, np.ones(days - 1, np.bool_)),
        end=problem.end + period * (days - 1),
    )


def _numbers(name: str, values: ArrayLike, limit: float) -> Floats:
    try:
        numbers = np.array(values, np.float64, order="C")
    except (TypeError, ValueError, OverflowError) as error:
        raise DaywiseError(f"{name} must be an array of numbers: {error}") from None
    _refuse(name, numbers, ~(np.abs(numbers) <= limit), f"it must be a finite number, up to {limit:.0e} in size")
    return numbers


def _ticks(name: str, values: ArrayLike, shape: tuple[int, ...]) -> Ints:
    numbers = _numbers(name, values, MAX_TICK)
    if numbers.shape != shape:
        raise DaywiseError(f"{name} must have shape {shape}, for {shape[0]} scores, but has {numbers.shape}")
    _refuse(name, numbers, numbers != np.floor(numbers), "times are whole numbers, so scale and round them first")
    return numbers.astype(np.int64)


def _refuse(name: str, values: Floats | Ints, wrong: ArrayLike, cause: str) -> None:
    """Raises an error that names the first of the `values` that is `wrong`, if any is."""
    if np.any(wrong):
        index = np.argwhere(wrong)[0].tolist()
        raise DaywiseError(f"{name}{index or ''} is {values[tuple(index)]}: {cause}")
