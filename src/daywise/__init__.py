"""Daywise learns what an attendee likes and builds the best day that they can really walk."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from daywise.api import *  # noqa: F403


def __getattr__(name: str) -> Any:
    """Loads the public names on first use, so that the command starts without NumPy."""
    api = import_module("daywise.api") if name == "__all__" or not name.startswith("_") else None
    if api is None or name not in (*api.__all__, "__all__"):
        raise AttributeError(f"module 'daywise' has no attribute {name!r}")
    return getattr(api, name)


def __dir__() -> list[str]:
    return list(__getattr__("__all__"))
