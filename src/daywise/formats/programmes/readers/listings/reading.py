"""A programme as a table with a row for each showing: Daywise's own, or anyone's with usual column names."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime
from functools import cache, partial
from typing import Any, BinaryIO

from daywise.formats.limits import check_showings
from daywise.formats.messages.entries import CancelledEntry, NotTakingPlace
from daywise.formats.messages.faults import OverlongRow, RowsDiffer
from daywise.formats.messages.places import InFile
from daywise.formats.messages.questions import RoomsNotFound, UnknownFormat, UnnamedColumns
from daywise.formats.programmes.options import ReadOptions
from daywise.formats.programmes.raw import Entry, RawProgramme
from daywise.formats.programmes.readers.listings.columns import programme_columns
from daywise.formats.programmes.readers.listings.ranges import with_row_per_showing
from daywise.formats.programmes.readers.listings.rooms import rooms_of
from daywise.formats.programmes.readers.listings.sheets import programme_tables
from daywise.formats.programmes.readers.listings.sights import lists_sights, visits
from daywise.formats.programmes.readers.listings.small_hours import on_true_dates
from daywise.formats.programmes.readers.listings.terms import terms, warn_of_unclear_terms
from daywise.formats.programmes.readers.listings.times import TimeColumns
from daywise.formats.tables import Table, column_key, joined
from daywise.formats.tables.reading import NoHeaderError, file_sheets
from daywise.formats.tables.records import record_sheet
from daywise.formats.values.details import is_off, parse_age, parse_bool, parse_price
from daywise.formats.values.people import people_listed
from daywise.formats.values.text import line, names, prose, unformatted
from daywise.formats.values.times import parse_moment, parse_when
from daywise.programme import SUBCATEGORY, DaywiseError
from daywise.programme.messages import Message

_MAIN_COLUMNS = {"title", "start", "end"}
_MAX_PARALLEL_SHARE = 0.2  # of sessions that start beside another, in an event with one room
_UNSAID = {"", (), None}  # the defaults of an entry's fields
log = logging.getLogger(__name__)


def read_file(stream: BinaryIO, name: str, options: ReadOptions) -> RawProgramme:
    """From CSV, a workbook or a web page."""
    columns = programme_columns(options.columns)
    table = _whole_table(programme_tables(file_sheets(stream, columns), name, columns, options))
    own_names = {field for field, heading in table.headings.items() if column_key(heading) == column_key(field)}
    return _read(table, options, own_names)


def read_json(document: Any, name: str, options: ReadOptions) -> RawProgramme:
    """From a list of objects, which is never Daywise's own table, whatever its keys are called."""
    columns = programme_columns(options.columns)
    table = _whole_table(programme_tables([record_sheet(document)], name, columns, options))
    return _read(table, options, own_names=set())


def _whole_table(table_chunks: Iterable[Table]) -> Table:
    parts = []
    rows = 0
    try:
        for chunk in table_chunks:
            rows += len(chunk) + len(chunk.overlong)
            check_showings(rows)
            parts.append(chunk)
    except NoHeaderError as error:
        missing = tuple("start" if need.startswith("start or ") else need for need in error.message.missing)
        cause = replace(error.message, missing=missing)  # opening hours stand for starts only in a list of sights
        question = UnnamedColumns(cause) if error.recognised else UnknownFormat(cause)
        raise DaywiseError(question) from None
    return joined(parts)


def _read(table: Table, options: ReadOptions, own_names: set[str]) -> RawProgramme:
    """`own_names` are the columns that are headed as Daywise heads them."""
    raw = _without_entries(table)
    raw.literal = own_names >= _MAIN_COLUMNS | (table.cells.keys() & {"id", "room"})
    raw.stated = frozenset(own_names if raw.literal else ())
    warn_of_unclear_terms(table, raw.stated)
    if of_sights := lists_sights(table):
        table, raw.skipped = visits(table, options)
    else:
        table = with_row_per_showing(table, options)
    duration_is_stay = own_names >= _MAIN_COLUMNS | {"duration"}
    times = TimeColumns(table, options, in_minutes=duration_is_stay)
    if not raw.literal:
        table = _with_bare_titles(table)
    titles = table.values("title", line)
    room_names, raw.rooms = rooms_of(table, raw.literal)
    details = _details(table, raw.literal)
    off = _reasons_off(table)

    def read_row(row: int) -> Entry:
        if reason := off[row]:
            raise DaywiseError(reason)
        timing = times.of_row(row)
        return Entry(
            titles[row],
            timing.start,
            timing.end,
            length=timing.length,
            stay=timing.length if duration_is_stay or of_sights else None,
            all_day=timing.all_day,
            room=room_names[row],
            **{field: column[row] for field, column in details.items()},
        )

    for number in table.overlong:
        raw.skip(f"row {number}", "", OverlongRow())
    dated_apart = []  # positions among the entries
    for row, number in enumerate(table.rows):
        if entry := raw.read_or_skip(f"row {number}", titles[row], partial(read_row, row)):
            if times.of_row(row).date_apart:
                dated_apart.append(len(raw.entries))
            raw.keep(entry)
    redated = on_true_dates([raw.entries[k] for k in dated_apart], raw.day_change, options, table.name)
    for position, entry in zip(dated_apart, redated, strict=True):
        raw.entries[position] = entry
    if not (raw.literal or of_sights or any(room_names)) and _often_parallel(raw.entries):
        log.warning(InFile(table.name, RoomsNotFound()))
    return raw


