"""Times each feature through Python, the command and HTTP, at several sizes, with peak memory.

    python benchmarks/features.py [--size small|usual|tenfold|limit]... [--feature NAME]... [--seed N]

The inputs are simulated. Python times one call on inputs that are already read and, where a guide is reused, fitted.
The command is timed whole, start-up included. HTTP is the median of five requests to a running server, or else all the
steps of an organiser's job, done once. Memory is the peak of the whole process, for a server so far. Text is matched by
words, since embedding a programme is done once. So is fitting its similarities, which all but the first process find in
a cache that starts empty. Jobs for the whole crowd are timed only as commands. Every process has 4 GB of address space.
`limit` runs only if it is asked for. Linux only.
"""

import argparse
import os
import re
import resource
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from datetime import datetime
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import httpx
from servers import Server

import daywise
from daywise import formats, insights
from daywise.evaluation.simulate import simulate_crowd, simulate_programme
from daywise.store import Account, Store, backup


class Size(NamedTuple):
    activities: int
    days: int
    attendees: int
    rooms: int | None = None


SIZES = {
    "small": Size(200, 3, 1000),
    "usual": Size(2000, 4, 10_000),
    "tenfold": Size(20_000, 10, 100_000),
    "limit": Size(85_000, 10, 100_000, rooms=10_000),  # with their repeats, just under 100,000 showings
}
MAX_MEMORY = 4 * 2**30
PATIENCE = 60  # seconds
EVERYONE = 1000  # attendees, whatever the size
NOW = "2027-07-23T14:10"
LUNCH = "12:00-14:00/45"
ORGANISERS_PAGES = (
    *("timetable", "timetable?q=the", "programme", "programme?q=the", "rooms", "drop-ins", "details", "changes"),
    *("history", "doors", "look", "floor-plan", "share", "privacy", "session", "programme.csv", "rooms.csv"),
)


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


class Visitors:
    """An attendee with a plan and two friends, and the organiser, at a server that has just started."""

    def __init__(self, folder, crowd, port, secret):
        self.folder = folder
        self.crowd = crowd
        self.url = f"http://127.0.0.1:{port}"
        self.me, *friends = [self.sign_up(id) for id in crowd.attendees[:3]]
        for friend in friends:
            self.me.post("/api/me/friends", json={"token": friend.post("/api/me/links/share").json()["token"]})
        self.friends = [friend["id"] for friend in self.me.get("/api/me/friends").json()]
        self.organiser = self.client()
        self.organiser.post("/organiser", data={"secret": secret})

    def client(self):
        hooks = {"response": [lambda answer: answer.is_redirect or answer.raise_for_status()]}
        return httpx.Client(base_url=self.url, timeout=5 * PATIENCE, event_hooks=hooks, verify=False)

    def sign_up(self, id, interests=()):
        client = self.client()
        lunch = {"since": "12:00", "until": "14:00", "minutes": 45}
        picks = [{"activity": pick.activity} for pick in self.crowd.attendee(id).picks]
        client.post("/api/attendees", json={"wishes": {"breaks": [lunch]}, "picks": picks, "interests": interests})
        return client

    def signing_up(self):
        newcomers = zip(self.crowd.attendees[3:8], self.crowd.programme.activities, strict=False)
        return statistics.median(timed(self.sign_up, id, [activity.title]) for id, activity in newcomers)

    def liking(self):
        bodies = [{"picks": [{"activity": id}]} for id in self.crowd.programme.ids[-5:]]
        return statistics.median(timed(self.me.post, "/api/me/picks", json=body) for body in bodies)

    def asking(self, request, body=None):
        last = self.crowd.programme.activities[-1]
        method, path = request.format(activity=last.id, word=last.title.split()[0]).split()
        return statistics.median(timed(self.me.request, method, path, json=body) for _ in range(5))

    def browsing(self):
        """The slowest of the organiser's pages. Those with figures are left out: they would start `demand`."""
        return max(timed(self.organiser.get, f"/organiser/{page}") for page in ORGANISERS_PAGES)

    def editing(self):
        session = {"title": "One more talk", "day": "2027-07-24", "start": "12:00", "end": "13:00"}
        return timed(self.organiser.post, "/organiser/session", data=session, follow_redirects=True)

    def moving(self):
        showing = self.crowd.programme.activities[-1].showings[0]
        move = {"showing": showing.id, "room": showing.room, "start": "2027-07-25T08:00"}
        return timed(self.publish, "/organiser/moves", data=move)

    def revising(self):
        file = ("programme.csv", (self.folder / "revised.csv").read_bytes())
        return timed(self.publish, "/organiser/programme", files={"file": file})

    def publish(self, path, **form):
        """Proposes, sees the preview without waiting for its forecast, applies, and sees the next page."""
        preview = self.organiser.post(path, follow_redirects=True, **form).text
        token = re.search(r'name="draft" value="(.+?)"', preview)[1]
        self.organiser.post("/organiser/preview", data={"draft": token}, follow_redirects=True)


