"""Does "like, and get the new plan" stay as quick with 100,000 attendees stored as with 1,000?

    python benchmarks/load.py [sqlite] [postgres] [--stored 100000] [--likes 300] [--clients 200] [--workers 2]

The programme and the crowd are simulated, at Comic-Con's size. The stored attendees have picks but no plans, so the
organiser's forecast has to make all of its own. For the percentiles, one client sends the same likes in each setting
to one worker: with nothing else going on, while the model is refitted without pause, and while an organiser loads
two pages a second and keeps asking for a new forecast. The goal is at most twice the first figure. Then all the
clients like at once, on the larger database. The clients share the machine with the server. SQLite's
files are in the current folder, since a temporary one may be in memory. Linux only.
"""

import argparse
import random
import re
import statistics
import sys
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from servers import Client, Server, postgres

from daywise.evaluation.simulate import PRESETS, simulate_crowd
from daywise.formats import read_programme, write_programme, write_rooms
from daywise.programme import Programme
from daywise.store import Account, Kind, Store

BASELINE = 1000
LIKES_EACH = 10
MAX_SECONDS = 30
PRESET, PAGES = PRESETS["comic-con"], ("forecast", "clashes", "swaps", "flow", "statistics", "doors", "programme")
REFITTED = "Refitted the model"


def fill(database: str, programme: Programme, attendees: int) -> str:
    """Returns the organiser's secret."""
    people = iter(simulate_crowd(programme, attendees, picks=PRESET.picks, seed=0))
    with closing(Store(database)) as store:
        store.programmes.adopt(programme)
        while batch := list(islice(people, 5000)):
            store.accounts.add(Account(picks={pick.activity: pick for pick in one.picks}) for one in batch)
        return store.organisers.reset_secret()


def newcomers(database: str, ids: tuple[str, ...]) -> Callable[[Server], Client]:
    """Makes clients that have ten likes and a plan: copies of five who sign up, since first plans are not timed."""
    models: list[Account] = []
    turns, store = cycle(range(5)), Store(database)

    def newcomer(server: Server) -> Client:
        if (turn := next(turns)) == len(models):
            client = Client(server.port)
            assert client.join(picks=[{"activity": id} for id in random.Random(-turn - 1).sample(ids, 10)]) == 201
            models.append(store.accounts.find(client.token, Kind.SESSION))
        return Client(server.port, store.accounts.create(models[turn])[1])

    return newcomer


def time_likes(
    newcomer: Callable[[], Client], ids: tuple[str, ...], count: int, done: Callable[[], bool] = lambda: True
) -> list[float]:
    """Milliseconds, for at least `count` likes by newcomers. The first newcomer warms the server up."""
    draw, times = random.Random(0), []
    deadline = time.monotonic() + MAX_SECONDS
    while len(times) < LIKES_EACH + count or not (done() or time.monotonic() > deadline):
        client = newcomer()
        for id in draw.sample(ids, LIKES_EACH):
            began = time.perf_counter()
            status, content = client.like(id)
            times.append(1000 * (time.perf_counter() - began))
            assert status == 200, content
    return times[LIKES_EACH:]


@contextmanager
def organising(server: Server, secret: str) -> Iterator[None]:
    client, stopped = Client(server.port), threading.Event()
    assert client.ask("POST", "/organiser", secret=secret)[0] == 303

    def browse() -> None:
        for step, page in enumerate(cycle(PAGES)):
            if b'"figures":false' in client.ask("GET", "/organiser/waiting")[1]:
                assert client.ask("POST", "/organiser/forecast", expected=150_000 + step)[0] == 303
            assert client.ask("GET", f"/organiser/{page}")[0] == 200
            if stopped.wait(0.5):
                return

    with ThreadPoolExecutor(1) as pool:
        browsing = pool.submit(browse)
        try:
            yield
        finally:
            stopped.set()
        browsing.result()


def rush(clients: list[Client], ids: tuple[str, ...]) -> tuple[Counter[int], float]:
    """The statuses, and the requests per second."""
    ready = threading.Barrier(len(clients))

    def attend(seed: int) -> list[int]:
        ready.wait()
        return [clients[seed].like(id)[0] for id in random.Random(seed).sample(ids, 5)]

    began = time.perf_counter()
    with ThreadPoolExecutor(len(clients)) as pool:
        statuses = Counter(status for some in pool.map(attend, range(len(clients))) for status in some)
    return statuses, statuses.total() / (time.perf_counter() - began)


