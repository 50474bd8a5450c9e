"""The real command, in processes of its own."""

import os
import re
import shutil
import signal
import socket
import ssl
import subprocess
import sys
import time
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import httpx
import pytest
import vobject
from attending import PROGRAMME, levels
from organising import as_csv

from daywise.store import Store

NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
needs_nginx = pytest.mark.skipif(not (NGINX and shutil.which("openssl")), reason="needs nginx and openssl")

pytestmark = pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def read_until(server, pattern):
    for line in server.stderr:
        server.log += line
        if found := re.search(pattern, line):
            return found
    pytest.fail(server.log)


@contextmanager
def serving(*words, **settings):
    environment = (
        os.environ | {"DAYWISE_PORT": "0"} | {f"DAYWISE_{name.upper()}": value for name, value in settings.items()}
    )
    command = [sys.executable, "-m", "daywise", "serve", *words]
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


@contextmanager
def behind_nginx(upstream, folder, path="/"):
    """The deployment guide's own configuration, on a free port and with a certificate made for the occasion."""
    guide = (Path(__file__).parents[2] / "docs/deployment.md").read_text(encoding="utf-8")
    site = re.search(r"```nginx\n(.*?)```", guide, re.DOTALL)[1]
    port = free_port()
    certificate, key = folder / "site.pem", folder / "site.key"
    request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(["openssl", *request.split(), "-out", certificate, "-keyout", key], check=True, capture_output=True)
    for pattern, own in {
        r"listen 443": f"listen 127.0.0.1:{port}",
        r"/etc/\S+/fullchain\.pem": certificate,
        r"/etc/\S+/privkey\.pem": key,
        r"location /": f"location {path}",
        r"http://127\.0\.0\.1:8000": str(upstream).rstrip("/"),
    }.items():
        site, count = re.subn(pattern, str(own), site)
        assert count
    temporary = "".join(f"{kind}_temp_path {folder};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    settings = folder / "nginx.conf"
    settings.write_text(f"daemon off; master_process off; pid nginx.pid; events {{}} http {{ {temporary} {site} }}")
    transport = httpx.HTTPTransport(verify=ssl.create_default_context(cafile=certificate), retries=6)
    with subprocess.Popen([NGINX, "-p", folder, "-c", settings, "-e", "stderr"]) as nginx:
        try:
            with httpx.Client(base_url=f"https://127.0.0.1:{port}{path}", transport=transport, timeout=120) as client:
                yield client
        finally:
            nginx.terminate()


@needs_nginx
def test_another_parser_reads_the_feed_over_https_behind_nginx(tmp_path):
    (file := tmp_path / "programme.csv").write_bytes(as_csv(PROGRAMME))
    settings = {"database": str(tmp_path / "event.db"), "timezone": "UTC", "workers": "1"}
    with serving(file, **settings) as (_, direct), behind_nginx(direct.base_url, tmp_path) as client:
        client.post("/api/attendees", json={"picks": [{"activity": "piano"}]}).raise_for_status()
        url = client.post("/api/me/links/calendar").json()["url"]
        assert url.startswith(str(client.base_url)) and all(cookie.secure for cookie in client.cookies.jar)
        first = vobject.readOne(client.get(url).text)
        me = client.post("/api/me/picks", json={"picks": [{"activity": "bread"}]}).json()
        second = vobject.readOne(client.get(url).text)

    entries = [(entry.summary.value, entry.dtstart.value.isoformat()) for entry in second.vevent_list]
    assert entries == [(visit["title"], visit["start"]) for visit in me["plan"]["visits"]]
    assert (second.refresh_interval.value, second.refresh_interval.params) == ("PT15M", {"VALUE": ["DURATION"]})
    assert second.x_published_ttl.value == "PT15M"
    assert first.vevent.uid.value == second.vevent.uid.value
    assert int(first.vevent.sequence.value) < int(second.vevent.sequence.value)
    assert first.vevent.last_modified.value <= second.vevent.last_modified.value <= second.vevent.dtstamp.value


@needs_nginx
def test_an_empty_server_gets_its_first_event_under_a_sub_path_behind_nginx(database, tmp_path):
    port = str(free_port())
    settings = {"database": database, "port": port, "workers": "2", "public_url": "https://example.org/plan"}
    with serving(**settings) as (server, _), behind_nginx(f"http://127.0.0.1:{port}", tmp_path, "/plan/") as client:
        client.follow_redirects = True
        token = re.search(r"https://example.org/plan/host/welcome\?t=(\S+)", server.log)[1]
        client.post("host/welcome", data={"token": token, "secret": "a secret of my own"}).raise_for_status()
        assert client.post("host/events", data={"title": "Fair"}).url.path == "/plan/fair/organiser/setup"
        client.post("fair/organiser/setup", data={"example": "1"}).raise_for_status()
        shared = client.post("fair/organiser/share", data={"listed": "on"})
        assert f"{client.base_url}fair/" in shared.text
        client.get("fair/organiser/forecast").raise_for_status()
        read_until(server, "Worked out the organiser's figures")

        client.cookies.clear()
        for path in ("", "fair"):
            page = client.get(path)
            for link in re.findall(r'(?:href|src)="([^"#]+\.(?:css|svg|webmanifest)|/[^"]+/)"', page.text):
                client.get(page.url.join(link)).raise_for_status()
        client.post("fair/api/attendees", json={}).raise_for_status()
        assert [(cookie.path, cookie.secure) for cookie in client.cookies.jar] == [("/plan/fair/", True)]
        url = client.post("fair/api/me/links/calendar").json()["url"]
        assert url.startswith(f"{client.base_url}fair/calendar/") and vobject.readOne(client.get(url).text)
        server.terminate()
        assert "ERROR" not in server.log + server.stderr.read() and server.wait() == 0
