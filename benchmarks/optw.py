"""Gaps to the best known scores on the standard OPTW instances, by family: the default solver beside ILS.

DAYWISE_DATA=FOLDER python benchmarks/optw.py [--seconds 1 | --work 1] [--seed 0]
"""

import argparse
import csv
import os
import time
from collections import defaultdict
from pathlib import Path
from statistics import fmean

from peers.checking import checked_score

from daywise.formats.optw import read_optw
from daywise.solver import Effort, optw, solve


def family(name):
    if name.startswith("pr"):
        return "pr01-10" if int(name[2:]) <= 10 else "pr11-20"
    return name[:-2] + "xx"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    limit = parser.add_mutually_exclusive_group()
    limit.add_argument("--seconds", type=float, help="per instance; without it, work is counted")
    limit.add_argument("--work", type=float, default=1.0)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    folder = Path(os.environ["DAYWISE_DATA"]) / "optw"
    efforts = {"default": Effort(args.work, args.seconds, args.seed), "ils": Effort()}
    for solver in efforts:  # so that compiling is not timed
        solve(optw(*read_optw(folder / "c101.txt")), Effort(work=0.01), solver)

    gaps = defaultdict(list)
    seconds = defaultdict(list)
    for row in csv.DictReader((folder / "best_known.csv").read_text().splitlines()):
        name = row["instance"]
        best = int(row["best_known"])
        scores = []
        instance = read_optw(folder / f"{name}.txt")
        for solver, effort in efforts.items():
            began = time.perf_counter()
            route = solve(optw(*instance), effort, solver).route
            seconds[solver].append(time.perf_counter() - began)
            scores.append(checked_score(instance, [route]))
            if scores[-1] > best:
                print(f"{name}: {scores[-1]:.0f} is above the best known {best}:", *route)
        gaps[family(name)].append([100 * (best - score) / best for score in (*scores, int(row["ils_2009"]))])

    gaps["all"] = [row for rows in gaps.values() for row in rows]
    print(f"{'mean gap, %':12}{'instances':>10}{'default':>10}{'ils':>10}{'ILS, 2009':>10}")
    for name, rows in gaps.items():
        print(f"{name:12}{len(rows):10}" + "".join(f"{fmean(column):10.2f}" for column in zip(*rows, strict=True)))
    print(f"{'seconds each':22}" + "".join(f"{fmean(times):10.3f}" for times in seconds.values()))
    ours, theirs, _ = map(fmean, zip(*gaps["all"], strict=True))
    print(f"The default solver's gap is {ours / theirs:.3f} times that of ILS.")


if __name__ == "__main__":
    main()
