"""What the benchmarks of a running server share: `daywise serve`, a PostgreSQL and clients, all on loopback."""

import http.client
import os
import re
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import orjson

PATIENCE = 300  # seconds
SCRIPT = Path(__file__).resolve().parents[1] / ".ci" / "postgres"
signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that a script that is stopped stops its servers


def wait_for(condition: Callable[[], Any], what: str) -> Any:
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        if time.monotonic() > deadline:
            sys.exit(f"Gave up waiting for {what}.")
        time.sleep(0.05)
    return found


class Server:
    """`daywise serve` in a process group of its own. Its log is read through a pipe, so it needs no disk."""

    def __init__(self, *words: object) -> None:
        command = [sys.executable, "-m", "daywise", "serve", *map(str, words), "--port", "0"]
        environment = {"DAYWISE_MODEL": "none", **os.environ}
        self.process = subprocess.Popen(
            command, stderr=subprocess.PIPE, text=True, env=environment, start_new_session=True
        )
        self.log: list[str] = []
        threading.Thread(target=self.log.extend, args=(self.process.stderr,), daemon=True).start()

    def __enter__(self) -> "Server":
        try:
            self.port = int(self.said(r"is at http://127.0.0.1:(\d+)/"))
        except BaseException:
            self.kill()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.process.terminate()
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(30)
        self.kill()

    def found(self, pattern: str) -> list[str]:
        return re.findall(pattern, "".join(self.log))

    def said(self, pattern: str, times: int = 1) -> str:
        wait_for(lambda: len(self.found(pattern)) >= times or self.process.poll() is not None, f"{pattern!r}")
        return (self.found(pattern) or sys.exit("".join(self.log)))[-1]

    def kill(self) -> None:
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()


class Client:
    """One connection, and one attendee or organiser."""

    def __init__(self, port: int, token: str = "") -> None:
        self.connection, self.token, self.cookie = http.client.HTTPConnection("127.0.0.1", port, PATIENCE), token, ""

    def ask(self, method: str, path: str, body: object = None, **form: object) -> tuple[int, bytes]:
        headers = {"Content-Type": "application/x-www-form-urlencoded" if form else "application/json"}
        headers |= {"Authorization": f"Bearer {self.token}"} if self.token else {"Cookie": self.cookie}
        content = urlencode(form).encode() if form else None if body is None else orjson.dumps(body)
        self.connection.request(method, path, content, headers)
        response = self.connection.getresponse()
        self.cookie = response.headers.get("set-cookie", self.cookie).partition(";")[0]
        return response.status, response.read()

    def join(self, **about: object) -> int:
        status, content = self.ask("POST", "/api/attendees", {"bearer": True, **about})
        self.token = orjson.loads(content)["token"] if status == 201 else ""
        return status

    def like(self, activity: str) -> tuple[int, bytes]:
        return self.ask("POST", "/api/me/picks", {"picks": [{"activity": activity}]})


class Postgres:
    """The throw-away cluster of .ci/postgres, held by a shell that removes it when its input ends."""

    def __init__(self, shell: "subprocess.Popen[str]") -> None:
        self._shell = shell
        self.url = self.run(f"set -e; . '{SCRIPT}'; echo -n $DAYWISE_TEST_POSTGRES")

    def run(self, command: str) -> str:
        print(f"{command}; echo", file=self._shell.stdin, flush=True)
        return (self._shell.stdout.readline() or sys.exit("PostgreSQL failed.")).strip()

    def sql(self, statement: str) -> None:
        self.run(f'"$postgres_bin/psql" -q "{self.url}" -c "{statement}"')

    def database(self, name: str, clause: str = "") -> str:
        self.sql(f"CREATE DATABASE {name} {clause}")
        return f"{self.url.rpartition('/')[0]}/{name}"


@contextmanager
def postgres() -> Iterator[Postgres]:
    if not any(Path("/usr/lib/postgresql").glob("*/bin/initdb")):
        sys.exit("This part needs Debian's postgresql package.")
    with subprocess.Popen(["bash"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as shell:
        yield Postgres(shell)
