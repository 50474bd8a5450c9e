import io
import os
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import orjson
import pytest
from hypothesis import settings

from daywise.cli import main

settings.register_profile("daywise", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("daywise")
# Tests see the product's defaults, and download no model unless they ask for one.
os.environ["DAYWISE_MODEL"] = "none"
os.environ.pop("DAYWISE_WEIGHTS", None)


def pytest_terminal_summary(terminalreporter):
    """Says what was skipped once for each reason, not once for each test."""
    reasons = Counter(report.longrepr[2] for report in terminalreporter.stats.get("skipped", ()))
    for reason, count in reasons.most_common():
        terminalreporter.line(f"{count} tests: {reason}", yellow=True)


@pytest.fixture(scope="session")
def data():
    """The folder of real programmes, picks and benchmark instances, which belong to other people."""
    folder = os.environ.get("DAYWISE_DATA")
    if not folder:
        pytest.skip("needs real data: set DAYWISE_DATA to its folder")
    return Path(folder).resolve()


@dataclass
class Ran:
    code: int
    out: str
    err: str

    @property
    def lines(self):
        assert self.code == 0, self.err
        return [orjson.loads(line) for line in io.StringIO(self.out)]


@pytest.fixture
def daywise(monkeypatch, capsys):
    """Runs the command in this process."""

    def run(*words):
        monkeypatch.setattr(sys, "argv", ["daywise", *map(str, words)])
        monkeypatch.setenv("COLUMNS", "160")
        with pytest.raises(SystemExit) as stopped:
            main()
        return Ran(stopped.value.code or 0, *capsys.readouterr())

    return run
