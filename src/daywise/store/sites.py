"""Many events on one server. The site's database holds only their list and the host's access.

Each event has a store of its own, a SQLite file or a PostgreSQL schema, so no query can reach another event's rows.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

from sqlalchemy.schema import CreateSchema, DropSchema

from daywise.store.database import Database
from daywise.store.documents import Document

OWNER_ONLY = 0o700


@dataclass(frozen=True, slots=True)
class Listing:
    """What the site knows of an event without opening it.

    Attributes:
        slug: Its part of the address.
        key: Names its store. It is random, so an event that takes over an address inherits nothing.
        days: The first and the last, once it has a programme.
        published: Whether anyone but its organisers can open it.
        listed: Whether it wants to be on the front page.
        archived: Whether it can only be read.
        used: About when it last had a request, in seconds since the epoch.
    """

    slug: str
    key: str
    title: str
    days: tuple[date, date] | None = None
    published: bool = False
    listed: bool = True
    archived: bool = False
    used: float = 0

    @property
    def live(self) -> bool:
        """Whether attendees can use it."""
        return self.published and not self.archived

    @property
    def public(self) -> bool:
        return self.live and self.listed


@dataclass(frozen=True, slots=True)
class Directory:
    """The `events` by their slugs. `discarded` holds the keys of stores that are yet to be dropped, and since when."""

    events: Mapping[str, Listing] = field(default_factory=dict)
    discarded: Mapping[str, float] = field(default_factory=dict)

    @property
    def keys(self) -> set[str]:
        """Of all the stores that there are."""
        return {*self.discarded, *(listing.key for listing in self.events.values())}


DIRECTORY = Document("events", Directory)


class EventStores:
    """Where the stores of a site's events are: in a folder beside its SQLite file, or in its PostgreSQL database."""

    def __init__(self, site: Database) -> None:
        self._site = site

    def url(self, key: str) -> str:
        if self._site.sqlite:
            return str(self._file(key))
        address = self._site.engine.url
        # Of two settings of the search path, the later holds.
        options = " ".join([*address.normalized_query.get("options", ()), f"-csearch_path={_schema(key)}"])
        return address.update_query_dict({"options": options}).render_as_string(hide_password=False)

    def make_room(self, key: str) -> None:
        """After this, a store can be created at the key's `url`."""
        if self._site.sqlite:
            self._file(key).parent.mkdir(OWNER_ONLY, exist_ok=True)
        else:
            with self._site.write() as connection:
                connection.execute(CreateSchema(_schema(key)))

    def drop(self, key: str) -> None:
        """Removes the store, if it is there, with all that it holds."""
        if self._site.sqlite:
            for ending in ("", "-wal", "-shm"):
                Path(f"{self._file(key)}{ending}").unlink(missing_ok=True)
        else:
            with self._site.write() as connection:
                connection.execute(DropSchema(_schema(key), cascade=True, if_exists=True))

    def _file(self, key: str) -> Path:
        return Path(f"{self._site.engine.url.database}-events", f"{key}.db")


def _schema(key: str) -> str:
    return f"event_{key}"
