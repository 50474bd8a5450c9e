"""`daywise evaluate`."""

from dataclasses import asdict, dataclass, replace
from datetime import timedelta
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from daywise.cli.options.common import DEFAULT_GAP_MINUTES, AsJson, GapMinutes
from daywise.cli.options.source import SourceOptions, read_history
from daywise.cli.options.times import parse_hours
from daywise.cli.printing.results import print_disagreement, print_ratios, print_results, print_transition_gains
from daywise.cli.printing.terminal import print_json, progress, warn

if TYPE_CHECKING:
    from daywise.evaluation import Results
    from daywise.programme import Crowd, Programme, Wishes

_PROTOCOL_HELP = (
    "2017 (the default), 2019 (the default for DEvIR), 2019-all, next-day, unseen-day, three-likes, launch, "
    "itinerary or interests."
)


def _option(metavar: str, text: str, **settings: Any) -> Any:
    return typer.Option(metavar=metavar, help=text, **settings)


@dataclass(frozen=True)
class ItineraryOptions:
    """The 2017 paper's constraints on a day's plan."""

    start: Annotated[str, _option("ROOM", "Where each plan starts.")] = ""
    end: Annotated[str, _option("ROOM", "Where each plan ends.")] = ""
    hours: Annotated[list[str] | None, _option("[DAY=]10:00-18:00", "The time budget of a plan. Repeatable.")] = None
    budget: Annotated[int | None, _option("MINUTES", "The most time a day in visits and on walks.")] = None

    def wishes(self, programme: "Programme") -> "Wishes":
        from daywise.programme import Wishes

        hours = tuple(parse_hours(programme, text) for text in self.hours or ())
        return Wishes(start=self.start, end=self.end, hours=hours, budget=self.budget)


def evaluate(
    source: SourceOptions,
    itinerary: ItineraryOptions,
    picks: Annotated[Path | None, _option("FILE", "The picks. Not needed if PROGRAMME is a DEvIR folder.")] = None,
    protocol: Annotated[str | None, _option("NAME", _PROTOCOL_HELP)] = None,
    method: Annotated[list[str] | None, _option("NAME", "A method, or module:name. Repeatable.")] = None,
    metric: Annotated[list[str] | None, _option("NAME", "auc, ndcg@20, recall@5, module:name… Repeatable.")] = None,
    solver: Annotated[
        list[str] | None, _option("NAME", "default, ils, ils-tp, module:name or none. Repeatable.")
    ] = None,
    baseline: Annotated[str | None, _option("NAME", "Compare the other methods with this one, pairwise.")] = None,
    history: Annotated[list[Path] | None, _option("FOLDER", "An earlier edition. Repeatable.")] = None,
    weights: Annotated[Path | None, _option("FILE", "The default's weights.", envvar="DAYWISE_WEIGHTS")] = None,
    ratings: Annotated[Path | None, _option("FILE", "Scores from 1 to 5, to compare with attendance.")] = None,
    gap: GapMinutes = DEFAULT_GAP_MINUTES,
    folds: Annotated[int, _option("N", "Groups of attendees, where others' picks are shown.", min=2)] = 5,
    seed: Annotated[int, _option("N", "For folds and intervals.", min=0)] = 0,
    charts: Annotated[Path | None, _option("FOLDER", "Write charts there, as SVG.", file_okay=False)] = None,
    export: Annotated[
        Path | None, _option("FOLDER", "Write splits, values, plans and weights.", file_okay=False)
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Compare scoring methods and solvers on picks that are hidden from them."""
    from daywise import evaluation, scoring
    from daywise.formats import read_scores

    protocol = (protocol or ("2017" if picks else "2019")).casefold()
    rules = evaluation.protocol_named(protocol)
    if protocol == "interests":
        earlier, crowd = [], source.read_crowd(None)
    else:
        *earlier, crowd = _read_editions(source, picks, history)
    baselines = _distinct_names([baseline] if baseline else [])
    methods = _distinct_names([*(method or rules.methods), *baselines])
    solvers = [name for name in _distinct_names(solver) if name != "none"] if solver else None
    rated = read_scores(ratings, crowd.programme) if ratings else None
    disagreement = evaluation.disagreement(crowd, rated, seed)
    if ratings and not disagreement:
        warn(f"{ratings}: nobody has both `attended` picks and a rating of 4 or more, so there is nothing to compare")

    exports = evaluation.Exports() if export else None
    results = evaluation.evaluate(
        crowd,
        {name: scoring.method(name, weights) for name in methods},
        protocol,
        history=earlier,
        metrics=_distinct_names(metric) if metric else None,
        solvers=solvers,
        wishes=itinerary.wishes(crowd.programme),
        gap=timedelta(minutes=gap),
        folds=folds,
        seed=seed,
        exports=exports,
        progress=partial(progress, label="Evaluating"),
    )
    gains = evaluation.transition_gains(results)
    ratios = results.over(baselines[0]) if baselines else []
    if as_json:
        settings = {"protocol": protocol, "seed": seed, "folds": folds, "version": version("daywise")}
        for figure in (*results, *gains, *ratios, *(disagreement or ())):
            print_json({**settings, **asdict(figure)})
    else:
        print_results(results, protocol)
        if ratios:
            print_ratios(baselines[0], ratios)
        if gains:
            print_transition_gains(gains)
        if disagreement:
            print_disagreement(disagreement)
    if charts:
        _write_charts(results, charts)
    if export and exports:
        exports.write(export)
        warn(f"Wrote {', '.join(f'{name}.csv' for name in exports.tables)} in {export}")


def _distinct_names(typed: list[str]) -> list[str]:
    """Built-in names may be typed in any case, and import paths may not."""
    from daywise.plugins import is_import_path

    return list(dict.fromkeys(name if is_import_path(name) else name.casefold() for name in typed))


def _read_editions(source: SourceOptions, picks: Path | None, history: list[Path] | None) -> list["Crowd"]:
    """The last one is to be predicted."""
    from daywise.formats.devir import is_devir
    from daywise.programme import DaywiseError

    if is_devir(source.programme) == bool(picks):
        raise DaywiseError("give a programme with --picks FILE, or a DEvIR folder alone")
    editions = [source.read_crowd(picks)] if picks else _read_devir(source)
    return [*read_history(history, editions[-1].programme), *editions]


def _read_devir(source: SourceOptions) -> list["Crowd"]:
    """`--rooms` and `--travel` apply to the last edition, the only one that is planned."""
    from daywise.formats import with_rooms, with_travel
    from daywise.formats.devir import read_devir

    *earlier, last = read_devir(source.programme, timezone=source.timezone)
    programme = last.programme
    if source.rooms:
        programme = with_rooms(programme, source.rooms)
    if source.travel:
        programme = with_travel(programme, source.travel)
    return [*earlier, replace(last, programme=programme)]


def _write_charts(results: "Results", folder: Path) -> None:
    from daywise.insights.reports.research_charts import evaluation_charts

    folder.mkdir(parents=True, exist_ok=True)
    for chart in evaluation_charts(results):
        path = folder / f"{chart.name}.svg"
        path.write_text(chart.svg(), "utf-8")
        warn(f"Wrote {path}")
