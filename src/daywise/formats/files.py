"""Opens files and addresses, within the limits that every reader shares."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from os import PathLike, fspath
from pathlib import Path
from typing import BinaryIO

from daywise.formats.limits import MAX_BYTES, check_size
from daywise.programme import DaywiseError

HEAD_BYTES = 1 << 18  # bytes in which a file must show what it is


@dataclass(frozen=True)
class Upload:
    """A file that is already in memory. Messages call it `name`."""

    content: bytes
    name: str


Location = str | PathLike[str] | Upload


class FileError(DaywiseError):
    """An error whose message already names the file."""


def name_of(location: Location) -> str:
    return location.name if isinstance(location, Upload) else fspath(location)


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
        raise FileError(f"{name}: {error}") from None
    except UnicodeDecodeError as error:
        near = error.object[max(0, error.start - 20) : error.end + 20].decode("ascii", "replace")
        raise FileError(f"{name}: the encoding is not UTF-8, near {near!r}; save it as UTF-8 (CSV UTF-8)") from None
    except OSError as error:
        raise FileError(f"{name}: {error.strerror or error}") from None


@contextmanager
def opened(location: Location, most: int = MAX_BYTES) -> Iterator[BinaryIO]:
    """The bytes, seekable. Errors raised while it is open name the file."""
    with blaming(name_of(location)), _open(location) as raw:
        stream, most = (raw, most) if raw.seekable() else (io.BytesIO(raw.read(MAX_BYTES + 1)), MAX_BYTES)
        size = stream.seek(0, io.SEEK_END)
        check_size(size, most)
        if not size:
            raise DaywiseError("the file is empty")
        stream.seek(0)
        yield stream


def _open(location: Location) -> BinaryIO:
    if isinstance(location, Upload):
        return io.BytesIO(location.content)
    if is_url(location):
        from daywise.formats.download import download

        return io.BytesIO(download(fspath(location)))
    return Path(location).open("rb")


def syntax_of(stream: BinaryIO) -> str:
    """The syntax, by content: workbook, xml, calendar, json or text."""
    head = stream.read(HEAD_BYTES)
    stream.seek(0)
    head = head.removeprefix(b"\xef\xbb\xbf").lstrip()
    kinds = {
        "workbook": rb"PK\x03\x04|\xd0\xcf\x11\xe0",
        "xml": rb"<[?!A-Za-z]",
        "calendar": rb"(?i)BEGIN:VCALENDAR",
        "json": rb'\[\s*[]["{]|\{\s*["}]|(?://[^\n]*+\s*+)*+(?:var|let|const)\s+\w+\s*=\s*[\[{]',
    }
    return next((kind for kind, start in kinds.items() if re.match(start, head)), "text")
