"""Lets commands share options: a parameter whose type is a dataclass stands for that class's fields."""

import inspect
from collections.abc import Callable
from dataclasses import is_dataclass
from functools import wraps
from typing import Any

import typer


def option(metavar: str | None, text: str, *names: str, panel: str | None = None, **more: Any) -> Any:
    """An option under a heading of `--help`. Its text says what the default is, where that matters."""
    return typer.Option(*names, metavar=metavar, help=text, show_default=False, rich_help_panel=panel, **more)


def grouped(command: Callable[..., None]) -> Callable[..., None]:
    own = inspect.signature(command).parameters
    groups = {name: p.annotation for name, p in own.items() if isinstance(p.annotation, type)}
    groups = {name: group for name, group in groups.items() if is_dataclass(group)}
    members = {name: inspect.signature(group).parameters for name, group in groups.items()}

    @wraps(command)
    def run(**values: Any) -> None:
        built = {name: group(**{key: values.pop(key) for key in members[name]}) for name, group in groups.items()}
        command(**built, **values)

    flat = [p.replace(kind=p.KEYWORD_ONLY) for name in own for p in members.get(name, {name: own[name]}).values()]
    run.__dict__["__signature__"] = inspect.Signature(flat)
    run.__annotations__ = {p.name: p.annotation for p in flat}
    return run
