"""How long reading takes, beside the bare parse of the same file by the library underneath.

    DAYWISE_DATA=folder python benchmarks/reading.py [--quick]

The goal for a programme is at most three times the bare parse, or 0.2 s more where that is larger, and linear growth.
Times are the least processor time of several runs, after imports.
"""

import csv
import io
import json
import logging
import os
import re
import sys
import time
import tracemalloc
from datetime import date
from pathlib import Path

import icalendar
import orjson
from lxml import etree
from python_calamine import CalamineWorkbook

from daywise.formats import Upload, parse_programme, read_picks, read_scores

QUICK = "--quick" in sys.argv
ACTIVITIES = 640
BARE = {
    ".xml": etree.fromstring,
    ".json": orjson.loads,
    ".jsonp": orjson.loads,
    ".ics": icalendar.Calendar.from_ical,
    ".csv": lambda content: list(csv.reader(io.StringIO(content.decode()))),
    ".xlsx": lambda content: (
        CalamineWorkbook.from_filelike(io.BytesIO(content)).get_sheet_by_index(0, load_merged_cells=False).to_python()
    ),
}


def seconds(job, *arguments, runs=3, **options):
    """The least processor time that the job takes."""
    times = []
    for _ in range(1 if QUICK else runs):
        began = time.process_time()
        job(*arguments, **options)
        times.append(time.process_time() - began)
    return min(times)


def tenfold(content, suffix):
    """The file with its entries ten times over, or None for a layout that is not simply a run of entries."""
    if suffix == ".csv":
        header, _, rows = content.partition(b"\n")
        return None if header.startswith(b"//") else b"\n".join([header, *[rows] * 10])
    if suffix.startswith(".json"):
        entries = orjson.loads(content)
        return orjson.dumps(entries * 10) if isinstance(entries, list) and "title" in entries[0] else None
    run = re.search(rb"(?s)<day .*</day>|BEGIN:VEVENT.*END:VEVENT\s+", content) if suffix != ".xlsx" else None
    if not run:
        return None
    return content[: run.start()] + run[0] * 10 + content[run.end() :]


def programmes(folder):
    print(f"{'file':36}{'bare':>8}{'daywise':>9}{'allowed':>9}{'ratio':>7}{'at 10x':>8}")
    for case in json.loads((folder / "expected.json").read_text()):
        path = folder / case["file"]
        if case.get("refusal_mentions") == "format":
            continue
        content = path.read_bytes()
        options = {"timezone": case.get("timezone"), "first_day": date(2024, 3, 9)}
        parse_programme(content, path.name, **options)
        bare = seconds(BARE[path.suffix], content)
        ours = seconds(parse_programme, content, path.name, **options)
        large = None if QUICK else tenfold(content, path.suffix)
        growth = f"{seconds(parse_programme, large, path.name, runs=1, **options) / ours:7.1f}x" if large else ""
        allowed = max(3 * bare, bare + 0.2)
        print(
            f"{path.name:36}{bare:8.3f}{ours:9.3f}{allowed:9.3f}{ours / bare:6.1f}x{growth}", "SHORT" * (ours > allowed)
        )


def crowds():
    rows = "".join(f"a{k},Talk {k},2027-07-23 10:00,2027-07-23 11:00\n" for k in range(ACTIVITIES))
    programme = parse_programme(f"id,title,start,end\n{rows}".encode(), "day.csv", timezone="UTC")
    print(f"\n{'table':24}{'bare':>8}{'daywise':>9}{'ratio':>7}{'bytes a row':>13}")
    for people in (1000,) if QUICK else (1000, 10_000):
        rows = "".join(f"u{who},a{k},{who * k % 997}.0\n" for who in range(people) for k in range(ACTIVITIES))
        table = Upload(f"attendee,activity,score\n{rows}".encode(), "table.csv")
        bare = seconds(lambda content: sum(1 for _ in csv.reader(io.TextIOWrapper(io.BytesIO(content)))), table.content)
        for read in (read_scores, read_picks):
            ours = seconds(read, table, programme, runs=2)
            memory = ""
            if people == 1000:
                tracemalloc.start()
                read(table, programme)
                memory = f"{tracemalloc.get_traced_memory()[1] / (ACTIVITIES * people):13.0f}"
                tracemalloc.stop()
            print(f"{read.__name__:12}{ACTIVITIES * people:>12,}{bare:8.3f}{ours:9.3f}{ours / bare:6.1f}x{memory}")


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    programmes(Path(os.environ["DAYWISE_DATA"]) / "programmes")
    crowds()
