import subprocess
import sys
import tomllib
from datetime import timedelta
from pathlib import Path

import pytest

from daywise.cli.options.common import DEFAULT_GAP_MINUTES
from daywise.scoring.papers.transitions import MAX_GAP


@pytest.mark.parametrize("option", ["--help", "--version"])
def test_help_and_version_import_nothing_heavy(option):
    command = [sys.executable, "-X", "importtime", "-m", "daywise", option]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"numpy", "numba", "sklearn", "scipy", "fastapi", "sqlalchemy"}


def test_the_version_is_the_projects(daywise):
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))["project"]
    ran = daywise("--version")
    assert (ran.code, ran.out) == (0, f"daywise {project['version']}\n")


def test_the_commands_default_gap_is_the_librarys():
    assert timedelta(minutes=DEFAULT_GAP_MINUTES) == MAX_GAP