def _with_bare_titles(table: Table) -> Table:
    """Without formatting in titles and rooms, and with the sentences under a title as its description."""
    parted = table.values("title", _title_and_sentences)
    cells = {**table.cells, "title": [title for title, _ in parted]}
    if any(sentences for _, sentences in parted):
        abstracts = zip(parted, table.text("abstract"), strict=True)
        cells["abstract"] = [f"{sentences}\n{abstract}" for (_, sentences), abstract in abstracts]
    if "room" in table:
        cells["room"] = table.values("room", unformatted)
    return replace(table, cells=cells)


def _title_and_sentences(cell: str) -> tuple[str, str]:
    """Other lines are the rest of a title that was wrapped."""
    text = unformatted(cell).strip()
    title, _, rest = text.partition("\n")
    return (title, rest) if rest.endswith(".") and rest.lstrip()[0].isupper() else (text, "")


def _often_parallel(entries: Sequence[Entry]) -> bool:
    """The talks of one block may all carry its start, and are still in one room."""
    timed = [entry for entry in entries if not entry.all_day]
    slots = {(entry.start, entry.block or entry.title) for entry in timed}
    return len(slots) - len({entry.start for entry in timed}) > max(1, _MAX_PARALLEL_SHARE * len(slots))


def _reasons_off(table: Table) -> list[Message | None]:
    """For each row, why it does not take place, if it does not."""
    states = table.values("state", lambda state: NotTakingPlace(line(state)[:40]) if is_off(state) else None)
    cancelled = table.values("cancelled", parse_bool)
    return [CancelledEntry() if flag else state for flag, state in zip(cancelled, states, strict=True)]


def _without_entries(table: Table) -> RawProgramme:
    """What holds for the whole event: in columns of its own, or above the header as Clashfinder has it."""
    above = {column_key(row[0]): row[1].strip() for row in table.above if len(row) > 1}
    titles = set(table.text("programme")) - {""}
    raw = RawProgramme(
        title=line(titles.pop() if len(titles) == 1 else above.get("name")),
        zone=_common_value(table, "timezone") or above.get("timezone", ""),
    )
    day_change = parse_when(_common_value(table, "day_change")).wall
    if day_change is not None:
        raw.day_change = (datetime.min + day_change).time()
    changes = [change.strip().rpartition(" ") for change in _common_value(table, "zone_changes").split(";")]
    raw.zone_changes = tuple((parse_moment(since), zone) for since, _, zone in changes if zone)
    return raw


def _common_value(table: Table, column: str) -> str:
    """What every row that fills this column says."""
    values = sorted(set(table.text(column)) - {""})
    if len(values) > 1:
        raise DaywiseError(RowsDiffer(column, values[0], values[1]))
    return values[0] if values else ""


def _details(table: Table, literal: bool) -> dict[str, Sequence[Any]]:
    """A column for each of the other fields of `Entry`, if any row fills it."""
    values = table.values
    items = partial(_items, literal=literal)
    ids = table.text("id")
    people = items if literal else lambda cell: people_listed(_tidied(cell))
    speakers_and_moderators = zip(values("people", people), values("moderators", people), strict=True)
    published_and_filler = zip(values("published", parse_bool), values("filler", parse_bool), strict=True)
    ticketed_and_drop_in = zip(values("ticketed", parse_bool), values("drop_in", parse_bool), strict=True)
    details: dict[str, Sequence[Any]] = {
        "id": ids,
        "uid": table.text("uid") if literal or "uid" in table else ids,
        "description": list(map(_description, values("abstract", prose), values("description", prose))),
        "categories": list(map(cache(_categories), values("categories", items), values("subcategory", line))),
        "tags": values("tags", items),
        "people": [speakers + moderators for speakers, moderators in speakers_and_moderators],
        "block": values("block", line),
        "link": table.text("link"),
        "price": values("price", parse_price),
        "min_age": values("min_age", parse_age),
        "language": table.text("language"),
        "recorded": values("recorded", lambda cell: False if cell == "none" else parse_bool(cell)),
        "filler": [True if published is False else filler for published, filler in published_and_filler],
        "drop_in": [False if ticketed else drop_in for ticketed, drop_in in ticketed_and_drop_in],
        **terms(table),
    }
    return {field: column for field, column in details.items() if not _UNSAID.issuperset(column)}


def _items(cell: str, literal: bool) -> tuple[str, ...]:
    """Daywise's own lists have semicolons. Other people's may have line breaks or commas instead."""
    cell = cell if literal else _tidied(cell)
    if literal or ";" in cell:
        return names(*cell.split(";"))
    return names(*cell.split("\n" if "\n" in cell else ","))


def _tidied(cell: str) -> str:
    return unformatted(cell).strip("-–—")


def _description(abstract: str, description: str) -> str:
    return description if abstract in description else f"{abstract}\n\n{description}".strip()


def _categories(categories: tuple[str, ...], subcategory: str) -> tuple[str, ...]:
    if subcategory and len(categories) == 1:
        return names(f"{categories[0]}{SUBCATEGORY}{subcategory}")
    return names(*categories, subcategory)
