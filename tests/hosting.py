"""A site in this process, its host, and events on it."""

import html
import re
from contextlib import closing

import pytest
from attending import PROGRAMME
from fastapi.testclient import TestClient

from daywise.service.hosting import HostedEvent, Site
from daywise.store import Store, backup
from daywise.web.hosting import SiteApp

SECRET = "a secret of my own"
PAGE = {"Accept": "text/html"}


@pytest.fixture
def site(store):
    return Site(store)


@pytest.fixture
def site_app(site):
    app = SiteApp(site)
    yield app
    app.mounts.close()


@pytest.fixture
def host(site, site_app):
    client = TestClient(site_app)
    client.post("/host", data={"secret": site.store.organisers.reset_secret()}).raise_for_status()
    return client


@pytest.fixture
def add_event(site, tmp_path):
    """Adds an event that has its programme, by default a published one."""

    def add(slug, programme=PROGRAMME, *, publish=True):
        database, file = str(tmp_path / f"{slug}.db"), tmp_path / f"{slug}.backup"
        with closing(Store(database)) as store:
            store.programmes.adopt(programme)
        backup(database, file)
        listing = site.add_backup(file, slug)
        if publish:
            HostedEvent(site, listing).publish()
        return listing

    return add


def invitation(host, slug):
    page = host.post(f"/host/events/{slug}/invite").text
    return html.unescape(re.search(r'id="invitation" value="([^"]+)"', page)[1])


def invited(host, slug):
    """An organiser of the event, who has come by the host's invitation."""
    client = TestClient(host.app)
    address, _, token = invitation(host, slug).partition("?t=")
    assert client.post(address, data={"token": token, "secret": SECRET}, follow_redirects=False).status_code == 303
    return client
