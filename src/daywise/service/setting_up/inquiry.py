"""Finds all the questions that a file raises. A reader stops at the first, so each is answered on trial."""

import logging
import re
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field, replace
from datetime import date
from typing import Any, Literal, NamedTuple

from daywise.formats import Upload, read_programme
from daywise.formats.files import opened, syntax_of
from daywise.formats.messages.places import EntriesSkipped, EntrySkipped, InFile, causes
from daywise.formats.messages.questions import Question, UnknownFormat, UnnamedColumns
from daywise.formats.programmes.readers.listings.columns import programme_columns
from daywise.formats.tables.reading import file_sheets
from daywise.formats.values.text import line
from daywise.programme import DaywiseError, Programme
from daywise.programme.messages import Message

MAX_HEADINGS = 100
MAX_EXAMPLE_LENGTH = 30
_YEAR = re.compile(r"(?<!\d)20\d\d(?!\d)")
_FOR_COLUMNS = (UnnamedColumns, UnknownFormat)


@dataclass(frozen=True)
class Answers:
    """Those of the `ReadOptions` that an organiser is asked for. `zone_changes` is the content of such a file."""

    timezone: str = ""
    first_day: date | None = None
    last_day: date | None = None
    date_order: Literal["day-first", "month-first"] | None = None
    small_hours: Literal["as-dated", "next-day"] | None = None
    bare_hours: Literal["as-written"] | None = None
    undated: Literal["same-day"] | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    zone_changes: str = ""

    def options(self) -> dict[str, Any]:
        """As `read_programme` takes them."""
        options = {name: value for name, value in asdict(self).items() if value}
        if self.zone_changes:
            options["zone_changes"] = Upload(self.zone_changes.encode(), "the changes of zone")
        return options


class Inquiry(NamedTuple):
    """What came of reading a file.

    Attributes:
        programme: None while it rests on an answer that has not been given.
        remarks: The questions that were met and the guesses that the reader made.
        zone, first_day: The programme's, with the trial answers, unless even those gave none.
    """

    programme: Programme | None
    remarks: tuple[Message, ...]
    zone: str = ""
    first_day: date | None = None


def inquire(file: Upload, answers: Answers) -> Inquiry:
    """Raises DaywiseError for a fault that no further answer would put right."""
    asked: list[Question] = []
    while True:
        try:
            with _guesses() as guesses:
                programme = read_programme(file, **answers.options())
        except DaywiseError as error:
            question = next((cause for cause in causes(error.message) if isinstance(cause, Question)), None)
            if isinstance(question, _FOR_COLUMNS) and len(question.cause.headings) > 1 and not answers.columns:
                return Inquiry(None, (*asked, question))
            if question and question.option != "columns" and not getattr(answers, question.option):
                asked.append(question)
                answers = replace(answers, **{question.option: _trial_answer(question, file.name)})
            elif asked:  # The trial answer may be to blame.
                return Inquiry(None, tuple(asked))
            else:
                raise
        else:
            remarks = (*asked, *guesses)
            return Inquiry(None if asked else programme, remarks, programme.clock.zone, programme.days[0])


def headings_of(file: Upload) -> dict[str, str]:
    """The headings of a file that is a table, each with an example of what is under it."""
    columns = programme_columns({})
    with opened(file) as stream:
        if syntax_of(stream) not in ("workbook", "text"):
            return {}
        tops = [list(next(sheet.batches, ())) for sheet in file_sheets(stream, columns)]
    if not tops:
        return {}
    top = max(tops, key=lambda top: len(columns.find_header(top).positions))
    header = columns.find_header(top)
    body = top[header.rows_above + 1 :]
    return {
        line(heading): next((line(row[k]) for row in body if k < len(row) and row[k].strip()), "")[:MAX_EXAMPLE_LENGTH]
        for k, heading in enumerate(header.cells[:MAX_HEADINGS])
        if line(heading)
    }


def _trial_answer(question: Question, file_name: str) -> Any:
    if question.option != "first_day":
        return question.suggestion or {"timezone": "UTC", "date_order": "day-first"}[question.option]
    if not question.suggestion:
        return date.today()
    day = date.fromisoformat(question.suggestion)
    if year := _YEAR.search(file_name):
        with suppress(ValueError):  # 29 February
            return day.replace(year=int(year[0]))
    return day


class _Collector(logging.Handler):
    """Readers log their guesses. Other requests may be reading too, each in its own thread."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self._thread = threading.get_ident()
        self.messages: list[Message] = []

    def emit(self, record: logging.LogRecord) -> None:
        if record.thread == self._thread and isinstance(record.msg, InFile):
            cause = record.msg.cause
            if not isinstance(cause, EntrySkipped | EntriesSkipped):  # The programme lists all of these.
                self.messages.append(cause)


@contextmanager
def _guesses() -> Iterator[list[Message]]:
    logger = logging.getLogger("daywise.formats")
    collector = _Collector()
    logger.addHandler(collector)
    try:
        yield collector.messages
    finally:
        logger.removeHandler(collector)
