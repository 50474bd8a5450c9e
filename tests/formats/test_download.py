"""A URL in place of a file, against a server on the loopback interface."""

import gzip
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest
from samples import SAMPLES

from daywise.formats import download, limits, read_programme
from daywise.formats.messages.faults import DownloadFailed, ServerAnswered
from daywise.programme import DaywiseError


@pytest.fixture
def site(tmp_path, monkeypatch):
    monkeypatch.setenv("DAYWISE_CACHE", str(tmp_path))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    site = SimpleNamespace(status=200, body=SAMPLES["frab"], tag="one", answers=[], awake=threading.Event())
    site.awake.set()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            if not site.awake.is_set():
                site.awake.wait()
                return
            site.answers.append(304 if self.headers["If-None-Match"] == site.tag else site.status)
            self.send_response_only(site.answers[-1])
            self.send_header("ETag", site.tag)
            self.send_header("Content-Encoding", "gzip")
            self.end_headers()
            self.wfile.write(gzip.compress(site.body) * (site.answers[-1] != 304))

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        site.url = f"http://127.0.0.1:{server.server_port}/schedule"
        site.title = lambda: read_programme(site.url, timezone="UTC").activities[0].title
        yield site
        site.awake.set()
        server.shutdown()


def test_an_unchanged_file_is_not_sent_again(site):
    assert [site.title(), site.title()] == ["Soil", "Soil"]
    site.body, site.tag = site.body.replace(b"Soil", b"Sand"), "two"
    assert (site.title(), site.answers) == ("Sand", [200, 304, 200])


@pytest.mark.parametrize(
    "trouble",
    [
        {"status": 503},
        *({"body": start + b"<html><p>Sign in to the Wi-Fi"} for start in (b"", b"\xef\xbb\xbf", b"<!-- portal -->")),
    ],
)
def test_the_last_copy_serves_when_the_site_does_not(site, trouble, caplog):
    site.title()
    vars(site).update(trouble, tag="two")
    assert site.title() == "Soil"
    assert "using the copy" in caplog.text


def test_a_silent_server_times_out(site, monkeypatch):
    monkeypatch.setattr(download, "MAX_SILENCE_SECONDS", 0.05)
    site.awake.clear()
    with pytest.raises(DaywiseError, match=r"timed out.*no earlier copy"):
        site.title()


def test_a_missing_file_is_an_error_even_with_a_copy(site):
    site.title()
    site.status, site.tag = 404, "two"
    with pytest.raises(DaywiseError, match="/schedule: the server answered 404"):
        site.title()


def test_a_download_counts_at_its_unpacked_size(site, monkeypatch):
    monkeypatch.setattr(download, "check_size", lambda size: limits.check_size(size, 10**6))
    site.body = bytes(2 * 10**6)
    with pytest.raises(DaywiseError, match="limit of 1 MB"):
        site.title()


def test_a_failed_download_is_a_value_and_is_not_logged(site, caplog):
    download.download(site.url).keep()
    site.status, site.tag = 503, "two"
    stale = download.download(site.url)
    assert (stale.content, stale.failure) == (site.body, DownloadFailed(ServerAnswered(503, "Service Unavailable")))
    assert not caplog.records


def test_only_what_can_be_read_is_kept(site):
    site.title()
    site.body, site.tag = b"Welcome aboard. Please sign in.", "two"
    with pytest.raises(DaywiseError):
        site.title()
    site.status, site.tag = 503, "three"
    assert site.title() == "Soil"


@pytest.mark.parametrize("password", ["hunter2", "hunter2#1", "hun@ter2"])
def test_no_error_holds_a_password(site, password):
    site.status = 404
    with pytest.raises(DaywiseError, match=r"^http://127") as raised:
        read_programme(site.url.replace("//", f"//ada:{password}@"))
    assert "ter2" not in str(raised.value)


@pytest.mark.parametrize(("scheme", "cause"), [("socks5", "cannot be fetched"), ("socks4", "socks5://")])
def test_a_socks_proxy_that_fails_is_an_error_with_its_cause(site, monkeypatch, scheme, cause):
    for name in ("no_proxy", "NO_PROXY", "http_proxy", "HTTP_PROXY"):
        monkeypatch.delenv(name, raising=False)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("all_proxy", f"{scheme}://127.0.0.1:{closed.getsockname()[1]}")
        with pytest.raises(DaywiseError, match=cause):
            site.title()
