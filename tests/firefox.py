"""A stock Firefox, driven through WebDriver BiDi. Playwright needs its own build, or commands that the ESR lacks."""

import itertools
import json
import re
import subprocess
import time
from contextlib import contextmanager

from websockets.sync.client import connect

PATIENCE_SECONDS = 30
ANSWER_SECONDS = 120  # the first answer waits for the browser to start
FIND = """(name) => [...(document.querySelector("dialog[open]") ?? document).querySelectorAll("button, a, input")]
    .find((one) => (one.ariaLabel ?? one.labels?.[0]?.textContent ?? one.textContent).trim().startsWith(name))"""


@contextmanager
def firefox(program, profile):
    command = [program, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = next(found[0] for line in process.stderr if (found := re.search(r"ws://\S+", line)))
            with connect(f"{address}/session", max_size=None, proxy=None) as socket:
                yield Tab(socket)
        finally:
            process.terminate()


class Tab:
    """A phone-sized tab. `errors` collects what its pages log or throw."""

    def __init__(self, socket):
        self.socket, self.ids, self.errors = socket, itertools.count(), []
        self.send("session.new", capabilities={})
        self.send("session.subscribe", events=["log.entryAdded"])
        self.context = self.send("browsingContext.create", type="tab")["context"]
        self.send("browsingContext.setViewport", context=self.context, viewport={"width": 360, "height": 740})

    def send(self, method, **params):
        id = next(self.ids)
        self.socket.send(json.dumps({"id": id, "method": method, "params": params}))
        while (answer := json.loads(self.socket.recv(ANSWER_SECONDS))).get("id") != id:
            if answer["params"]["level"] == "error":
                self.errors.append(answer["params"]["text"])
        assert answer["type"] == "success", answer
        return answer["result"]

    def open(self, url):
        self.send("browsingContext.navigate", context=self.context, url=url, wait="complete")

    def reload(self):
        self.send("browsingContext.reload", context=self.context, wait="complete")

    def run(self, script):
        answer = self.send("script.evaluate", expression=script, target={"context": self.context}, awaitPromise=True)
        assert answer["type"] == "success", answer
        return answer["result"].get("value")

    def until(self, script):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not self.run(f"Boolean({script})"):
            assert time.monotonic() < deadline, (script, self.run("document.body.innerText"))
            time.sleep(0.05)

    def sees(self, text, where="body"):
        self.until(f"document.querySelector({json.dumps(where)})?.textContent.includes({json.dumps(text)})")

    def press(self, name, times=1):
        """With the mouse, on the first control whose name starts so."""
        control = f"({FIND})({json.dumps(name)})"
        self.until(control)
        time.sleep(0.5)  # or it could be the second half of a double click
        self.run(f"{control}.scrollIntoView({{ block: 'center' }})")
        box = json.loads(self.run(f"JSON.stringify({control}.getBoundingClientRect())"))
        move = {"type": "pointerMove", "x": int(box["x"] + box["width"] / 2), "y": int(box["y"] + box["height"] / 2)}
        click = [{"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}]
        self._perform({"type": "pointer", "id": "mouse", "actions": [move, *click * times]})

    def type(self, name, text):
        self.press(name)
        keys = [{"type": kind, "value": letter} for letter in text for kind in ("keyDown", "keyUp")]
        self._perform({"type": "key", "id": "keyboard", "actions": keys})

    def _perform(self, source):
        self.send("input.performActions", context=self.context, actions=[source])

    @property
    def me(self):
        return json.loads(self.run("fetch('api/me').then((answer) => answer.text())"))