def timed(call, *arguments, **keywords):
    began = time.perf_counter()
    call(*arguments, **keywords)
    return time.perf_counter() - began


def asking(request):
    return lambda visitors: visitors.asking(request)


class Feature(NamedTuple):
    """What each interface does, if it has the feature. `http` returns seconds."""

    call: Callable[[Inputs], object] | None = None
    command: str | None = None
    http: Callable[[Visitors], float] | None = None


FEATURES = {
    "read": Feature(Inputs.read, "inspect {programme} --json", asking("GET /api/showings?limit=100")),
    "diff": Feature(lambda i: daywise.diff(i.programme, i.read("revised.csv")), "diff {programme} {revised} --json"),
    "convert": Feature(command="convert {programme}"),
    "recommend": Feature(
        lambda i: i.guide.recommend(i.people[1]),
        "recommend {event} --attendee={a}",
        asking("GET /api/showings?order=for-you&limit=10"),
    ),
    "recommend-all": Feature(command="recommend {event} --everyone --json"),
    "similar": Feature(command="similar {event} {activity}", http=asking("GET /api/activities/{activity}")),
    "starters": Feature(command="starters {event}", http=asking("GET /api/starters?interest={word}")),
    "plan": Feature(
        lambda i: i.guide.plan(i.people[1], i.wishes),
        "plan {event} --attendee={a} {lunch}",
        asking("POST /api/me/plan"),
    ),
    "replan": Feature(
        Inputs.replan,
        "plan {event} --attendee={a} {lunch} --previous={plan} --now={now}",
        lambda v: v.asking("POST /api/me/late", {"minutes": 10}),
    ),
    "together": Feature(
        lambda i: i.guide.plan_together(i.people, i.wishes),
        "plan {event} --attendee={a} --attendee={b} --attendee={c} {lunch} --together",
        lambda v: v.asking("POST /api/me/together", {"friends": v.friends}),
    ),
    "everyone": Feature(command="plan {programme} --picks={folder}/some.csv --everyone --json"),
    "sign-up": Feature(http=Visitors.signing_up),
    "like": Feature(http=Visitors.liking),
    "stored-plan": Feature(http=asking("GET /api/me")),
    "event": Feature(http=asking("GET /api/event")),
    "search": Feature(http=asking("GET /api/showings?q={word}")),
    "preview": Feature(http=asking("GET /api/me/preview?activity={activity}")),
    "alternatives": Feature(http=asking("GET /api/me/alternatives?since=2027-07-24T14:00&until=2027-07-24T16:00")),
    "calendar": Feature(http=asking("GET /api/me/plan.ics")),
    "embed": Feature(http=asking("GET /embed")),
    "organiser": Feature(http=Visitors.browsing),
    "edit": Feature(http=Visitors.editing),
    "move": Feature(http=Visitors.moving),
    "revise": Feature(http=Visitors.revising),
    "backup": Feature(command="backup {new} --database={folder}/event.db"),
    "restore": Feature(command="restore {folder}/event.backup --database={new}"),
    "demand": Feature(command="demand {event} --json"),
    "fit": Feature(command="fit {folder} --timezone=UTC --output={new}"),
    "stats": Feature(lambda i: insights.statistics([i.crowd]), "stats {event} --json"),
    "transitions": Feature(command="transitions {event} --json"),
    "evaluate": Feature(command="evaluate {event} --protocol=three-likes --method=default --method=popularity --json"),
    "devir": Feature(command="devir build {event} --output={new}"),
}