def peak_megabytes(server: Server) -> tuple[int, int]:
    """Of the largest worker, and of the background worker, which is the process with another priority."""
    pid, peaks = server.process.pid, {True: 0, False: 0}
    children = [child for task in Path(f"/proc/{pid}/task").iterdir() for child in _children(task)]
    for process in (pid, *children):
        peak = int(re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{process}/status").read_text())[0]) // 1024
        is_worker = _niceness(process) == _niceness(pid)
        peaks[is_worker] = max(peaks[is_worker], peak)
    return peaks[True], peaks[False]


def _children(task: Path) -> list[str]:
    try:
        return (task / "children").read_text().split()
    except FileNotFoundError:  # the thread has ended
        return []


def _niceness(pid: object) -> str:
    return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[16]


def measure(name: str, small: str, large: str, folder: Path, options: argparse.Namespace) -> bool:
    files = (folder / "programme.csv", "--rooms", folder / "rooms.csv")
    programme = read_programme(files[0], rooms=files[2])
    ids, ratios, peaks = programme.ids, [], []
    print(f"{name}: {len(ids):,} activities", flush=True)
    fill(small, programme, BASELINE)
    secret = fill(large, programme, options.stored)
    of_small, of_large = newcomers(small, ids), newcomers(large, ids)

    def serving(database: str, refit_seconds: int, workers: int = 1) -> Server:
        settings = ("--refit-seconds", refit_seconds, "--workers", workers, "--log-level", "debug")
        return Server(*files, "--database", database, *settings)

    def report(setting: str, times: list[float]) -> None:
        ratios.append(p95 := statistics.quantiles(times, n=20)[-1])
        figures = f"median {statistics.median(times):.1f} ms, p95 {p95:.1f} ms, {p95 / ratios[0]:.2f} times the first"
        print(f"  {setting}: {figures} ({len(times)} likes)", flush=True)

    with serving(small, 3600) as server:
        server.said(REFITTED)
        report(f"{BASELINE:,} stored", time_likes(partial(of_small, server), ids, options.likes))
    with serving(large, 3600) as server:
        server.said(REFITTED)
        report(f"{options.stored:,} stored", time_likes(partial(of_large, server), ids, options.likes))
    with serving(large, 1) as server:
        times = time_likes(partial(of_large, server), ids, options.likes, lambda: len(server.found(REFITTED)) >= 4)
        report(f"and refitting ({len(server.found(REFITTED))} refits)", times)
        peaks.append(peak_megabytes(server))
    with serving(large, 60, options.workers) as server:
        server.said("Worker ready", options.workers)
        statuses, rate = rush([of_large(server) for _ in range(options.clients)], ids)
        peaks.append(peak_megabytes(server))
    with serving(large, 60) as server:
        with organising(server, secret):
            times = time_likes(
                partial(of_large, server), ids, options.likes, lambda: bool(server.found("Worked out the organiser's"))
            )
        took = server.found(r"figures in ([\d.]+ s)")
        report(f"and the organiser's pages open (figures {'in ' + took[0] if took else 'unfinished'})", times)
        peaks.append(peak_megabytes(server))
    failures, (worker, background) = sum(statuses[status] for status in statuses if status >= 500), map(max, *peaks)
    print(f"  {options.clients} clients, {options.workers} workers: {rate:.0f} requests a second, {dict(statuses)}")
    print(f"  peak memory: worker {worker} MB, background worker {background} MB")
    return max(ratios) <= 2 * ratios[0] and not failures and worker < 1500


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("databases", nargs="*", metavar="sqlite|postgres")
    for name, default in {"stored": 100_000, "likes": 300, "clients": 200, "workers": 2}.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    options, results = parser.parse_args(), []
    databases = options.databases or ["sqlite", "postgres"]
    with TemporaryDirectory(dir=".", prefix=".load-") as name:
        folder, programme = Path(name), PRESET.programme(0)
        write_programme(folder / "programme.csv", programme)
        write_rooms(folder / "rooms.csv", programme)
        if "sqlite" in databases:
            results.append(measure("SQLite", f"{folder}/small.db", f"{folder}/large.db", folder, options))
        if "postgres" in databases:
            with postgres() as cluster:
                results.append(measure("PostgreSQL", *map(cluster.database, ("small", "large")), folder, options))
    print("Every goal is met." if results and all(results) else "A goal is missed.")
    sys.exit(not (results and all(results)))


if __name__ == "__main__":
    main()
