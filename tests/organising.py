"""An organiser who uses the pages as a browser would."""

import html
import io
import re

from fastapi.testclient import TestClient

from daywise.formats import write_programme
from daywise.service.worker import BackgroundWorker


def as_csv(programme):
    write_programme(text := io.StringIO(), programme)
    return text.getvalue().encode()


class Organiser(TestClient):
    def __init__(self, app):
        super().__init__(app, follow_redirects=False)
        self.event = app.state.event
        self.secret = self.event.store.organisers.reset_secret()
        assert self.post("/organiser", data={"secret": self.secret}).status_code == 303

    def page(self, name):
        response = self.get(f"/organiser/{name}")
        assert response.status_code == 200, response.text
        return response.text

    def words(self, name):
        return " ".join(html.unescape(re.sub("<[^>]*>", " ", self.page(name))).split())

    def fields(self, page, name):
        return [html.unescape(value) for value in re.findall(f'name="{name}" value="([^"]*)"', self.page(page))]

    def submit(self, page, file=None, **fields):
        """None if the form is accepted, else the message."""
        response = self.post(
            f"/organiser/{page}", data=fields, files=None if file is None else {"file": ("new.csv", file)}
        )
        assert response.status_code in (303, 422), response.text
        self.event.refresh()
        return None if response.status_code == 303 else response.json()["detail"]

    def apply(self):
        assert self.submit("preview", draft=self.fields("preview", "draft")) is None

    def wait(self):
        """Lets the background worker do what is due."""
        assert BackgroundWorker(self.event.store).step()
        self.event.refresh()
