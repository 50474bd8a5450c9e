"""Opens a path, a URL or an upload, and tells its syntax from its content."""

import io
import logging
import re
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from os import PathLike, fspath
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, Literal

from daywise.formats.limits import MAX_BYTES, check_size
from daywise.formats.messages.faults import EmptyFile, NotUnicode
from daywise.formats.messages.places import InFile
from daywise.programme import DaywiseError
from daywise.programme.messages import Text

if TYPE_CHECKING:
    from daywise.formats.download import Download

Fetch = Callable[[str], "Download"]
TIMEZONE_FILE = "timezone.txt"  # in a folder of tables, it names their zone
HEAD_BYTES = 1 << 18  # within which a file must show what it is
Syntax = Literal["workbook", "xml", "calendar", "json", "yaml", "page", "text"]
_OPENINGS: dict[Syntax, bytes] = {
    "workbook": rb"PK\x03\x04|\xd0\xcf\x11\xe0",  # a zip archive (XLSX, ODS) or a compound file (XLS)
    "page": rb"(?is)(?:<\?xml[^>]*+>\s*+|<!--.*?-->\s*+)*+<(?:!doctype html|html|head|body|meta|table|div|script"
    rb"|h[1-6]|p|section|main|article|style|link)\b",
    "xml": rb"<[?!A-Za-z]",
    "calendar": rb"(?i)BEGIN:VCALENDAR",
    # After any comments: a list of lists, texts or objects; an object; or a script that assigns or passes one.
    "json": (
        rb"(?s)(?://[^\n]*+\s*+|/\*.*?\*/\s*+|import [^\n]*+\s*+|['\"]use strict['\"];?\s*+)*+"
        rb"(?:\[\s*[]\[\"{/]|\{\s*(?:[\"'}/]|\w+\s*:)|[\w.$]+\(\s*[\[{]|export\s+(?:default|interface|type)\s"
        rb"|(?:export\s+)?(?:var|let|const)\s+\w+\s*[=:]|[\w.]+\s*=\s*[\[{])"
    ),
    # After any comments and plain settings: an item with a key, or a key with more under it. Or a key, and such
    # an item further down.
    "yaml": (
        rb"(?:(?:#|---|%YAML|[\w-]++:[ \t]++[^\s#&|>])[^\n]*+\s*+)*+"
        rb"(?:-\s++(?:&\w++\s++)?[\"'{]?[\w -]++[\"']?:\s"
        rb"|[^\n,;\t:]*+(?::\d\d[\"']?)?:[ \t]*+(?:[#&|>][^\n]*+)?\s*?\n(?: |-\s|#))"
        rb"|[\w-]++:[ \t](?s:.*?):[ \t]*+\r?\n *+- [\w-]++:\s"
    ),
}
_CONTEXT_BYTES = 20  # shown on each side of a byte that is not UTF-8
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Upload:
    """A file that is already in memory. Messages call it `name`."""

    content: bytes
    name: str


Location = str | PathLike[str] | Upload


class FileError(DaywiseError):
    """An error whose message already names the file."""


def name_of(location: Location) -> str:
    """What messages call the file. A URL goes without its user and password."""
    if isinstance(location, Upload):
        return location.name
    return re.sub(r"^(\w+://)[^/:@]*(?::(?!\d+/).*)?@", r"\1", fspath(location))


def is_url(location: Location) -> bool:
    return isinstance(location, str) and re.match(r"(https?|webcal)://", location, re.IGNORECASE) is not None


@contextmanager
def blaming(name: str) -> Iterator[None]:
    """Puts the file's name before the message of whatever is wrong with it."""
    try:
        yield
    except FileError:
        raise
    except DaywiseError as error:
        raise FileError(InFile(name, error.message)) from None
    except UnicodeDecodeError as error:
        near = error.object[max(0, error.start - _CONTEXT_BYTES) : error.end + _CONTEXT_BYTES]
        raise FileError(InFile(name, NotUnicode(near.decode("ascii", "replace")))) from None
    except OSError as error:
        raise FileError(InFile(name, Text(error.strerror or str(error)))) from None


@contextmanager
def opened(location: Location, max_bytes: int = MAX_BYTES, fetch: Fetch | None = None) -> Iterator[BinaryIO]:
    """The bytes, seekable. Errors raised while it is open name the file. `fetch` stands in for `download`."""
    with blaming(name_of(location)), _open(location, fetch) as stream:
        if not stream.seekable():  # a pipe, which has to be held in memory
            max_bytes = min(max_bytes, MAX_BYTES)
            stream = io.BytesIO(stream.read(max_bytes + 1))
        size = stream.seek(0, io.SEEK_END)
        check_size(size, max_bytes)
        if not size:
            raise DaywiseError(EmptyFile())
        stream.seek(0)
        yield stream


@contextmanager
def _open(location: Location, fetch: Fetch | None) -> Iterator[BinaryIO]:
    """A download becomes the last good copy only once it has been read without an error."""
    if isinstance(location, Upload):
        yield io.BytesIO(location.content)
    elif is_url(location):
        from daywise.formats.download import download

        downloaded = (fetch or download)(fspath(location))
        if downloaded.warning:
            log.warning(InFile(name_of(location), downloaded.warning))
        yield io.BytesIO(downloaded.content)
        downloaded.keep()
    else:
        with Path(location).open("rb") as stream:
            yield stream


def is_page(content: bytes) -> bool:
    return syntax_of(io.BytesIO(content)) == "page"


def syntax_of(stream: BinaryIO) -> Syntax:
    """Judges by the first bytes, and leaves the stream at its start."""
    head = stream.read(HEAD_BYTES).removeprefix(BOM_UTF8).lstrip()
    stream.seek(0)
    for syntax, opening in _OPENINGS.items():
        if re.match(opening, head):
            return syntax
    return "text"
