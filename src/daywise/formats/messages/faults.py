"""What is wrong with a whole file, a download or a table. A `detail` is in the words of a library or the system."""

from dataclasses import dataclass, replace
from datetime import datetime

from daywise.programme.messages import Message


class EmptyFile(Message, kind="empty-file"):
    template = "the file is empty"


@dataclass(frozen=True)
class NotUnicode(Message, kind="not-unicode"):
    template = "the encoding is not UTF-8, near {near!r}; save it as UTF-8 (CSV UTF-8)"
    near: str


@dataclass(frozen=True)
class FileTooLarge(Message, kind="file-too-large"):
    template = "it is larger than the limit of {megabytes:,} MB"
    megabytes: int


@dataclass(frozen=True)
class WorkbookTooLarge(Message, kind="workbook-too-large"):
    template = "the unpacked workbook is larger than the limit of {megabytes:,} MB"
    megabytes: int


@dataclass(frozen=True)
class SheetTooLarge(Message, kind="sheet-too-large"):
    template = "a sheet spans more than the limit of {limit:,} cells"
    limit: int


@dataclass(frozen=True)
class TooManyShowings(Message, kind="too-many-showings"):
    template = "it has more than the limit of {limit:,} showings"
    limit: int


@dataclass(frozen=True)
class NestedTooDeeply(Message, kind="nested-too-deeply"):
    template = "it is nested beyond the limit of {limit} levels"
    limit: int


class NoEntries(Message, kind="no-entries"):
    template = "it has no usable entry"


# Downloads


@dataclass(frozen=True)
class ServerAnswered(Message, kind="server-answered"):
    template = "the server answered {status} {phrase}"
    status: int
    phrase: str


@dataclass(frozen=True)
class DownloadTooSlow(Message, kind="download-too-slow"):
    template = "it took more than {seconds:g} s"
    seconds: float


class MalformedAddress(Message, kind="malformed-address"):
    template = "this is not a well-formed address; a password's / # ? and @ must be written as %2F %23 %3F and %40"


@dataclass(frozen=True)
class UnusableProxy(Message, kind="unusable-proxy"):
    template = "the proxy in ALL_PROXY, HTTPS_PROXY or HTTP_PROXY must start with http://, https:// or socks5://"


@dataclass(frozen=True)
class GotWebPage(Message, kind="got-web-page"):
    template = "the answer is a web page, not an exported file"


@dataclass(frozen=True)
class DownloadFailed(Message, kind="download-failed"):
    template = "cannot be fetched ({cause})"
    cause: Message


@dataclass(frozen=True)
class PrivateAddress(Message, kind="private-address"):
    template = "it leads to a private address, which only the server's host may fetch. Upload the file instead"


@dataclass(frozen=True)
class NoEarlierCopy(Message, kind="no-earlier-copy"):
    template = "{cause}, and there is no earlier copy"
    cause: Message


@dataclass(frozen=True)
class EarlierCopyUsed(Message, kind="earlier-copy-used"):
    template = "{cause}; using the copy of {saved:%Y-%m-%d %H:%M}"
    cause: Message
    saved: datetime


@dataclass(frozen=True)
class CopyNotKept(Message, kind="copy-not-kept"):
    template = "no copy of the download can be kept for offline use ({detail})"
    detail: str


# Syntax


@dataclass(frozen=True)
class DamagedJson(Message, kind="damaged-json"):
    template = "line {line}, column {column}: damaged JSON ({detail})"
    line: int
    column: int
    detail: str


@dataclass(frozen=True)
class DamagedVariable(Message, kind="damaged-variable"):
    template = "the variable {name} is not plain JSON ({detail})"
    name: str
    detail: str


@dataclass(frozen=True)
class DamagedXml(Message, kind="damaged-xml"):
    template = "damaged XML, or an unknown format: {detail}"
    detail: str


class UnknownXml(Message, kind="unknown-xml"):
    template = "unknown format: this XML has no <event> inside a <day>, as a frab schedule does"


@dataclass(frozen=True)
class DamagedCalendar(Message, kind="damaged-calendar"):
    template = "damaged iCalendar ({detail})"
    detail: str


class UnfinishedCalendar(Message, kind="unfinished-calendar"):
    template = "damaged iCalendar: it ends before END:VCALENDAR"


@dataclass(frozen=True)
class DamagedWorkbook(Message, kind="damaged-workbook"):
    template = "the workbook is damaged, locked or in an unknown format ({detail})"
    detail: str


@dataclass(frozen=True)
class UnmatchedQuote(Message, kind="unmatched-quote"):
    template = "a quotation mark is unmatched ({detail})"
    detail: str


# Tables


class NoTables(Message, kind="no-tables"):
    template = "it is a web page with no table"


class NoSheets(Message, kind="no-sheets"):
    template = "it has no sheets"


@dataclass(frozen=True)
class DuplicateColumn(Message, kind="duplicate-column"):
    template = "two columns are called {heading!r}; remove or rename one"
    heading: str


class OverlongRow(Message, kind="overlong-row"):
    template = "it has more cells than the header; put quotes around a cell that holds the separator"


@dataclass(frozen=True)
class RowsDiffer(Message, kind="rows-differ"):
    template = "its rows differ in their {column}: {first!r} and {second!r}"
    column: str
    first: str
    second: str


@dataclass(frozen=True)
class MixedDateOrders(Message, kind="mixed-date-orders"):
    template = "{day_first!r} has the day first and {month_first!r} the month; write dates one way"
    day_first: str
    month_first: str


class NoZoneChanges(Message, kind="no-zone-changes"):
    template = "it has no line such as 2027-03-23T09:00Z,America/Mazatlan"


@dataclass(frozen=True)
class RoomsDiffer(Message, kind="rooms-differ"):
    template = "the programme has no room {extra}; this table lacks its {absent}"
    extra: tuple[str, ...]
    absent: tuple[str, ...]


@dataclass(frozen=True)
class MissingColumns(Message, kind="missing-columns"):
    """`headings` are the cells of the likeliest header, which is on `sheet` if the file is a workbook."""

    template = "no column for {missing} (its columns: {headings})"
    missing: tuple[str, ...]
    headings: tuple[str, ...]
    sheet: str = ""

    def __str__(self) -> str:
        shortened = tuple(heading[:30] for heading in self.headings[:40])
        return Message.__str__(replace(self, headings=shortened or ("none",)))


@dataclass(frozen=True)
class TripOutOfRange(Message, kind="trip-out-of-range"):
    template = "a trip's last day must not be before its first, and it can last at most {most} days"
    most: int
