"""Lets commands share options: a parameter whose type is a dataclass stands for that class's fields."""

import inspect
from collections.abc import Callable
from dataclasses import is_dataclass
from functools import wraps
from typing import Any

import typer


def option(metavar: str | None, text: str, *names: str, panel: str | None = None, **settings: Any) -> Any:
    """An option under a heading of `--help`. Its text says what the default is, where that matters."""
    return typer.Option(*names, metavar=metavar, help=text, show_default=False, rich_help_panel=panel, **settings)


def flatten_groups(command: Callable[..., None]) -> Callable[..., None]:
    """The command as Typer needs it, with a parameter for each field of each group."""
    groups: dict[str, type] = {}
    parameters: list[inspect.Parameter] = []
    for parameter in inspect.signature(command).parameters.values():
        if isinstance(parameter.annotation, type) and is_dataclass(parameter.annotation):
            groups[parameter.name] = parameter.annotation
            parameters += inspect.signature(parameter.annotation).parameters.values()
        else:
            parameters.append(parameter)

    @wraps(command)
    def run(**values: Any) -> None:
        built = {}
        for name, group in groups.items():
            built[name] = group(**{field: values.pop(field) for field in inspect.signature(group).parameters})
        command(**built, **values)

    # Only keyword parameters may go without a default after one that has one.
    keywords = [parameter.replace(kind=parameter.KEYWORD_ONLY) for parameter in parameters]
    run.__dict__["__signature__"] = inspect.Signature(keywords)
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in keywords}
    return run
