"""Who can make the server fetch what. Two servers on loopback stand for the internet and the host's own network."""

import socket
import ssl
import threading
from contextlib import ExitStack, closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest
import trustme
from attending import PROGRAMME
from fastapi.testclient import TestClient
from hosting import invited
from organising import as_csv

from daywise.formats import guard
from daywise.formats.programmes.links import fetch
from daywise.programme import DaywiseError
from daywise.service.organising.polling import current_feed, poll_feed

OUTSIDE, INSIDE = "127.0.0.1", "127.0.0.2"
CSV = as_csv(PROGRAMME)
REFUSED = "private address"
on_sqlite = pytest.mark.parametrize("database", ["sqlite"], indirect=True)


@pytest.fixture
def net(tmp_path, monkeypatch):
    """`names` gives each name's answers in turn, the last for good. Nothing else resolves, or can be reached."""
    net = SimpleNamespace(names={"outside.test": [[OUTSIDE]], "inside.test": [[INSIDE]]}, pages={}, reached=[])

    def resolve(host, port, *_, **__):
        answers = [[host]] if host in (OUTSIDE, INSIDE) else net.names.get(host)
        if not answers:
            raise socket.gaierror("no such name")
        addresses = answers.pop(0) if len(answers) > 1 else answers[0]
        return [(socket.AF_INET, socket.SOCK_STREAM, 0, "", (address, port or 0)) for address in addresses]

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            net.reached.append(self.server.server_address[0])
            page = net.pages.get(self.path, CSV)
            self.send_response_only(302 if isinstance(page, str) else 200)
            if isinstance(page, str):
                self.send_header("Location", page)
            self.end_headers()
            self.wfile.write(b"" if isinstance(page, str) else page)

    def serve(address, port=0, tls=None):
        server = servers.enter_context(ThreadingHTTPServer((address, port), Handler))
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        servers.callback(server.shutdown)
        return server.server_port

    with ExitStack() as servers:
        port = serve(OUTSIDE)
        try:
            serve(INSIDE, port)
        except OSError:
            pytest.skip("needs a second loopback address")
        net.serve, net.is_public = serve, guard.is_public
        net.outside, net.inside = (f"http://{name}.test:{port}" for name in ("outside", "inside"))
        monkeypatch.setenv("DAYWISE_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("no_proxy", "*")
        monkeypatch.setattr(socket, "getaddrinfo", resolve)
        monkeypatch.setattr(guard, "is_public", lambda address: address == OUTSIDE or net.is_public(address))
        yield net


def guarded_fetch(url):
    with guard.guarding():
        return fetch(url)


def test_which_addresses_are_public():
    """By their numbers alone: none is connected to."""
    private = "127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.0.1 100.64.0.1 224.0.0.1 255.255.255.255"
    private += " :: ::1 fe80::1%1 fd00::1 fec0::1 ff0e::1 ::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::a00:1 2002:a00:1::"
    assert [address for address in private.split() if guard.is_public(address)] == []
    assert all(map(guard.is_public, ["11.0.0.1", "2a00::1", "::ffff:11.0.0.1", "64:ff9b::b00:1"]))


def test_a_private_address_is_reached_by_no_name_number_or_redirect(net):
    assert guarded_fetch(net.outside).content == CSV
    net.names["both.test"] = [[OUTSIDE, INSIDE]]
    net.pages |= {"/moved": "/again", "/again": net.inside}
    by_number, mixed = (net.inside.replace("inside.test", host) for host in (INSIDE, "both.test"))
    for url in (net.inside, by_number, mixed, f"{net.outside}/moved"):
        with pytest.raises(DaywiseError, match=REFUSED):
            guarded_fetch(url)
    assert INSIDE not in net.reached
    assert fetch(f"{net.outside}/moved").content == CSV and net.reached[-1] == INSIDE


def test_later_pages_and_the_exports_behind_copied_links_are_guarded_too(net):
    net.pages |= {
        "/talks": b'{"next": "/talks?page=2", "results": []}',
        "/talks?page=2": net.inside,
        "/fair/": b'<html><meta name="generator" content="pretalx">',
        "/fair/schedule/export/schedule.json": net.inside,
    }
    for path in ("/talks", "/fair/"):
        with pytest.raises(DaywiseError, match=REFUSED):
            guarded_fetch(net.outside + path)
    assert net.reached == [OUTSIDE] * 4


def test_the_address_that_was_checked_is_the_one_connected_to(net, monkeypatch):
    monkeypatch.setenv("no_proxy", "")
    monkeypatch.setenv("http_proxy", net.inside)
    net.names["outside.test"] = [[OUTSIDE], [INSIDE]]
    assert guarded_fetch(net.outside).content == CSV
    with pytest.raises(DaywiseError, match=REFUSED):
        guarded_fetch(net.outside)
    assert net.reached == [OUTSIDE]


def test_the_certificate_must_be_for_the_name(net, tmp_path, monkeypatch):
    authority, tls = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("outside.test").configure_cert(tls)
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    port = net.serve(OUTSIDE, tls=tls)
    net.names["other.test"] = [[OUTSIDE]]
    assert guarded_fetch(f"https://outside.test:{port}/").content == CSV
    with pytest.raises(DaywiseError, match="certificate"):
        guarded_fetch(f"https://other.test:{port}/")


def test_a_copy_that_the_host_kept_is_not_handed_to_an_organiser(net):
    fetch(net.inside).keep()
    del net.names["inside.test"]
    assert fetch(net.inside).content == CSV
    with pytest.raises(DaywiseError, match="no earlier copy"):
        guarded_fetch(net.inside)


@on_sqlite
def test_only_the_host_sets_up_from_a_private_address_and_no_visitor_from_any(net, site, host):
    site.add("Fair")
    setup = "/fair/organiser/setup"
    assert TestClient(host.app).post(setup, data={"url": net.outside}).status_code == 401
    assert REFUSED in invited(host, "fair").post(setup, data={"url": net.inside}).text
    assert net.reached == []
    host.post(setup, data={"url": net.inside}).raise_for_status()
    assert net.reached == [INSIDE]


@on_sqlite
def test_a_feed_keeps_the_rights_of_whoever_gave_its_address(net, site, host):
    with closing(site.open(site.add("Fair"))) as store:
        organiser = invited(host, "fair")
        organiser.post("/fair/organiser/setup", data={"url": net.outside}).raise_for_status()
        store.programmes.start_over(PROGRAMME, name="", reread=False)
        net.pages["/"] = f"{net.inside}/file"
        for client, page, form in [
            (host, "share", {"follow": "on"}),
            (organiser, "following", {"url": net.inside}),
            (host, "following", {"url": net.inside, "minutes": "5"}),
        ]:
            client.post(f"/fair/organiser/{page}", data=form).raise_for_status()
            poll_feed(store)
            assert REFUSED in str(current_feed(store).outcome)
        assert INSIDE not in net.reached
        host.post("/fair/organiser/following", data={"url": f"{net.inside}/own"}).raise_for_status()
        poll_feed(store)
        assert net.reached[-1] == INSIDE
