"""The app on FOSDEM 2026: what a like costs beside a bare commit, and what the first page weighs.

    DAYWISE_DATA=FOLDER python benchmarks/web.py [--likes 600]

The bare endpoint is FastAPI on Uvicorn with SQLAlchemy and the same SQLite settings, in a process of its own. It
commits one row. One client asks both servers in turn, over loopback. The databases are in the current folder, since a
temporary one may be in memory. The page's weight needs Chromium on the PATH, and the `test` extra.
"""

import argparse
import http.client
import os
import random
import re
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import orjson

from daywise.evaluation.simulate import simulate_crowd
from daywise.formats import read_programme
from daywise.store import Account, Store

CROWD, LIKES_EACH = 1000, 15
TIMES = {"before the event": "2026-01-24T12:00", "on its first morning": "2026-01-31T11:10"}


def bare(database: str) -> None:
    import socket

    import uvicorn
    from fastapi import FastAPI
    from sqlalchemy import create_engine, event, text

    engine, app = create_engine(f"sqlite:///{database}"), FastAPI()
    event.listen(engine, "connect", lambda connection, _: connection.execute("PRAGMA synchronous=FULL"))
    with engine.begin() as connection:
        connection.exec_driver_sql("PRAGMA journal_mode=WAL")
        connection.exec_driver_sql("CREATE TABLE likes (activity TEXT)")

    @app.post("/api/me/picks")
    def like(body: dict[str, list[dict[str, str]]]) -> dict[str, bool]:
        with engine.begin() as connection:
            connection.execute(text("INSERT INTO likes VALUES (:activity)"), body["picks"][0])
        return {"ok": True}

    listener = socket.create_server(("127.0.0.1", 0))
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    print(f"The bare endpoint is at http://127.0.0.1:{listener.getsockname()[1]}/", file=sys.stderr, flush=True)
    uvicorn.Server(uvicorn.Config(app, log_level="warning", access_log=False)).run([listener])


@contextmanager
def serving(*words: object) -> Iterator[int]:
    """Runs a server, and gives its port."""
    with subprocess.Popen([sys.executable, *map(str, words)], stderr=subprocess.PIPE, text=True) as server:
        try:
            said = ""
            while not (found := re.search(r"is at http.*?:(\d+)/", said)):
                said += server.stderr.readline() or sys.exit(f"The server did not start:\n{said}")
            yield int(found[1])
        finally:
            server.terminate()


def post(connection: http.client.HTTPConnection, path: str, body: object, **headers: str) -> tuple[float, bytes]:
    began = time.perf_counter()
    connection.request("POST", path, orjson.dumps(body), {"Content-Type": "application/json", **headers})
    response = connection.getresponse()
    content = response.read()
    assert response.status < 300, content
    return 1000 * (time.perf_counter() - began), content


def time_likes(port: int, bare_port: int, ids: list[str], likes: int) -> tuple[list[float], list[float]]:
    """Attendees with three interests and a lunch break like activities at random, and get both days' plan each time."""
    ours, theirs = (http.client.HTTPConnection("127.0.0.1", one) for one in (port, bare_port))
    ours.request("GET", "/api/event")
    topics, draw, times = orjson.loads(ours.getresponse().read())["topics"], random.Random(0), ([], [])
    lunch = {"since": "12:00", "until": "14:00", "minutes": 45}
    for _ in range(1 + likes // LIKES_EACH):
        newcomer = {"bearer": True, "interests": draw.sample(topics, 3), "wishes": {"breaks": [lunch]}}
        token = orjson.loads(post(ours, "/api/attendees", newcomer)[1])["token"]
        headers = {"Authorization": f"Bearer {token}", "Accept-Encoding": "gzip"}
        for id in draw.sample(ids, LIKES_EACH):
            for connection, taken in zip((ours, theirs), times, strict=True):
                taken.append(post(connection, "/api/me/picks", {"picks": [{"activity": id}]}, **headers)[0])
    return times[0][LIKES_EACH:], times[1][LIKES_EACH:]  # the first attendee warms both up


def first_page(port: int) -> tuple[int, int]:
    """Bytes that a new visitor's browser receives, with headers: for the page, and then for its offline copy."""
    from playwright.sync_api import sync_playwright

    with (
        sync_playwright() as playwright,
        closing(playwright.chromium.launch(executable_path=shutil.which("chromium"))) as browser,
    ):
        context, requests = browser.new_context(), []
        context.on("requestfinished", lambda request: requests.append(request))
        page = context.new_page()
        page.goto(f"http://127.0.0.1:{port}/", wait_until="networkidle")
        page.get_by_role("button", name="Next").wait_for()
        page.evaluate("navigator.serviceWorker.ready")
        received = {False: 0, True: 0}
        for request in requests:
            sizes = request.sizes()
            in_background = request.service_worker is not None
            received[in_background] += max(0, sizes["responseBodySize"]) + max(0, sizes["responseHeadersSize"])
        return received[False], received[True]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--likes", type=int, default=600)
    parser.add_argument("--bare", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.bare:
        return bare(options.bare)
    data = Path(os.environ["DAYWISE_DATA"]) / "programmes"
    file, rooms = data / "fosdem-2026.xml", data / "fosdem-2026-rooms.csv"
    programme = read_programme(file, rooms=rooms)
    with TemporaryDirectory(dir=".") as folder, serving(__file__, "--bare", f"{folder}/bare.db") as bare_port:
        with closing(Store(f"{folder}/event.db")) as store:
            store.programmes.adopt(programme)
            crowd = simulate_crowd(programme, CROWD)
            store.accounts.add(Account(picks={pick.activity: pick for pick in one.picks}) for one in crowd)
        for label, now in TIMES.items():
            command = ("serve", file, "--rooms", rooms, "--database", f"{folder}/event.db", "--port", 0, "--now", now)
            with serving("-m", "daywise", *command) as port:
                ours, theirs = map(statistics.median, time_likes(port, bare_port, list(programme.ids), options.likes))
                print(f"Like and new plan, {label}: median {ours:.2f} ms; bare commit {theirs:.2f} ms;", end=" ")
                print(f"ratio {ours / theirs:.1f} (goal: at most 3)")
                page, offline = first_page(port)
    print(f"First page: {page / 1000:.0f} KB (goal: under 150); {(page + offline) / 1000:.0f} KB with its offline copy")
    return None


if __name__ == "__main__":
    main()
