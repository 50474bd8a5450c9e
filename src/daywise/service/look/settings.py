"""What the organiser has chosen, and the pictures that go with it."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from hashlib import sha256
from typing import Literal
from urllib.parse import urlsplit

from daywise.programme import DaywiseError
from daywise.service.look import pictures
from daywise.service.look.colours import parse_colour
from daywise.service.look.messages import NotAnAddress, TooManySites, WelcomeTooLong
from daywise.store import Store
from daywise.store.documents import Document, write_bytes

MAX_WELCOME = 600
MAX_ADDRESS = 500
MAX_SITES = 20
DIGEST_LENGTH = 12
_HOST = re.compile(r"localhost|[a-z0-9-]+(\.[a-z0-9-]+)+")
"""Nothing that has a meaning in a content security policy."""

PictureName = Literal["logo.webp", "icon.png", "floor-plan.webp"]
Point = tuple[float, float]
"""Shares of a picture's width and height, from its top left."""


@dataclass(frozen=True, slots=True)
class StoredPicture:
    """`path` is relative to the app's root, and changes with the content."""

    path: str
    width: int
    height: int

    @classmethod
    def of(cls, name: PictureName, picture: pictures.Picture) -> "StoredPicture":
        digest = sha256(picture.content).hexdigest()[:DIGEST_LENGTH]
        return cls(f"look/{digest}/{name}", picture.width, picture.height)


@dataclass(frozen=True, slots=True)
class Scale:
    """A line on the floor plan, and its real length. That is 0 until the organiser has given it."""

    start: Point = (0.1, 0.9)
    end: Point = (0.9, 0.9)
    metres: float = 0


@dataclass(frozen=True, slots=True)
class Look:
    """Empty where the organiser has chosen nothing. `embedders` are the origins that may embed the timetable."""

    colour: str = ""
    welcome: str = ""
    site: str = ""
    privacy: str = ""
    embedders: tuple[str, ...] = ()
    logo: StoredPicture | None = None
    icon: StoredPicture | None = None
    floor_plan: StoredPicture | None = None
    scale: Scale = Scale()


LOOK = Document("look", Look)


def look_of(store: Store) -> Look:
    return LOOK.get(store.documents)


def picture_of(store: Store, name: PictureName) -> bytes | None:
    return store.documents.get(f"{LOOK.name}/{name}")


def save_words(store: Store, *, colour: str, welcome: str, site: str, privacy: str) -> None:
    """Takes them as typed. If any is refused, none is saved."""
    if len(welcome) > MAX_WELCOME:
        raise DaywiseError(WelcomeTooLong(MAX_WELCOME))
    colour = colour and parse_colour(colour)
    site = site and _address(site)
    privacy = privacy and _address(privacy)
    change(store, lambda look: replace(look, colour=colour, welcome=welcome, site=site, privacy=privacy))


def save_embedders(store: Store, typed: str) -> None:
    """Takes a list of sites, or of any of their pages."""
    origins = tuple(dict.fromkeys(map(_origin, re.findall(r"[^\s,;]+", typed))))
    if len(origins) > MAX_SITES:
        raise DaywiseError(TooManySites(MAX_SITES))
    change(store, lambda look: replace(look, embedders=origins))


def save_logo(store: Store, upload: bytes) -> None:
    logo, icon = pictures.logo_and_icon(upload)
    stored_logo = StoredPicture.of("logo.webp", logo)
    stored_icon = StoredPicture.of("icon.png", icon)
    contents: dict[PictureName, bytes | None] = {"logo.webp": logo.content, "icon.png": icon.content}
    change(store, lambda look: replace(look, logo=stored_logo, icon=stored_icon), contents)


def remove_logo(store: Store) -> None:
    change(store, lambda look: replace(look, logo=None, icon=None), {"logo.webp": None, "icon.png": None})


def change(
    store: Store, edit: Callable[[Look], Look], contents: Mapping[PictureName, bytes | None] | None = None
) -> None:
    """Stores the edited look and these pictures in one step. None removes a picture."""
    with store.database.exclusive() as connection:
        LOOK.write(connection, edit(LOOK.read(connection)))
        for name, content in (contents or {}).items():
            write_bytes(connection, f"{LOOK.name}/{name}", content)


def _address(typed: str) -> str:
    _origin(typed)  # for its check
    return _with_scheme(typed)


def _with_scheme(typed: str) -> str:
    return typed if "://" in typed else f"https://{typed}"


def _origin(typed: str) -> str:
    """Raises DaywiseError unless it is the address of a web page."""
    refusal = DaywiseError(NotAnAddress(typed[:60]))
    try:
        parts = urlsplit(_with_scheme(typed))
        host = (parts.hostname or "").encode("idna").decode()
        port = f":{parts.port}" if parts.port else ""
    except ValueError:
        raise refusal from None
    is_web = parts.scheme in ("http", "https") and _HOST.fullmatch(host)
    if not is_web or parts.username or len(typed) > MAX_ADDRESS:
        raise refusal
    return f"{parts.scheme}://{host}{port}"
