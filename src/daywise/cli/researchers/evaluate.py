"""`daywise evaluate`, and the other commands for researchers."""

from dataclasses import asdict, replace
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from daywise.cli.options.groups import grouped
from daywise.cli.options.source import Source
from daywise.cli.printing.terminal import AsJson, print_json, print_table, progress, warn
from daywise.cli.researchers import behaviour
from daywise.cli.who import read_edition

if TYPE_CHECKING:
    from daywise.evaluation import Figure, Results
    from daywise.programme import Crowd

commands = typer.Typer()
PROTOCOLS = "2017 (the default), 2019 (the default for DEvIR), next-day, unseen-day, three-likes, launch or itinerary."


def _option(metavar: str, text: str, **more: Any) -> Any:
    return typer.Option(metavar=metavar, help=text, **more)


@commands.command()
@grouped
def evaluate(
    source: Source,
    picks: Annotated[Path | None, _option("FILE", "The picks. Not needed if PROGRAMME is a DEvIR folder.")] = None,
    protocol: Annotated[str | None, _option("NAME", PROTOCOLS)] = None,
    method: Annotated[list[str] | None, _option("NAME", "A method to compare. Repeatable; by default, all.")] = None,
    solver: Annotated[list[str] | None, _option("NAME", "default, ils, ils-tp or none. Repeatable.")] = None,
    history: Annotated[list[Path] | None, _option("FOLDER", "An earlier edition. Repeatable.")] = None,
    weights: Annotated[Path | None, _option("FILE", "The default's weights.", envvar="DAYWISE_WEIGHTS")] = None,
    ratings: Annotated[Path | None, _option("FILE", "Scores from 1 to 5, to compare with attendance.")] = None,
    gap: behaviour.Gap = behaviour.GAP,
    folds: Annotated[int, _option("N", "Groups of attendees, where others' picks are shown.", min=2)] = 5,
    seed: Annotated[int, _option("N", "For folds and intervals.", min=0)] = 0,
    charts: Annotated[Path | None, _option("FOLDER", "Write charts there, as SVG.", file_okay=False)] = None,
    as_json: AsJson = False,
) -> None:
    """Compare scoring methods and solvers on picks that are hidden from them."""
    from daywise import evaluation, scoring
    from daywise.formats import read_scores

    *earlier, crowd = _editions(source, picks, history or [])
    protocol = (protocol or ("2017" if picks else "2019")).casefold()
    names = dict.fromkeys(name.casefold() for name in method or evaluation.protocol_named(protocol).methods)
    disagreement = evaluation.disagreement(crowd, read_scores(ratings, crowd.programme) if ratings else None, seed)
    if ratings and not disagreement:
        warn(f"{ratings}: nobody has both `attended` picks and a rating of 4 or more, so there is nothing to compare")
    results = evaluation.evaluate(
        crowd,
        {name: scoring.method(name, weights) for name in names},
        protocol,
        history=earlier,
        solvers=solver and [name for name in dict.fromkeys(map(str.casefold, solver)) if name != "none"],
        gap=timedelta(minutes=gap),
        folds=folds,
        seed=seed,
        progress=partial(progress, label="Evaluating"),
    )
    gains = evaluation.transition_gains(results)
    if as_json:
        for figure in (*results, *gains, *(disagreement or ())):
            print_json({"protocol": protocol, **asdict(figure)})
    else:
        _print(results, gains, protocol)
        if disagreement:
            rows = ((figure.metric, _cell(figure), figure.attendees) for figure in disagreement)
            print_table("\nInterest against attendance", ("", "Share", "Attendees"), rows)
    if charts:
        from daywise.insights.reports.research_charts import evaluation_charts

        charts.mkdir(parents=True, exist_ok=True)
        for chart in evaluation_charts(results):
            (charts / f"{chart.name}.svg").write_text(chart.svg(), "utf-8")
            warn(f"Wrote {charts / chart.name}.svg")


def _editions(source: Source, picks: Path | None, history: list[Path]) -> list["Crowd"]:
    """Oldest first; the last one is to be predicted."""
    from daywise.formats import read_picks, with_rooms, with_travel
    from daywise.formats.devir import is_devir, read_devir
    from daywise.programme import DaywiseError

    if is_devir(source.programme) == bool(picks):
        raise DaywiseError("give a programme with --picks FILE, or a DEvIR folder alone")
    if picks:
        editions = [read_picks(picks, source.read())]
    else:
        *editions, last = read_devir(source.programme, timezone=source.timezone)
        programme = with_rooms(last.programme, source.rooms) if source.rooms else last.programme
        editions.append(replace(last, programme=with_travel(programme, source.travel) if source.travel else programme))
    return [*(read_edition(folder, editions[-1].programme.clock.zone) for folder in history), *editions]


def _cell(figure: "Figure") -> str:
    return f"{figure.value:.3f} ±{(figure.high - figure.low) / 2:.3f}"


def _print(results: "Results", gains: list["Figure"], protocol: str) -> None:
    from daywise.evaluation import ALL, SIMILARITY

    def table(title: str, columns: dict[str, tuple[str, str]]) -> None:
        rows = {
            method: [_cell(results[method, *key]) if (method, *key) in results else "" for key in columns.values()]
            for method in results.methods
        }
        print_table(title, ("Method", *columns), ((method, *cells) for method, cells in rows.items() if any(cells)))

    plans = [metric for metric in results.metrics if metric.startswith(SIMILARITY)]
    scores = [metric for metric in results.metrics if metric not in plans]
    count = max(figure.attendees for figure in results)
    print(f"Protocol {protocol}, {count:,} attendees. After ±: half the width of the 95% bootstrap interval.")
    if scores:
        table("\nScores", {metric: (metric, ALL) for metric in scores})
    if scores and len(results.parts) > 1:
        by = "days of history" if protocol == "2017" else "day"
        table(f"\n{scores[-1]} by {by}", {part: (scores[-1], part) for part in results.parts})
    if plans:
        table("\nSimilarity of plans, by solver", {name.removeprefix(SIMILARITY): (name, ALL) for name in plans})
    if gains:
        rows = ((f.method, f.part, f"{f.value - 1:+.1%}", f"{f.low - 1:+.1%} to {f.high - 1:+.1%}") for f in gains)
        print_table("\nils-tp over ils", ("Method", "Part", "Gain", "95% interval"), rows)
