"""Daywise learns what an attendee likes and builds the best day that they can really walk."""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from daywise.api import *  # noqa: F403


def __getattr__(name: str) -> Any:
    """Loads the public names on first use, so that the command starts without NumPy."""
    if name.isidentifier() and not name.startswith("_") and find_spec(f"daywise.{name}"):
        return import_module(f"daywise.{name}")
    if name == "__all__" or (not name.startswith("_") and name in import_module("daywise.api").__all__):
        return getattr(import_module("daywise.api"), name)
    raise AttributeError(f"module 'daywise' has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(__getattr__("__all__"))
