"""The real app in real Chromium, on the built-in festival unless a test gives another `programme`."""

import threading
from contextlib import closing

import pytest
import uvicorn
from browsing import SIZES, Device, Site, program

from daywise.formats import example
from daywise.store import Store
from daywise.web import Event, create_app
from daywise.web.server import listen

# Every window would load these two pages of its own, which takes longer than many a test.
WITHOUT_ADDRESS_BAR = "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup"


@pytest.fixture(scope="session")
def chromium():
    from playwright.sync_api import sync_playwright

    path = program("Chromium", "DAYWISE_CHROMIUM", "chromium", "chromium-browser", "google-chrome")
    options = {"executable_path": path, "args": [WITHOUT_ADDRESS_BAR]}
    with sync_playwright() as playwright, closing(playwright.chromium.launch(**options)) as browser:
        yield browser


@pytest.fixture
def programme():
    return example()


@pytest.fixture
def site(programme, tmp_path):
    with closing(Store(str(tmp_path / "event.db"))) as store, listen("127.0.0.1", 0) as listener:
        store.programmes.adopt(programme)
        event = Event(store)
        server = uvicorn.Server(uvicorn.Config(create_app(event), log_config=None, access_log=False))
        thread = threading.Thread(target=server.run, args=([listener],))
        site = Site(f"http://127.0.0.1:{listener.getsockname()[1]}/", event, server, thread)
        site.set_clock("07:00")
        thread.start()
        yield site
        site.stop()


@pytest.fixture
def size():
    return "phone"


@pytest.fixture
def new_device(chromium, site, size):
    """Opens browsers that share nothing. Whatever they log as an error fails the test."""
    devices = []

    def open_one(**options):
        devices.append(Device(chromium, site, SIZES[size] | options))
        return devices[-1]

    yield open_one
    errors = [error for device in devices for error in device.errors]
    for device in devices:
        device.context.close()
    assert errors == []


@pytest.fixture
def device(new_device):
    return new_device()
