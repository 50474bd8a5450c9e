"""Keeps what is costly to derive from an immutable value, for as long as that value lives."""

from collections.abc import Callable
from typing import Any, Self, TypeVar

Value = TypeVar("Value")


class Memo:
    """Values by key, each built on first use. Threads that race may both build one, but they get the same."""

    def __init__(self) -> None:
        self._values: dict[object, Any] = {}

    def get(self, key: object, build: Callable[[], Value]) -> Value:
        if key not in self._values:
            self._values.setdefault(key, build())
        return self._values[key]

    def __reduce__(self) -> tuple[type[Self], tuple[()]]:
        """A pickled or deep copy starts empty: what is kept may be large, or hold a running model."""
        return type(self), ()
