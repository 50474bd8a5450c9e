"""How long a fresh install takes from `daywise demo` to a first plan: with nothing compiled, and no text embedded.

    python benchmarks/first_plan.py

A client does what a new visitor's page does: it loads the event, signs up with three topics, and likes three
activities. It takes no time to choose, and draws nothing.
"""

import os
import re
import signal
import subprocess
import sys
import time
from tempfile import TemporaryDirectory

import orjson
from servers import Client


def main():
    with TemporaryDirectory() as empty:
        environment = {**os.environ, "NUMBA_CACHE_DIR": empty, "DAYWISE_CACHE": empty}
        environment.pop("NUMBA_CACHE_LOCATOR_CLASSES", None)
        command = [sys.executable, "-m", "daywise", "demo", "--port", "0"]
        began = time.perf_counter()
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment, process_group=0) as server:
            try:
                while not (found := re.search(r"is at http.*?:(\d+)/", line := server.stderr.readline())):
                    assert line, "The server did not start."
                client = Client(int(found[1]))
                topics = orjson.loads(client.ask("GET", "/api/event")[1])["topics"]
                print(f"First page: {time.perf_counter() - began:.1f} s")
                listed = orjson.loads(client.ask("GET", "/api/showings?limit=30")[1])["entries"]
                picks = [{"activity": entry["activity"]} for entry in listed[::10]]
                assert client.join(interests=topics[:3], picks=picks) == 201
                assert orjson.loads(client.ask("GET", "/api/me")[1])["plan"]["visits"]
                print(f"First plan: {time.perf_counter() - began:.1f} s")
            finally:
                os.killpg(server.pid, signal.SIGKILL)


if __name__ == "__main__":
    main()
