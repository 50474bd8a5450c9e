"""Writes to the terminal. Results go to standard output; progress and warnings to standard error."""

import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from operator import length_hint
from time import monotonic
from typing import TypeVar

import orjson
from rich.console import Console
from rich.table import Table
from rich.text import Text

EXIT_BAD_INPUT = 2
EXIT_INTERRUPTED = 130  # The shell's code for Ctrl-C.
REDRAW_SECONDS = 0.1

Item = TypeVar("Item")
# Control characters and the marks that reorder text; line feeds stay.
_UNSAFE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def plain(text: object, style: str = "") -> Text:
    """Anyone's text, unable to act as markup or as a control sequence."""
    return Text(_UNSAFE.sub(" ", str(text)), style)


def console() -> Console:
    """Standard output as it is now, with none of Rich's readings of text."""
    return Console(markup=False, highlight=False, emoji=False)


def print_line(text: object = "", style: str = "") -> None:
    console().print(plain(text, style))


def warn(message: object) -> None:
    """A line on standard error: a warning, an error, or word of what was done."""
    print(plain(message).plain, file=sys.stderr)


def print_json(line: object) -> None:
    """One line of UTF-8, in which whatever could steer a terminal is escaped."""
    text = orjson.dumps(line, option=orjson.OPT_SERIALIZE_NUMPY).decode()
    if not text.isascii() or "\x7f" in text:  # orjson has escaped the rest of ASCII's control characters.
        text = _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)
    sys.stdout.buffer.write(text.encode() + b"\n")


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = Table(title=plain(title, "bold") if title else None, title_justify="left", box=None, pad_edge=False)
    for name in header:
        table.add_column(plain(name), header_style="dim", overflow="fold")
    for row in rows:
        table.add_row(*map(plain, row))
    console().print(table)


def progress(items: Iterable[Item], label: str, total: int | None = None) -> Iterator[Item]:
    """The items, with a progress bar where standard error is a terminal."""
    if not sys.stderr.isatty():
        yield from items
        return
    from rich.progress import Progress

    # Drawn from this thread, since beside another the work could not be forked.
    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False, auto_refresh=False) as bar:
        task = bar.add_task(label, total=total or length_hint(items) or None)
        drawn = monotonic()
        for item in items:
            yield item
            bar.advance(task)
            if monotonic() > drawn + REDRAW_SECONDS:
                bar.refresh()
                drawn = monotonic()
