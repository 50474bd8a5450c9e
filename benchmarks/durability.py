"""No acknowledged pick is lost: to kill -9, to a crash of PostgreSQL, or to a full disk.

    python benchmarks/durability.py [kill] [postgres] [disk] [--rounds 20]

Clients like activities as fast as they can, and note each like that is answered with 200. Afterwards, every one of
those must be stored. As root, the full disk is a small tmpfs, under SQLite and under a PostgreSQL tablespace.
Otherwise it is a limit on the size of the server's files, under SQLite only. Linux only. Exits with 1 on any loss.
"""

import argparse
import http.client
import os
import random
import resource
import sqlite3
import subprocess
import sys
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from servers import Client, Server, postgres, wait_for

from daywise.formats import example
from daywise.store import Kind, Store

WRITERS = 8
LIKES_EACH = 12
MAX_REQUESTS = 50_000
IDS = example().ids


class Ledger:
    """What the server has acknowledged, and how it has refused."""

    def __init__(self) -> None:
        self.likes: list[tuple[str, str]] = []
        self.refusals: list[tuple[int, bytes]] = []

    @contextmanager
    def writing(self, server: Server) -> Iterator[None]:
        stopped = threading.Event()
        threads = [threading.Thread(target=self._write, args=(server, stopped, k)) for k in range(WRITERS)]
        for thread in threads:
            thread.start()
        try:
            yield
        finally:
            stopped.set()
            for thread in threads:
                thread.join()

    def _write(self, server: Server, stopped: threading.Event, seed: int) -> None:
        draw = random.Random(seed)
        with suppress(OSError, http.client.HTTPException):  # the server has been killed
            while not stopped.is_set() and len(self.likes) + len(self.refusals) < MAX_REQUESTS:
                client = Client(server.port)
                for id in draw.sample(IDS, LIKES_EACH):
                    if stopped.is_set():
                        break
                    if not client.token and (status := client.join()) != 201:
                        self.refusals.append((status, b""))
                    elif (answer := client.like(id))[0] == 200:
                        self.likes.append((client.token, id))
                        continue
                    else:
                        self.refusals.append(answer)
                    stopped.wait(0.1)

    def wait_for_more(self, count: int) -> None:
        goal = len(self.likes) + count
        wait_for(lambda: len(self.likes) >= goal, "likes to be acknowledged")

    def report(self, what: str, database: str, allowed: tuple[int, ...] = ()) -> bool:
        with closing(Store(database, create=False)) as store:
            accounts = {token: store.accounts.find(token, Kind.SESSION) for token in dict(self.likes)}
        lost = sum(not accounts[token] or id not in accounts[token].picks for token, id in self.likes)
        statuses, sound = Counter(status for status, _ in self.refusals), "ok"
        line = f"{what}: {len(self.likes):,} likes acknowledged, {lost} lost; refusals {dict(statuses) or 'none'}"
        if "://" not in database:
            with closing(sqlite3.connect(database)) as connection:
                sound = connection.execute("PRAGMA integrity_check").fetchone()[0]
            line += f"; integrity check {sound}"
        print(line, flush=True)
        return not lost and sound == "ok" and set(statuses) <= set(allowed)


def kills(name: str, database: str, rounds: int) -> bool:
    ledger, draw = Ledger(), random.Random(0)
    for _ in range(rounds):
        with Server("example", "--database", database) as server, ledger.writing(server):
            ledger.wait_for_more(draw.randint(10, 60))
            time.sleep(draw.random() / 20)
            server.kill()
    return ledger.report(f"{name}, {rounds} rounds of kill -9", database)


def restarts() -> bool:
    """A clean restart, and then one without a checkpoint, which PostgreSQL recovers from as from a crash."""
    ledger = Ledger()
    with postgres() as cluster:
        with Server("example", "--database", cluster.url, "--workers", 2) as server, ledger.writing(server):
            for mode in ("fast", "immediate"):
                ledger.wait_for_more(100)
                cluster.run(f"postgres_run pg_ctl restart -w -l log -m {mode}")
            ledger.wait_for_more(100)
        return ledger.report("PostgreSQL, restarted twice under 2 running workers", cluster.url, (503,))


def full_disk(name: str, database: str, fill: Callable[[Server], object], free: Callable[[Server], object]) -> bool:
    ledger = Ledger()
    with Server("example", "--database", database) as server, ledger.writing(server):
        ledger.wait_for_more(30)
        fill(server)
        wait_for(lambda: sum(bool(body) for _, body in ledger.refusals) >= 5, "the disk to fill up")
        readable = Client(server.port, ledger.likes[0][0]).ask("GET", "/api/me")[0]
        free(server)
        ledger.wait_for_more(30)
    answers = {body.decode() for _, body in ledger.refusals if body}
    print(f"{name}, full disk: a plan is read with {readable}; a like gets {' or '.join(answers)}")
    clear = all("disk is full" in answer for answer in answers)
    return ledger.report(f"{name}, full disk and space again", database, (503,)) and clear and readable == 200


def full_disks(folder: Path) -> list[bool]:
    def limit(size: int) -> Callable[[Server], object]:
        return lambda server: resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (size, -1))

    (disk := folder / "disk").mkdir()
    folder.chmod(0o755)
    mount = ["mount", "-t", "tmpfs", "-o", "size=64m", "daywise", disk]
    if os.geteuid() or subprocess.run(mount, check=False).returncode:
        print("PostgreSQL, full disk: left out, since no tmpfs can be mounted")
        return [full_disk("SQLite", str(disk / "event.db"), limit(2**21), limit(-1))]

    def fill(_: Server) -> None:
        with suppress(OSError):
            (disk / "ballast").write_bytes(bytes(2**26))

    def free(_: Server) -> None:
        (disk / "ballast").unlink()

    try:
        results = [full_disk("SQLite", str(disk / "event.db"), fill, free)]
        with postgres() as cluster:
            cluster.run(f"install -d -o postgres '{disk}/space'")
            cluster.sql(f"CREATE TABLESPACE small LOCATION '{disk}/space'")
            return [*results, full_disk("PostgreSQL", cluster.database("small", "TABLESPACE small"), fill, free)]
    finally:
        subprocess.run(["umount", disk], check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="kill|postgres|disk")
    parser.add_argument("--rounds", type=int, default=20)
    options, results = parser.parse_args(), []
    parts = options.parts or ["kill", "postgres", "disk"]
    with TemporaryDirectory() as folder:
        if "kill" in parts:
            results.append(kills("SQLite", f"{folder}/killed.db", options.rounds))
        if "postgres" in parts:
            results.append(restarts())
            with postgres() as cluster:
                results.append(kills("PostgreSQL", cluster.url, max(1, options.rounds // 4)))
        if "disk" in parts:
            results += full_disks(Path(folder))
    sys.exit(not (results and all(results)))


if __name__ == "__main__":
    main()
