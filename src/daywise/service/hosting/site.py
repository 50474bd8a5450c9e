"""A site's events: adding, publishing, archiving, restoring and deleting them."""

import re
import secrets
import time
import unicodedata
from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, timedelta
from itertools import count
from pathlib import Path
from typing import Any

from daywise.programme import Activity, Clock, DaywiseError, Programme, Showing
from daywise.service.errors import NotFoundError
from daywise.service.hosting import messages
from daywise.service.organising.polling import guard_feed, stop_polling
from daywise.store import Store, restore
from daywise.store.sites import DIRECTORY, Directory, EventStores, Listing

MAX_TITLE = 200
MAX_SLUG = 60
RESERVED = ("api", "healthz", "host", "organiser", "static")
"""The site's own paths, and those that a browser may remember from one event that was served here."""
KEY_BYTES = 8
LETTING_GO_SECONDS = 3
"""By then every process has seen that an event is deleted, so none opens its store again."""
_STAND_IN = "no-programme-yet"


class Site:
    """`store` holds no event of its own. Its organiser is the host."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self._stores = EventStores(store.database)

    def listings(self) -> Mapping[str, Listing]:
        """By their slugs, in the order in which they were added."""
        return DIRECTORY.get(self.store.documents).events

    def listing(self, slug: str) -> Listing:
        if (listing := self.listings().get(slug)) is None:
            raise NotFoundError(messages.NoSuchEvent())
        return listing

    def url(self, listing: Listing) -> str:
        """Of the event's database."""
        return self._stores.url(listing.key)

    def open(self, listing: Listing) -> Store:
        """The event's store, for the caller to close."""
        return Store(self.url(listing), create=False, name=listing.slug, one_of_many=True)

    def add(self, title: str, slug: str = "") -> Listing:
        """A new event, unpublished and with a stand-in for its programme. By default its title gives its slug."""
        title = title.strip()
        if not (0 < len(title) <= MAX_TITLE and title.isprintable()):
            raise DaywiseError(messages.UnusableName(MAX_TITLE))

        def fill(url: str) -> None:
            with closing(Store(url)) as store:
                store.programmes.adopt(_stand_in(title))

        return self._create(slug, fill)

    def add_backup(self, file: Path, slug: str = "", *, name: str = "") -> Listing:
        """A new event from a backup, unpublished. `name` is what messages call the file."""
        return self._create(slug, lambda url: restore(file, url, name=name))

    def restore(self, listing: Listing, file: Path, *, name: str = "") -> int:
        """Takes an event back to a backup of itself. Returns the number of attendees."""
        attendees = restore(file, self.url(listing), replace=True, name=name, only_same_event=True)
        with closing(self.open(listing)) as store:
            guard_feed(store)
            self.describe(listing, store.programmes.current().programme)
        return attendees

    def change(self, listing: Listing, **fields: Any) -> None:
        """Sets fields of the event's listing, unless it has been deleted."""

        def changed(directory: Directory) -> Directory:
            events = {
                slug: replace(one, **fields) if one.key == listing.key else one
                for slug, one in directory.events.items()
            }
            return replace(directory, events=events)

        DIRECTORY.change(self.store.documents, changed)

    def describe(self, listing: Listing, programme: Programme) -> None:
        """Brings the title and the days of the listing up to date."""
        days = _days(programme)
        if (listing.title, listing.days) != (programme.title, days):
            self.change(listing, title=programme.title, days=days)

    def archive(self, listing: Listing) -> None:
        """Its feed is no longer followed, since that address may come to hold next year's programme."""
        with closing(self.open(listing)) as store:
            stop_polling(store)
        self.change(listing, archived=True)

    def delete(self, listing: Listing) -> None:
        """Takes the event off the site at once. `sweep` then removes its data."""

        def without(directory: Directory) -> Directory:
            events = {slug: one for slug, one in directory.events.items() if one.key != listing.key}
            return Directory(events, {**directory.discarded, listing.key: time.time()})

        DIRECTORY.change(self.store.documents, without)

    def sweep(self) -> None:
        """Drops the stores of deleted events."""
        discarded = DIRECTORY.get(self.store.documents).discarded
        due = {key for key, since in discarded.items() if time.time() >= since + LETTING_GO_SECONDS}
        for key in due:
            self._stores.drop(key)

        def swept(directory: Directory) -> Directory:
            left = {key: since for key, since in directory.discarded.items() if key not in due}
            return replace(directory, discarded=left)

        if due:
            DIRECTORY.change(self.store.documents, swept)

    def _create(self, slug: str, fill: Callable[[str], object]) -> Listing:
        """The event is entered last, so nobody sees it half made."""
        slug = slug.strip().strip("/").lower()
        if slug and not (len(slug) <= MAX_SLUG and re.fullmatch(r"[a-z0-9][a-z0-9-]*", slug)):
            raise DaywiseError(messages.UnusableSlug(MAX_SLUG))
        key = secrets.token_hex(KEY_BYTES)
        self._stores.make_room(key)
        try:
            fill(self._stores.url(key))
            with closing(Store(self._stores.url(key), create=False)) as store:
                guard_feed(store)
                programme = store.programmes.current().programme
            return self._enter(Listing(slug, key, programme.title, _days(programme)))
        except BaseException:
            self._stores.drop(key)
            raise

    def _enter(self, listing: Listing) -> Listing:
        def entered(directory: Directory) -> Directory:
            taken = {*RESERVED, *directory.events}
            if listing.slug in taken:
                raise DaywiseError(messages.SlugTaken(listing.slug))
            slug = listing.slug or _free_slug(listing.title, taken)
            return replace(directory, events={**directory.events, slug: replace(listing, slug=slug)})

        return list(DIRECTORY.change(self.store.documents, entered).events.values())[-1]


