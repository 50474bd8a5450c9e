"""Both papers' experiments on the real conferences, as Markdown tables.

DAYWISE_DATA=... python benchmarks/papers.py
"""

import os
from pathlib import Path

from daywise.evaluation import ALL, Figure, Results, evaluate, transition_gains
from daywise.formats.picks.editions import read_edition
from daywise.scoring.papers import METHODS, METHODS_2017, METHODS_2019, STRATEGY_2


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|")


def mean(figure: Figure) -> str:
    return f"{figure.value:.3f} ±{(figure.high - figure.low) / 2:.3f}"


def gain(ratio: Figure) -> str:
    return f"{ratio.value - 1:+.1%} ({ratio.low - 1:+.1%} to {ratio.high - 1:+.1%})"


def table(results: Results, columns: dict[str, tuple[str, str]]) -> None:
    row("Method", *columns)
    for method in results.methods:
        row(method, *(mean(results[method, *key]) if (method, *key) in results else "" for key in columns.values()))


def main() -> None:
    for folder in sorted(Path(os.environ["DAYWISE_DATA"], "conferences").glob("*/")):
        crowd = read_edition(folder)
        results = evaluate(crowd, METHODS, "2017")
        print(f"\n{folder.name}, the 2017 protocol: {results['hybrid', 'mae'].attendees} attendees")
        table(results, {metric: (metric, ALL) for metric in results.metrics})
        print("\nPrecision@k: the hybrid over each other score, and day after day over all at once")
        for method in METHODS:
            if method != "hybrid" and not method.endswith(STRATEGY_2):
                row(f"hybrid over {method}", gain(results.ratio(("hybrid", "precision@k"), (method, "precision@k"))))
        for method in METHODS_2017:
            if method.endswith(STRATEGY_2):
                row(
                    method,
                    gain(results.ratio((method, "precision@k"), (method.removesuffix(STRATEGY_2), "precision@k"))),
                )
        print("\nSimilarity: ILS_TP over ILS (Table 6)")
        for ratio in transition_gains(results):
            row(ratio.method, ratio.part, gain(ratio))

        results = evaluate(crowd, METHODS_2019, "2019", folds=len(crowd))
        print(
            f"\n{folder.name}, the 2019 protocol (Table 8): {results['popularity', 'precision@10'].attendees} attendees"
        )
        table(results, {part: ("precision@10", part) for part in (*results.parts, ALL)})


if __name__ == "__main__":
    main()
