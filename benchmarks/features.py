"""Times each feature through Python, the command and HTTP, at three sizes, with peak memory.

    python benchmarks/features.py [--size small|usual|tenfold]... [--feature NAME]... [--seed N]

The inputs are simulated. Python times one call on inputs that are already read and, where a guide is reused, fitted.
The command is timed whole, start-up included. HTTP is the median of five requests to a running server. Memory is the
peak of the whole process. Text is matched by words, since embedding a programme is done once. So is fitting
its similarities, which all but the first process find in a cache that starts empty.
"""

import argparse
import os
import re
import statistics
import subprocess
import sys
import time
from dataclasses import replace
from datetime import datetime
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx

import daywise
from daywise import evaluation, formats, insights, scoring
from daywise.evaluation.simulate import simulate_crowd, simulate_programme
from daywise.store import Account, Store

SIZES = {
    "small": (200, 3, 1000),
    "usual": (2000, 4, 10_000),
    "tenfold": (20_000, 10, 100_000),
}  # activities, days, people
PATIENCE = 60  # seconds
EVERYONE = 1000  # attendees, whatever the size
NOW = "2027-07-23T14:10"
LUNCH = "12:00-14:00/45"


class Inputs:
    def __init__(self, folder, fitted):
        self.folder = folder
        self.programme = self.read()
        self.crowd = daywise.read_picks(folder / "picks.csv", self.programme)
        self.guide = daywise.Guide(self.programme, self.crowd)
        self.people = [self.crowd.attendee(id) for id in self.crowd.attendees[:3]]
        self.wishes = daywise.Wishes(breaks=(daywise.Break.parse(LUNCH),))
        self.plan = self.guide.plan(self.people[0], self.wishes) if fitted else None

    def read(self, name="programme.csv"):
        return daywise.read_programme(self.folder / name, timezone="UTC", rooms=self.folder / "rooms.csv")

    def replan(self):
        return self.guide.plan(
            self.people[0], self.wishes, daywise.Situation(self.plan.visits, datetime.fromisoformat(NOW + "Z"))
        )


# name: (the Python call, the command's words, the HTTP request); None where an interface lacks it
FEATURES = {
    "read": (Inputs.read, "inspect {programme} --json", "GET /api/showings?limit=100"),
    "diff": (lambda i: daywise.diff(i.programme, i.read("revised.csv")), "diff {programme} {revised} --json", None),
    "recommend": (
        lambda i: i.guide.recommend(i.people[1]),
        "recommend {event} --attendee={a}",
        "GET /api/showings?order=for-you&limit=10",
    ),
    "recommend-all": (
        lambda i: sum(1 for _ in scoring.recommend(i.guide.scorer, i.programme, i.crowd)),
        "recommend {event} --everyone --json",
        None,
    ),
    "plan": (lambda i: i.guide.plan(i.people[1], i.wishes), "plan {event} --attendee={a} {lunch}", "POST /api/me/plan"),
    "replan": (Inputs.replan, "plan {event} --attendee={a} {lunch} --previous={plan} --now={now}", "POST /api/me/late"),
    "together": (
        lambda i: i.guide.plan_together(i.people, i.wishes),
        "plan {event} --attendee={a} --attendee={b} --attendee={c} {lunch} --together",
        "POST /api/me/together",
    ),
    "everyone": (
        lambda i: sum(1 for _ in i.guide.plan_everyone(islice(i.crowd, EVERYONE))),
        None,
        None,
    ),
    "stored-plan": (None, None, "GET /api/me"),
    "search": (None, None, "GET /api/showings?q={word}"),
    "preview": (None, None, "GET /api/me/preview?activity={activity}"),
    "alternatives": (None, None, "GET /api/me/alternatives?since=2027-07-24T14:00&until=2027-07-24T16:00"),
    "calendar": (None, None, "GET /api/me/plan.ics"),
    "embed": (None, None, "GET /embed"),
    "demand": (lambda i: insights.forecast(i.guide), "demand {event} --json", None),
    "stats": (lambda i: insights.statistics([i.crowd]), "stats {event} --json", None),
    "evaluate": (
        lambda i: evaluation.evaluate(i.crowd, ["default", "popularity"], protocol="three-likes"),
        "evaluate {event} --protocol=three-likes --method=default --method=popularity --json",
        None,
    ),
}


def prepare(folder, size, seed):
    activities, days, attendees = SIZES[size]
    programme = simulate_programme(activities=activities, days=days, seed=seed)
    crowd = simulate_crowd(programme, attendees, picks=20, seed=seed)
    formats.write_programme(folder / "programme.csv", programme)
    formats.write_programme(folder / "revised.csv", replace(programme, activities=programme.activities[5:]))
    formats.write_rooms(folder / "rooms.csv", programme)
    formats.write_picks(folder / "picks.csv", crowd)
    store = Store(str(folder / "event.db"))
    store.programmes.adopt(daywise.read_programme(folder / "programme.csv", timezone="UTC", rooms=folder / "rooms.csv"))
    store.accounts.add(Account(picks={pick.activity: pick for pick in one.picks}) for one in crowd)
    store.close()
    programme_words = f"{folder}/programme.csv --timezone=UTC --rooms={folder}/rooms.csv"
    words = dict(zip("abc", crowd.attendees, strict=False)) | {
        "programme": programme_words,
        "event": f"{programme_words} --picks={folder}/picks.csv",
        "revised": folder / "revised.csv",
        "plan": folder / "plan.json",
        "lunch": f"--break={LUNCH}",
        "now": NOW,
    }
    run(["-m", "daywise", *"plan {event} --attendee={a} {lunch} --json".format(**words).split()], folder / "plan.json")
    return words, crowd


