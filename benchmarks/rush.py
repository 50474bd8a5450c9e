"""The morning rush: newcomers sign up while those who have plans read them, and the programme is revised halfway.

    python benchmarks/rush.py [--sign-ups 1000] [--seconds 60] [--stored 10000] [--workers 1]

The programme and the crowd are simulated, at Comic-Con's size. The stored attendees have copies of 50 real plans. For
each sign-up, one of them opens the app, and `/healthz` is asked. Requests are sent on schedule whether or not earlier
ones have been answered, and are timed from when they were due. The clients share the machine with the server.
"""

import argparse
import random
import statistics
import sys
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import replace
from datetime import timedelta
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import orjson
from servers import Client, Server

from daywise.evaluation.simulate import PRESETS
from daywise.formats import write_programme, write_rooms
from daywise.store import Kind, Store

MODELS = 50
LIKES_EACH = 10
CONNECTIONS = 300  # for each kind of request, so that one kind never waits for another among the clients
MOVED_SHARE = 20  # one activity in so many starts later after the revision
DELAY = timedelta(minutes=30)
MAX_HEALTH_SECONDS = 1


def revised(programme):
    def delayed(activity):
        showings = (replace(one, opens=one.opens + DELAY, closes=one.closes + DELAY) for one in activity.showings)
        return replace(activity, showings=tuple(showings))

    activities = (one if number % MOVED_SHARE else delayed(one) for number, one in enumerate(programme.activities))
    return replace(programme, activities=tuple(activities))


def rush(server, store, options):
    """The seconds that requests took, by kind, and the number that failed."""
    programme = store.programmes.current().programme
    topics = orjson.loads(Client(server.port).ask("GET", "/api/event")[1])["topics"]
    draw = random.Random(0)
    taken = defaultdict(list)

    def newcomer():
        picks = [{"activity": id} for id in draw.sample(programme.ids, LIKES_EACH)]
        return {"bearer": True, "interests": draw.sample(topics, 3), "picks": picks}

    def ask(kind, due, token, *request):
        client = Client(server.port, token)
        with closing(client.connection):
            status, _ = client.ask(*request)
        taken[kind].append(time.perf_counter() - due)
        return status >= 400

    models = []
    for _ in range(MODELS):
        client = Client(server.port)
        assert client.join(**newcomer()) == 201
        models.append(store.accounts.find(client.token, Kind.SESSION))
    store.accounts.add(islice(cycle(models), max(options.stored - options.sign_ups - MODELS, 0)))
    tokens = [store.accounts.create(model)[1] for model in islice(cycle(models), options.sign_ups)]

    asked = []
    with ExitStack() as stack:
        sign_ups, reads, checks = (stack.enter_context(ThreadPoolExecutor(CONNECTIONS)) for _ in range(3))
        began = time.perf_counter()
        for number, token in enumerate(tokens):
            due = began + number * options.seconds / options.sign_ups
            time.sleep(max(due - time.perf_counter(), 0))
            if number == len(tokens) // 2:
                revising = reads.submit(lambda: store.programmes.adopt(revised(programme)))
            half = "before the revision" if number < len(tokens) // 2 else "after it"
            asked.append(sign_ups.submit(ask, f"sign-up, {half}", due, "", "POST", "/api/attendees", newcomer()))
            asked.append(reads.submit(ask, f"stored plan, {half}", due, token, "GET", "/api/me"))
            asked.append(checks.submit(ask, "/healthz", due, "", "GET", "/healthz"))
    revising.result()
    server.said("Now serving revision 2")
    return taken, sum(request.result() for request in asked)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name, default in {"sign-ups": 1000, "seconds": 60, "stored": 10_000, "workers": 1}.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    options = parser.parse_args()
    with TemporaryDirectory(dir=".", prefix=".load-") as name:
        folder = Path(name)
        programme = PRESETS["comic-con"].programme(0)
        write_programme(folder / "programme.csv", programme)
        write_rooms(folder / "rooms.csv", programme)
        morning = f"{programme.days[0]}T08:30"
        words = ("--rooms", folder / "rooms.csv", "--database", folder / "event.db", "--workers", options.workers)
        with (
            Server(folder / "programme.csv", *words, "--now", morning) as server,
            closing(Store(f"{folder}/event.db")) as store,
        ):
            taken, failures = rush(server, store, options)
    for kind, seconds in sorted(taken.items()):
        median = statistics.median(seconds)
        p95 = statistics.quantiles(seconds, n=20, method="inclusive")[-1]
        print(f"{kind}: median {1000 * median:.0f} ms, p95 {1000 * p95:.0f} ms, longest {1000 * max(seconds):.0f} ms")
    print(f"{failures} of {sum(map(len, taken.values()))} requests failed.")
    sys.exit(bool(failures) or max(taken["/healthz"]) > MAX_HEALTH_SECONDS)


if __name__ == "__main__":
    main()
