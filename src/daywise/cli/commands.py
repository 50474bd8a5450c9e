"""Every command, in the order of `--help`. A command is a function: its name, parameters and docstring are its face."""

from collections.abc import Callable
from typing import Annotated, Any

import typer

from daywise.cli.attendees import convert, diff, inspect, plan, recommend, similar, starters
from daywise.cli.options.groups import flatten_groups
from daywise.cli.organisers import backup, demand, fit, reset_secret, serve
from daywise.cli.researchers import attendance, devir, evaluate, simulate, solve, stats, transitions

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"daywise {version('daywise')}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    """Out of hundreds of parallel things, what should I do today, and can I walk it?"""


def _add(parent: typer.Typer, *commands: Callable[..., None], **settings: Any) -> None:
    for command in commands:
        parent.command(**settings)(flatten_groups(command))


_add(
    app,
    plan.plan,
    recommend.recommend,
    similar.similar,
    starters.starters,
    inspect.inspect,
    convert.convert,
    diff.diff,
    rich_help_panel="Attendees",
)
# A server is often set up through its environment: DAYWISE_PORT stands for --port, and so on.
_add(app, serve.serve, serve.demo, rich_help_panel="Organisers", context_settings={"auto_envvar_prefix": "DAYWISE"})
_add(
    app,
    demand.demand,
    fit.fit,
    backup.backup,
    backup.restore,
    reset_secret.reset_secret,
    rich_help_panel="Organisers",
)
_add(
    app,
    evaluate.evaluate,
    stats.stats,
    attendance.attendance,
    transitions.transitions,
    simulate.simulate,
    solve.solve,
    rich_help_panel="Researchers",
)

_devir = typer.Typer(help="Build and unpack data sets in the layout of DEvIR.", no_args_is_help=True)
_add(_devir, devir.build, devir.unpack)
app.add_typer(_devir, name="devir", rich_help_panel="Researchers")