# A child's peak memory starts at its parent's, so a small process of its own does the measuring.
MEASURE = f"""
import resource, subprocess, sys, time
began = time.perf_counter()
try:
    subprocess.run(sys.argv[2:], stdout=open(sys.argv[1], "wb"), timeout={PATIENCE}, check=True)
except subprocess.TimeoutExpired:
    began = time.perf_counter() - {PATIENCE}
print(time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""


def run(words, output):
    """Seconds and peak megabytes of a Python process; no seconds if it outlasts our patience."""
    command = [sys.executable, "-S", "-c", MEASURE, output, sys.executable, *words]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    seconds, megabytes = map(float, done.stdout.split() or sys.exit(done.stderr))
    return seconds if seconds < PATIENCE else None, megabytes


def time_requests(words, folder, crowd, names):
    serve = f"-m daywise serve {words['programme']} --database={folder}/event.db --port=0 --now={NOW}"
    with (folder / "server.log").open("w") as log:
        server = subprocess.Popen([sys.executable, *serve.split()], stderr=log)
    try:
        while not (found := re.search(r"is at (http\S+)", said := (folder / "server.log").read_text())):
            time.sleep(0.1) if server.poll() is None else sys.exit(said)
        clients = [httpx.Client(base_url=found[1], timeout=PATIENCE) for _ in range(3)]
        for client, id in zip(clients, crowd.attendees, strict=False):
            lunch = {"since": "12:00", "until": "14:00", "minutes": 45}
            client.post("/api/attendees", json={"wishes": {"breaks": [lunch]}}).raise_for_status()
            picks = [{"activity": pick.activity} for pick in crowd.attendee(id).picks]
            client.post("/api/me/picks", json={"picks": picks}).raise_for_status()
        me = clients[0]
        for friend in clients[1:]:
            me.post("/api/me/friends", json={"token": friend.post("/api/me/links/share").json()["token"]})
        friends = [friend["id"] for friend in me.get("/api/me/friends").json()]
        bodies = {"replan": {"minutes": 10}, "together": {"friends": friends}}
        last = crowd.programme.activities[-1]
        values = {"activity": last.id, "word": last.title.split()[0]}
        times = {}
        for name in names:
            if request := FEATURES[name][2]:
                method, path = request.format(**values).split()
                answers = [me.request(method, path, json=bodies.get(name)).raise_for_status() for _ in range(5)]
                times[name] = statistics.median(answer.elapsed.total_seconds() for answer in answers)
        peak = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{server.pid}/status").read_text())
        return {name: (seconds, int(peak[1]) / 1024) for name, seconds in times.items()}
    finally:
        server.terminate()
        server.wait()


def time_call(folder, name):
    done, peak = run([__file__, "--call", folder, "--feature", name], folder / "out.txt")
    return done and float((folder / "out.txt").read_text()), peak


def cell(seconds, megabytes):
    took = f"over {PATIENCE} s" if seconds is None else f"{1e3 * seconds:.0f} ms" if seconds < 1 else f"{seconds:.1f} s"
    return f"{took}, {megabytes:.0f} MB"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", action="append", choices=SIZES)
    parser.add_argument("--feature", action="append", choices=FEATURES)
    parser.add_argument("--seed", type=int, default=41)
    parser.add_argument("--call", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    os.environ["DAYWISE_MODEL"], names = "none", options.feature or list(FEATURES)
    if options.call:
        inputs, began = Inputs(options.call, names[0] not in ("read", "diff", "stats", "evaluate")), time.perf_counter()
        FEATURES[names[0]][0](inputs)
        print(time.perf_counter() - began)
        return
    print("| Size | Feature | Python | Command | HTTP |\n|---|---|---|---|---|")
    for size in options.size or SIZES:
        with TemporaryDirectory() as scratch:
            folder = Path(scratch)
            os.environ["DAYWISE_CACHE"] = scratch
            words, crowd = prepare(folder, size, options.seed)
            served = time_requests(words, folder, crowd, names) if any(FEATURES[name][2] for name in names) else {}
            for name in names:
                call, command, _ = FEATURES[name]
                cells = [
                    call and time_call(folder, name),
                    command and run(["-m", "daywise", *command.format(**words).split()], folder / "out.txt"),
                    served.get(name),
                ]
                print("|", " | ".join([size, name, *(cell(*one) if one else "" for one in cells)]), "|", flush=True)


if __name__ == "__main__":
    main()
