"""Both papers' experiments. Each function yields the rows of a table."""

from functools import cache

from events import FOLDERS, events, gain, mean

from daywise.evaluation import ALL, evaluate, transition_gains
from daywise.scoring.papers import LITERAL_METHODS, METHODS, METHODS_2019, STRATEGY_2

PRECISION = "precision@k"
MODELS = ("content", "category", "time", "hybrid", "logistic")


@cache
def experiment_2017(event):
    return evaluate(event.crowd, METHODS | LITERAL_METHODS, "2017")


def precision_2017():
    yield "Method", *FOLDERS
    for method in (name + variant for name in MODELS for variant in ("", STRATEGY_2, f"{STRATEGY_2}-literal")):
        yield f"`{method}`", *(mean(experiment_2017(event)[method, PRECISION]) for event in events())
    for method in METHODS_2019:
        yield f"`{method}`", *(mean(experiment_2017(event)[method, PRECISION]) for event in events())
    yield "Attendees", *(experiment_2017(event)["hybrid", PRECISION].attendees for event in events())


def errors_2017():
    def figures(event, method):
        return " / ".join(f"{experiment_2017(event)[method, metric].value:.3f}" for metric in ("mae", "rmse", "auc"))

    yield "MAE / RMSE / AUC", *FOLDERS
    for method in METHODS:
        yield f"`{method}`", *(figures(event, method) for event in events())


def findings():
    pairs = [("hybrid", other) for other in ("content", "logistic")]
    pairs += [(name + STRATEGY_2 + form, name) for name in ("hybrid", "logistic") for form in ("", "-literal")]
    pairs += [(name, "devir-content") for name in ("content", "logistic")]
    yield "Precision@k of", "Over", *FOLDERS
    for above, below in pairs:
        ratios = (experiment_2017(event).ratio((above, PRECISION), (below, PRECISION)) for event in events())
        yield f"`{above}`", f"`{below}`", *map(gain, ratios)


def plans_2017():
    yield "Event", "Strategy", "ILS", "ILS_TP", "Gain after 1, 2… days of history", "In all, with its interval"
    for event in events():
        results = experiment_2017(event)
        for strategy, method in enumerate(("hybrid", "hybrid" + STRATEGY_2), 1):
            *by_days, overall = (ratio for ratio in transition_gains(results) if ratio.method == method)
            similarities = (f"{results[method, f'similarity/{solver}'].value:.3f}" for solver in ("ils", "ils-tp"))
            yield event.name, strategy, *similarities, ", ".join(gain(r).split()[0] for r in by_days), gain(overall)


def precision_2019():
    yield "Event", "Method", "Those with a pick, by day", "In all", "All who return, by day", "In all"
    for event in events():
        # One fold for each attendee shows all other attendees' picks, as the paper does.
        runs = [evaluate(event.crowd, METHODS_2019, name, folds=len(event.crowd)) for name in ("2019", "2019-all")]
        for method in METHODS_2019:
            cells = []
            for results in runs:
                by_day = (results[method, "precision@10", part].value for part in results.parts)
                cells += [", ".join(f"{value:.3f}" for value in by_day), mean(results[method, "precision@10", ALL])]
            yield event.name, f"`{method}`", *cells
