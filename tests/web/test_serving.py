"""The real command, in processes of its own."""

import os
import re
import signal
import socket
import subprocess
import sys
import time
from contextlib import closing, contextmanager, suppress

import httpx
import pytest
from attending import PROGRAMME, levels
from organising import as_csv

from daywise.store import Store

pytestmark = pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")


def read_until(server, pattern):
    for line in server.stderr:
        server.log += line
        if found := re.search(pattern, line):
            return found
    pytest.fail(server.log)


@contextmanager
def serving(file, **settings):
    environment = os.environ | {f"DAYWISE_{name.upper()}": value for name, value in settings.items()}
    command = [sys.executable, "-m", "daywise", "serve", file, "--port", "0"]
    with subprocess.Popen(
        command, env=environment, stderr=subprocess.PIPE, text=True, start_new_session=True
    ) as server:
        try:
            server.log = ""
            with httpx.Client(base_url=read_until(server, r"is at (\S+)")[1], timeout=120, trust_env=False) as client:
                yield server, client
        finally:
            with suppress(ProcessLookupError):
                os.killpg(server.pid, signal.SIGKILL)


def test_a_server_survives_kill_9_and_stops_cleanly(tmp_path):
    (file := tmp_path / "programme.csv").write_bytes(as_csv(PROGRAMME))
    database = str(tmp_path / "event.db")
    with serving(file, database=database, workers="2", log_level="debug", title="Gala") as (server, client):
        assert "Gala is at" in server.log
        secret, token = "a secret of my own", re.search(r"organiser/welcome\?t=(\S+)", server.log)[1]
        assert client.post("organiser/welcome", data={"token": token, "secret": secret}).status_code == 303
        while not (others := set(re.findall(r"\[(\d+)\] Worker ready", server.log)) - {str(server.pid)}):
            read_until(server, "Worker ready")
        os.kill(int(others.pop()), signal.SIGKILL)
        read_until(server, "starting another")
        client.post("api/attendees", json={}).raise_for_status()
        client.post("api/me/picks", json={"picks": [{"activity": "moons"}]}).raise_for_status()
        cookies, port = client.cookies, client.base_url.port
        server.kill()
        server.stderr.read()  # ends once every child has gone too
    for _ in range(100):
        with socket.socket() as probe:
            if refused := probe.connect_ex(("127.0.0.1", port)):
                break
        time.sleep(0.05)
    assert refused

    with serving(file, database=database, log_requests="1") as (server, client):
        assert "secret" not in server.log
        client.cookies = cookies
        assert levels(client.get("api/me").json()) == {"moons": "like"}
        proxied = client.post("organiser", data={"secret": secret}, headers={"X-Forwarded-Proto": "https"})
        assert proxied.status_code == 303 and "Secure" in proxied.headers["set-cookie"]
        os.killpg(server.pid, signal.SIGINT)  # as a terminal sends Ctrl-C
        log = server.stderr.read()
        assert server.wait() == 0 and log.endswith("Stopped.\n") and "Traceback" not in log
        assert "GET /api/me 200" in log and secret not in log
    with closing(Store(database)) as store:
        assert store.accounts.activity()[0] == 1
