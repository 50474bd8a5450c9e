"""`daywise solve`."""

import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from daywise.cli.options.common import AsJson
from daywise.cli.printing.terminal import EXIT_INTERRUPTED, console, plain, print_json, print_line

if TYPE_CHECKING:
    from daywise.solver import Problem, Solution

WARM_UP_WORK = 1e-9  # Next to none: the run is only to load the compiled code.


def solve(
    files: Annotated[list[Path], typer.Argument(metavar="OPTW_FILE...", help="In Solomon's or Cordeau's layout.")],
    decimals: Annotated[
        int | None,
        typer.Option(metavar="N", help="Round distances down to N decimals. Default: 1 for whole coordinates, else 2."),
    ] = None,
    time_limit: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="Per file. Without it, a seed always gives the same route.")
    ] = None,
    routes: Annotated[int, typer.Option(metavar="N", help="How many routes share the vertices.")] = 1,
    seed: Annotated[int, typer.Option(metavar="N", help="The search's seed.")] = 0,
    solver: Annotated[str, typer.Option(metavar="NAME", help="default, or the published ils.")] = "default",
    as_json: AsJson = False,
) -> None:
    """Solve standard instances of the orienteering problem with time windows."""
    from daywise.solver import Effort, solve

    effort = Effort(seconds=time_limit, seed=seed)
    for number, path in enumerate(files):
        problem = _read_problem(path, decimals, routes)
        # Loading the compiled code is no part of an instance's seconds.
        if number == 0 and solve(problem, Effort(work=WARM_UP_WORK), solver).interrupted:
            raise typer.Exit(EXIT_INTERRUPTED)
        began = time.perf_counter()
        solution = solve(problem, effort, solver)
        seconds = round(time.perf_counter() - began, 4)
        _print_solution(path.stem, problem, solution, seconds, as_json=as_json)
        if solution.interrupted:
            raise typer.Exit(EXIT_INTERRUPTED)


def _read_problem(path: Path, decimals: int | None, routes: int) -> "Problem":
    from daywise.formats.optw import read_optw
    from daywise.programme import DaywiseError
    from daywise.solver import optw

    instance = read_optw(path, decimals)
    try:
        return optw(*instance, routes=routes)
    except DaywiseError as error:
        raise DaywiseError(f"{path}: {error}") from None


def _print_solution(instance: str, problem: "Problem", solution: "Solution", seconds: float, *, as_json: bool) -> None:
    from daywise.solver import split_routes

    routes = [route.tolist() for route in split_routes(problem, solution.route)]
    score = int(solution.score) if solution.score.is_integer() else solution.score
    if as_json:
        line = {"instance": instance, "score": score, "bound": solution.bound, "seconds": seconds}
        print_json(line | ({"route": routes[0]} if len(routes) == 1 else {"routes": routes}))
    else:
        print_line(f"{instance}: score {score:.12g}, {sum(map(len, routes))} visits, {seconds:.2f} s", "bold")
        for route in routes:
            console().print(plain(" ".join(map(str, [0, *route, 0]))), soft_wrap=True)