@dataclass(frozen=True, slots=True)
class HostedEvent:
    """All that an event's own pages may know of the site, and do to it."""

    _site: Site
    _mounted: Listing

    @property
    def listing(self) -> Listing:
        """As it is now."""
        listing = self._site.listing(self._mounted.slug)
        if listing.key != self._mounted.key:
            raise NotFoundError(messages.NoSuchEvent())
        return listing

    def publish(self, *, listed: bool = True) -> None:
        """Opens the event to anyone with its address. If `listed`, the front page shows it."""
        listing = self.listing
        with closing(self._site.open(listing)) as store:
            programme = store.programmes.current().programme
        if is_stand_in(programme):
            raise DaywiseError(messages.NothingToPublish())
        self._site.describe(listing, programme)
        self._site.change(listing, published=True, listed=listed)

    def unpublish(self) -> None:
        self._site.change(self.listing, published=False)


def is_stand_in(programme: Programme) -> bool:
    """Whether this is what a new event holds until its organiser gives it a programme."""
    return programme.ids == (_STAND_IN,)


def _stand_in(title: str) -> Programme:
    """With it, the organiser's sign-in and pages need no second form for an event without a programme."""
    noon = datetime.now(UTC).replace(hour=12, minute=0, second=0, microsecond=0)
    hour = timedelta(hours=1)
    activity = Activity(_STAND_IN, "No programme yet", (Showing("", noon, noon + hour, hour),), filler=True)
    return Programme(title, Clock("UTC"), (activity,))


def _days(programme: Programme) -> tuple[date, date] | None:
    return None if is_stand_in(programme) else (programme.days[0], programme.days[-1])


def _free_slug(title: str, taken: set[str]) -> str:
    letters = "".join(c for c in unicodedata.normalize("NFKD", title.casefold()) if not unicodedata.combining(c))
    stem = "-".join(re.findall(r"[a-z0-9]+", letters))[:MAX_SLUG].rstrip("-") or "event"
    numbered = (f"{stem}-{number}" for number in count(2))
    return next(slug for slug in numbered if slug not in taken) if stem in taken else stem
