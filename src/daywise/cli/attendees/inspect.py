"""`daywise inspect`."""

from typing import Annotated

import typer

from daywise.cli.options.common import AsJson
from daywise.cli.options.source import SourceOptions
from daywise.cli.printing.programmes import print_programme, print_programme_json


def inspect(
    source: SourceOptions,
    in_full: Annotated[bool, typer.Option("--all", help="List every showing, and shorten no list.")] = False,
    as_json: AsJson = False,
) -> None:
    """Show what a programme holds, what was guessed, and what could not be used."""
    programme = source.read()
    if as_json:
        print_programme_json(programme)
    else:
        print_programme(programme, in_full=in_full)
