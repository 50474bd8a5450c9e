"""Fetches a file by its URL, and keeps a copy for when the venue's network is down."""

import logging
import os
import re
import time
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from tempfile import NamedTemporaryFile

import httpx
import orjson
from platformdirs import user_cache_path

from daywise.formats.limits import check_size
from daywise.programme import DaywiseError

PATIENCE, DEADLINE = 10.0, 120.0  # seconds of silence, and in all
_VALIDATORS = {"etag": "If-None-Match", "last-modified": "If-Modified-Since"}
log = logging.getLogger(__name__)


class _UnreachableError(Exception):
    """A failure that says nothing of the file, so that the last copy is still the best there is."""


def download(url: str) -> bytes:
    url = re.sub(r"(?i)^webcal:", "https:", url)
    folder = Path(os.environ.get("DAYWISE_CACHE") or user_cache_path("daywise")) / "downloads"
    file = folder / sha256(url.encode(errors="replace")).hexdigest()
    conditions, copy = {}, None
    with suppress(OSError, ValueError):
        head, content = file.read_bytes().split(b"\n", 1)
        conditions, copy = orjson.loads(head), content
    try:
        fetched = _fetch(url, conditions)
    except (httpx.RequestError, httpx.InvalidURL, UnicodeError, _UnreachableError) as error:
        cause = str(error) or type(error).__name__
        if copy is None:
            raise DaywiseError(f"cannot be fetched ({cause}), and there is no earlier copy") from None
        log.warning(f"{url}: cannot be fetched ({cause}); using the copy of {time.ctime(file.stat().st_mtime)}")
        return copy
    if fetched is None:
        return copy or b""
    conditions, content = fetched
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)  # a calendar of stars is personal
        with NamedTemporaryFile(dir=folder, delete=False) as fresh:
            fresh.writelines([orjson.dumps(conditions), b"\n", content])
        Path(fresh.name).replace(file)
    except OSError as error:
        log.warning(f"{url}: no copy can be kept for offline use ({error}); set DAYWISE_CACHE to another folder")
    return content


def _fetch(url: str, conditions: dict[str, str]) -> tuple[dict[str, str], bytes] | None:
    """The conditions for next time and the content; None if it has not changed."""
    deadline, content = time.monotonic() + DEADLINE, bytearray()
    headers = conditions | {"User-Agent": "daywise", "Accept-Encoding": "gzip"}
    with httpx.stream("GET", url, headers=headers, timeout=PATIENCE, follow_redirects=True) as response:
        if response.status_code == httpx.codes.NOT_MODIFIED:
            return None
        if not response.is_success:
            passing = response.is_server_error or response.status_code == httpx.codes.TOO_MANY_REQUESTS
            raise (_UnreachableError if passing else DaywiseError)(
                f"the server answered {response.status_code} {response.reason_phrase}"
            )
        if (stated := response.headers.get("content-length", "")).isdecimal():
            check_size(int(stated[:20]))
        for part in response.iter_bytes():
            content += part
            check_size(len(content))
            if time.monotonic() > deadline:
                raise _UnreachableError(f"it took more than {DEADLINE:g} s")
    if re.match(rb"(?i)\s*<(!doctype html|html)", content):  # often the sign-in page of the venue's Wi-Fi
        raise _UnreachableError("the answer is a web page, not an exported file")
    stated_now = {ask: response.headers.get(name, "") for name, ask in _VALIDATORS.items()}
    return {ask: value for ask, value in stated_now.items() if value and value.isascii()}, bytes(content)