def prepare(folder, size, seed):
    """Writes the files and the database. Returns the words for the commands, and the first attendees."""
    programme = simulate_programme(activities=size.activities, days=size.days, rooms=size.rooms, seed=seed)
    crowd = simulate_crowd(programme, size.attendees, picks=20, seed=seed)
    formats.write_programme(folder / "programme.csv", programme)
    formats.write_programme(folder / "revised.csv", replace(programme, activities=programme.activities[5:]))
    formats.write_rooms(folder / "rooms.csv", programme)
    formats.write_picks(folder / "picks.csv", crowd)
    programme = daywise.read_programme(folder / "programme.csv", timezone="UTC", rooms=folder / "rooms.csv")
    some = daywise.Crowd.of(programme, islice(crowd, EVERYONE))
    formats.write_picks(folder / "some.csv", some)
    with closing(Store(str(folder / "event.db"))) as store:
        store.programmes.adopt(programme)
        store.accounts.add(Account(picks={pick.activity: pick for pick in one.picks}) for one in crowd)
        store.crowds.pack(programme)
    backup(str(folder / "event.db"), folder / "event.backup")
    programme_words = f"{folder}/programme.csv --timezone=UTC --rooms={folder}/rooms.csv"
    words = dict(zip("abc", crowd.attendees, strict=False)) | {
        "folder": folder,
        "programme": programme_words,
        "event": f"{programme_words} --picks={folder}/picks.csv",
        "revised": folder / "revised.csv",
        "plan": folder / "plan.json",
        "activity": programme.ids[-1],
        "lunch": f"--break={LUNCH}",
        "now": NOW,
    }
    run(["-m", "daywise", *"plan {event} --attendee={a} {lunch} --json".format(**words).split()], folder / "plan.json")
    return words, some


# A child's peak memory starts at its parent's, so a small process of its own does the measuring.
MEASURE = f"""
import resource, subprocess, sys, time
began = time.perf_counter()
try:
    status = subprocess.run(sys.argv[2:], stdout=open(sys.argv[1], "wb"), timeout={PATIENCE}).returncode
except subprocess.TimeoutExpired:
    status = 0
print(status, time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""


class FailedError(Exception):
    """With the last line that the process wrote."""


def run(words, output):
    """Seconds and peak megabytes of a Python process; no seconds if it outlasts our patience."""
    command = [sys.executable, "-S", "-c", MEASURE, output, sys.executable, *words]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    status, seconds, megabytes = map(float, done.stdout.split())
    if status:
        raise FailedError(done.stderr.strip().rpartition("\n")[2])
    return seconds if seconds < PATIENCE else None, megabytes


def time_requests(words, folder, crowd, names):
    """By feature, seconds and the server's peak megabytes so far. It has its own copy of the database."""
    database = shutil.copy(folder / "event.db", folder / "served.db")
    with closing(Store(str(database))) as store:
        secret = store.organisers.reset_secret()
    began = time.perf_counter()
    with Server(*words["programme"].split(), f"--database={database}", f"--now={NOW}") as server:

        def with_peak(seconds):
            peak = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{server.process.pid}/status").read_text())
            return seconds, int(peak[1]) / 1024

        times = {"start": with_peak(time.perf_counter() - began)}
        visitors = Visitors(folder, crowd, server.port, secret)
        return times | {name: with_peak(FEATURES[name].http(visitors)) for name in names if FEATURES[name].http}


def time_command(words, folder, command):
    with TemporaryDirectory(dir=folder) as empty:
        return run(["-m", "daywise", *command.format(**words, new=f"{empty}/new").split()], folder / "out.txt")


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
    os.environ["DAYWISE_MODEL"] = "none"
    resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY, MAX_MEMORY))
    names = options.feature or list(FEATURES)
    if options.call:
        inputs = Inputs(options.call, fitted=names[0] not in ("read", "diff", "stats"))
        print(timed(FEATURES[names[0]].call, inputs))
        return
    print("| Size | Feature | Python | Command | HTTP |\n|---|---|---|---|---|")
    for size in options.size or ("small", "usual", "tenfold"):
        with TemporaryDirectory() as scratch:
            folder = Path(scratch)
            os.environ["DAYWISE_CACHE"] = scratch
            words, crowd = prepare(folder, SIZES[size], options.seed)
            served = time_requests(words, folder, crowd, names) if any(FEATURES[name].http for name in names) else {}
            if served:
                print(f"| {size} | start | | {cell(*served['start'])} | |")
            for name in names:
                call, command, _ = FEATURES[name]
                try:
                    cells = [call and time_call(folder, name), command and time_command(words, folder, command)]
                except FailedError as error:
                    print(f"| {size} | {name} | | {error} | |")
                    continue
                cells.append(served.get(name))
                print("|", " | ".join([size, name, *(cell(*one) if one else "" for one in cells)]), "|", flush=True)


if __name__ == "__main__":
    main()
