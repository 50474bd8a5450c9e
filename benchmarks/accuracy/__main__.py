"""Measures every accuracy table of the manual, and writes it into its page.

    DAYWISE_DATA=... python benchmarks/accuracy [TABLE ...]

It needs `pip install -e '.[benchmark]'`. A page marks a table's place with `<!-- accuracy: NAME -->`.
"""

import argparse
import re
from pathlib import Path

import forecast
import papers
import ranking
import transitions
import trips

DOCS = Path(__file__).resolve().parents[2] / "docs"
TABLES = {
    "ranking": ranking.accuracy,
    "itinerary": ranking.itinerary,
    "interests": ranking.interests,
    "ablation": ranking.ablation,
    "calibration-sums": ranking.calibration_sums,
    "calibration": ranking.calibration,
    "findings": papers.findings,
    "2017-precision": papers.precision_2017,
    "2017-errors": papers.errors_2017,
    "2017-plans": papers.plans_2017,
    "2019": papers.precision_2019,
    "trips": trips.solvers,
    "transitions": transitions.bonuses,
    "forecast": forecast.errors,
}


def markdown(rows):
    header, *body = (f"| {' | '.join(map(str, row))} |\n" for row in rows)
    return header + "|---" * (header.count("|") - 1) + "|\n" + "".join(body)


def write(name, table):
    marker = f"<!-- accuracy: {name} -->\n\n"
    [page] = [page for page in DOCS.glob("*.md") if marker in page.read_text("utf-8")]
    old = re.escape(marker) + r"(?:\|.*\n)*"
    page.write_text(re.sub(old, lambda _: marker + table, page.read_text("utf-8")), "utf-8")


parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
parser.add_argument("tables", nargs="*", metavar="TABLE", help=f"Any of {', '.join(TABLES)}; by default, all.")
for name in parser.parse_args().tables or TABLES:
    table = markdown(TABLES[name]())
    write(name, table)
    print(f"{name}\n{table}", flush=True)
