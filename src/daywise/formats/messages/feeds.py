"""What is wrong with a feed: a document of JSON or YAML, its pages, or the link that should lead to it."""

from dataclasses import dataclass

from daywise.formats.messages.questions import Question
from daywise.programme.messages import Message


@dataclass(frozen=True)
class DamagedYaml(Message, kind="damaged-yaml"):
    template = "damaged YAML ({detail})"
    detail: str


@dataclass(frozen=True)
class TooManyValues(Message, kind="too-many-values"):
    template = "its aliases or references stand for more than the limit of {limit:,} values"
    limit: int


@dataclass(frozen=True)
class SessionsElsewhere(Message, kind="sessions-elsewhere"):
    template = "it has times, but only ids such as {example!r} in place of sessions; put the sessions in the same file"
    example: str


@dataclass(frozen=True)
class RoomsOnlyById(Question, kind="rooms-only-by-id"):
    option = "columns"
    template = "it gives its rooms only as ids, such as {example!r}, so they go by those"
    example: str


class DaysByOrder(Question, kind="days-by-order"):
    option = "undated"
    template = "its lists of sessions have no dates and overlap in time, so they are read as one day after another"


class LonePage(Message, kind="lone-page"):
    template = "it is only one page of a longer answer; give the URL of the first page, or an export of the whole"


class NextPageElsewhere(Message, kind="next-page-elsewhere"):
    template = "its next page is on another site, which is not followed"


class PagesDiffer(Message, kind="pages-differ"):
    template = "its pages do not continue one another"


@dataclass(frozen=True)
class TooManyPages(Message, kind="too-many-pages"):
    template = "it has more than the limit of {limit} pages"
    limit: int


class SheetNotShared(Message, kind="sheet-not-shared"):
    template = "the sheet cannot be opened without signing in; share it with anyone who has the link"


class ListedTwice(Message, kind="listed-twice"):
    template = "it is listed twice"


class Superseded(Message, kind="superseded"):
    template = "the file has a newer version of it (SEQUENCE)"
