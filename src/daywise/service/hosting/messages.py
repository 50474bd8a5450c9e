"""Why a site refuses what its host asks."""

from dataclasses import dataclass

from daywise.programme.messages import Message


@dataclass(frozen=True)
class NoSuchEvent(Message, kind="hosting.no-such-event"):
    template = "there is no event at this address"


@dataclass(frozen=True)
class UnusableName(Message, kind="hosting.unusable-name"):
    template = "an event needs a name of at most {limit} characters, on one line"
    limit: int


@dataclass(frozen=True)
class UnusableSlug(Message, kind="hosting.unusable-slug"):
    template = "an address has up to {limit} letters from a to z, digits and hyphens, such as summer-fair-2027"
    limit: int


@dataclass(frozen=True)
class SlugTaken(Message, kind="hosting.slug-taken"):
    template = "the address “{slug}” is taken"
    slug: str


@dataclass(frozen=True)
class NothingToPublish(Message, kind="hosting.nothing-to-publish"):
    template = "the event has no programme yet"
