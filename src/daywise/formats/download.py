"""Fetches a file by its URL, and keeps a copy for when the venue's network is down."""

import logging
import re
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from hashlib import sha256
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import NamedTuple

import httpx
import orjson
from socksio import SOCKSError

from daywise.formats.files import is_page
from daywise.formats.guard import PublicTransport, is_guarded
from daywise.formats.limits import check_size
from daywise.formats.messages import faults
from daywise.formats.messages.places import as_message
from daywise.machine import cache_folder
from daywise.programme import DaywiseError
from daywise.programme.messages import Message

MAX_SILENCE_SECONDS = 10.0
MAX_TOTAL_SECONDS = 120.0  # so that a server that trickles cannot hold a command for ever
_CONDITIONS = {"etag": "If-None-Match", "last-modified": "If-Modified-Since"}
log = logging.getLogger(__name__)


class _Copy(NamedTuple):
    """Content, with the request headers that ask whether it has changed."""

    conditions: dict[str, str]
    content: bytes


@dataclass(frozen=True)
class Download:
    """A URL's content. If there is a `failure`, it is the last good copy, which was `saved` earlier.

    Attributes:
        unsaved: The fresh copies that it was made from, by the path where each is to be kept.
    """

    content: bytes
    failure: faults.DownloadFailed | None = None
    saved: datetime | None = None
    unsaved: Mapping[Path, _Copy] = field(default_factory=dict, compare=False)

    @property
    def warning(self) -> Message | None:
        """What to tell someone who goes on with an earlier copy."""
        return faults.EarlierCopyUsed(self.failure, self.saved) if self.failure and self.saved else None

    def keep(self) -> None:
        """Makes this the last good copy. That is for whoever has read it without an error."""
        for path, copy in self.unsaved.items():
            _save(path, copy)


class _UnreachableError(DaywiseError):
    """A failure that says nothing of the file, so that the last copy is still the best there is."""


def download(url: str) -> Download:
    """The content at a URL. No message holds the URL, which may have a key in it."""
    url = re.sub(r"(?i)^webcal:", "https:", url)
    # A guarded download must not fall back on what an unguarded one has kept.
    folder = cache_folder("public-downloads" if is_guarded() else "downloads")
    path = folder / sha256(url.encode(errors="replace")).hexdigest()
    earlier = _load(path)
    try:
        fresh = _fetch(url, earlier.conditions if earlier else {})
        if fresh and earlier and is_page(fresh.content) and not is_page(earlier.content):
            raise _UnreachableError(faults.GotWebPage())  # often the sign-in page of the venue's Wi-Fi
    except httpx.InvalidURL:  # Its words may quote a password.
        raise DaywiseError(faults.DownloadFailed(faults.MalformedAddress())) from None
    except (httpx.RequestError, SOCKSError, UnicodeError, _UnreachableError) as error:
        failure = faults.DownloadFailed(as_message(error if str(error) else type(error).__name__))
        if earlier is None:
            raise DaywiseError(faults.NoEarlierCopy(failure)) from None
        return Download(earlier.content, failure, datetime.fromtimestamp(path.stat().st_mtime).astimezone())
    if fresh is None:
        return Download(earlier.content if earlier else b"")
    return Download(fresh.content, unsaved={path: fresh})


def _load(path: Path) -> _Copy | None:
    try:
        conditions, content = path.read_bytes().split(b"\n", 1)
        return _Copy(orjson.loads(conditions), content)
    except (OSError, ValueError):
        return None


def _save(path: Path, copy: _Copy) -> None:
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)  # a calendar of stars is personal
        with NamedTemporaryFile(dir=path.parent, delete=False) as file:
            file.writelines([orjson.dumps(copy.conditions), b"\n", copy.content])
        Path(file.name).replace(path)
    except OSError as error:
        log.warning(faults.CopyNotKept(str(error)))


def _fetch(url: str, conditions: dict[str, str]) -> _Copy | None:
    """None if the content has not changed."""
    deadline = time.monotonic() + MAX_TOTAL_SECONDS
    headers = conditions | {"User-Agent": "daywise", "Accept-Encoding": "gzip"}
    with _client() as client, client.stream("GET", url, headers=headers) as response:
        if response.status_code == httpx.codes.NOT_MODIFIED:
            return None
        _check_status(response)
        content = _read_body(response, deadline)
    stated = {condition: response.headers.get(name, "") for name, condition in _CONDITIONS.items()}
    return _Copy({condition: value for condition, value in stated.items() if value and value.isascii()}, content)


def _client() -> httpx.Client:
    try:
        transport = PublicTransport() if is_guarded() else None
        return httpx.Client(timeout=MAX_SILENCE_SECONDS, follow_redirects=True, transport=transport)
    except (ValueError, httpx.InvalidURL):
        raise _UnreachableError(faults.UnusableProxy()) from None


def _check_status(response: httpx.Response) -> None:
    if response.is_success:
        return
    answer = faults.ServerAnswered(response.status_code, response.reason_phrase)
    if response.is_server_error or response.status_code == httpx.codes.TOO_MANY_REQUESTS:
        raise _UnreachableError(answer)
    raise DaywiseError(answer)


def _read_body(response: httpx.Response, deadline: float) -> bytes:
    stated_size = response.headers.get("content-length", "")
    if stated_size.isdecimal():
        check_size(int(stated_size[:20]))  # int() refuses thousands of digits
    content = bytearray()
    for part in response.iter_bytes():
        content += part
        check_size(len(content))
        if time.monotonic() > deadline:
            raise _UnreachableError(faults.DownloadTooSlow(MAX_TOTAL_SECONDS))
    return bytes(content)
