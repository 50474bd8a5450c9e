"""`daywise solve`."""

import time
from pathlib import Path
from typing import Annotated

import typer

from daywise.cli.printing.terminal import INTERRUPTED, AsJson, console, plain, print_json

commands = typer.Typer()


@commands.command()
def solve(
    files: Annotated[list[Path], typer.Argument(metavar="OPTW_FILE...", help="In Solomon's or Cordeau's layout.")],
    decimals: Annotated[
        int | None,
        typer.Option(metavar="N", help="Round distances down to N decimals. Default: 1 for whole coordinates, else 2."),
    ] = None,
    time_limit: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="Per file. Without it, a seed always gives the same route.")
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="The search's seed.")] = 0,
    solver: Annotated[str, typer.Option(metavar="NAME", help="default, or the published ils.")] = "default",
    as_json: AsJson = False,
) -> None:
    """Solve standard instances of the orienteering problem with time windows."""
    from daywise import planning
    from daywise.formats.optw import read_optw
    from daywise.programme import DaywiseError

    effort = planning.Effort(seconds=time_limit, seed=seed)
    for number, path in enumerate(files):
        instance = read_optw(path, decimals)
        try:
            problem = planning.optw(*instance)
        except DaywiseError as error:
            raise DaywiseError(f"{path}: {error}") from None
        # The first call loads the compiled code, which is no part of an instance's seconds.
        if not number and planning.solve(problem, planning.Effort(work=1e-9), solver).interrupted:
            raise typer.Exit(INTERRUPTED)
        began = time.perf_counter()
        solution = planning.solve(problem, effort, solver)
        seconds, route = round(time.perf_counter() - began, 4), solution.route.tolist()
        score = int(solution.score) if solution.score.is_integer() else solution.score
        if as_json:
            line = {"instance": path.stem, "score": score, "bound": solution.bound, "seconds": seconds, "route": route}
            print_json(line)
        else:
            console().print(plain(f"{path.stem}: score {score:.12g}, {len(route)} visits, {seconds:.2f} s", "bold"))
            console().print(plain(" ".join(map(str, [0, *route, 0]))), soft_wrap=True)
        if solution.interrupted:
            raise typer.Exit(INTERRUPTED)
