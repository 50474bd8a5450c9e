"""The real app on the built-in festival, in real Chromium."""

import os
import shutil
import threading
from contextlib import closing

import pytest
import uvicorn
from browsing import SIZES, Device, Site

from daywise.formats import example
from daywise.store import Store
from daywise.web import Event, create_app
from daywise.web.server import listen


@pytest.fixture(scope="session")
def chromium():
    from playwright.sync_api import sync_playwright

    names = filter(None, (os.environ.get("DAYWISE_CHROMIUM"), "chromium", "chromium-browser", "google-chrome"))
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        stop = pytest.fail if os.environ.get("CI", "").lower() == "true" else pytest.skip
        stop("needs Chromium: put it on the PATH, or set DAYWISE_CHROMIUM")
    with sync_playwright() as playwright, closing(playwright.chromium.launch(executable_path=path)) as browser:
        yield browser


@pytest.fixture
def site(chromium, tmp_path):
    with closing(Store(str(tmp_path / "event.db"))) as store, listen("127.0.0.1", 0) as listener:
        store.programmes.adopt(example())
        event = Event(store)
        server = uvicorn.Server(uvicorn.Config(create_app(event), log_config=None, access_log=False))
        thread = threading.Thread(target=server.run, args=([listener],))
        site = Site(f"http://127.0.0.1:{listener.getsockname()[1]}/", event, server, thread)
        site.set_clock("07:00")
        thread.start()
        yield site
        site.stop()


@pytest.fixture(params=SIZES)
def new_device(request, chromium, site):
    """Opens browsers that share nothing. Whatever they log as an error fails the test."""
    devices = []

    def open_one():
        devices.append(Device(chromium, site, SIZES[request.param]))
        return devices[-1]

    yield open_one
    errors = [error for device in devices for error in device.errors]
    for device in devices:
        device.context.close()
    assert errors == []


@pytest.fixture
def device(new_device):
    return new_device()
