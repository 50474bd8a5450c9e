"""Loads a researcher's own scorer, solver or metric by its import path, such as `my_methods:SameRoom`."""

import sys
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from daywise.programme import DaywiseError


def is_import_path(name: str) -> bool:
    return ":" in name


def load_plugin(path: str) -> Any:
    """The callable at `module:name`. The module may also lie in the current folder, as with `python -m`."""
    if str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))
    try:
        found = resolve_name(path)
    except (ImportError, AttributeError, ValueError, SyntaxError) as error:
        raise DaywiseError(f"cannot load {path!r}: {error}") from None
    if not callable(found):
        raise DaywiseError(f"{path!r} is not a function or a class")
    return found
