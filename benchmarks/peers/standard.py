"""The standard instances with one to four routes, beside PyVRP with equal and with more time.

Gaps are to the best known score for one route. For more, they are to the best that any run here finds.
"""

import csv
import os
import time
from pathlib import Path

import numpy as np
from checking import checked_score
from routing import PENALTY, pyvrp_score

from daywise.formats.optw import read_optw
from daywise.solver import Effort, optw, solve, split_routes


def add_options(parser):
    parser.add_argument("--routes", type=int, nargs="+", default=[1, 2, 3, 4])
    limit = parser.add_mutually_exclusive_group()
    limit.add_argument("--seconds", type=float, default=1.0, help="Daywise's for each instance")
    limit.add_argument("--work", type=float, help="count Daywise's work instead, as a busy machine needs")
    parser.add_argument("--factors", type=float, nargs="+", default=[1, 10], help="PyVRP's CPU time over Daywise's")
    parser.add_argument("--penalty", type=float, default=PENALTY, help="PyVRP's for lateness; 0 for its default")
    parser.add_argument("--every", type=int, default=1, help="take every Nth instance")


def run(args):
    folder = Path(os.environ["DAYWISE_DATA"]) / "optw"
    rows = list(csv.DictReader((folder / "best_known.csv").read_text().splitlines()))[:: args.every]
    instances = [read_optw(folder / f"{row['instance']}.txt") for row in rows]
    effort = Effort(args.work, seed=args.seed) if args.work else Effort(seconds=args.seconds, seed=args.seed)
    solve(optw(*instances[0], routes=max(args.routes)), Effort(work=0.01))  # so that compiling is not timed

    names = ["Daywise", *(f"PyVRP x{factor:g}" for factor in args.factors)]
    print(f"Mean gap in % on {len(rows)} instances\nroutes seconds" + "".join(f"{name:>12}" for name in names))
    for routes in args.routes:
        gaps = []
        failures = 0
        seconds = []
        for row, instance in zip(rows, instances, strict=True):
            began = time.process_time()
            problem = optw(*instance, routes=routes)
            found = split_routes(problem, solve(problem, effort).route)
            seconds.append(time.process_time() - began)
            scores = [checked_score(instance, found)]
            for factor in args.factors:
                scores.append(pyvrp_score(instance, routes, factor * seconds[-1], args.seed, args.penalty))
            failures += scores.count(0)
            best = int(row["best_known"]) if routes == 1 else max(scores)
            gaps.append(100 * (1 - np.array(scores) / best))
        columns = "".join(f"{gap:12.2f}" for gap in np.mean(gaps, axis=0))
        print(f"{routes:6}{np.mean(seconds):8.2f}{columns}  {failures} runs without a feasible route")
