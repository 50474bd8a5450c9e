"""A programme as a table with a row for each showing: Daywise's own, or anyone's with usual column names."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import datetime
from functools import cache, partial
from typing import Any

from daywise.formats.limits import check_showings
from daywise.formats.programmes.raw import Entry, RawProgramme, ReadOptions
from daywise.formats.programmes.readers.listing_times import TimeColumns, settle_small_hours
from daywise.formats.tables import Columns, Table, column_key, joined
from daywise.formats.tables.table import OVERLONG
from daywise.formats.values.details import parse_age, parse_bool, parse_price
from daywise.formats.values.text import line, names, prose, unescape
from daywise.formats.values.times import parse_moment, parse_when
from daywise.programme import SUBCATEGORY, DaywiseError, Room

OWN = (
    "id", "title", "start", "end", "duration", "room", "categories", "block", "tags", "people", "description",
    "link", "price", "min_age", "language", "recorded", "filler", "uid", "programme", "timezone", "day_change",
    "zone_changes",
)  # fmt: skip
ALIASES = {
    "title": "sessiontitle eventtitle talktitle eventname sessionname name titel titre act artist subject summary"
    " activity activityname talk session event show film performance",
    "start": "startdatetime startsat starttime eventstart sessionstart starts startat begin begins begintime beginn"
    " dtstart datetime timestart from time debut inicio uhrzeit von startdate when",
    "end": "enddatetime endsat endtime eventend sessionend ends endat finish finishtime finishes ende dtend timeend"
    " until to stop fin bis enddate",
    "date": "startdate eventdate sessiondate datum fecha day weekday tag jour",
    "end_date": "",
    "duration": "durationminutes durationmins durationmin durationhours length lengthminutes minutes mins hours"
    " runtime runningtime dauer duree",
    "id": "eventid sessionid gameid talkid activityid eventkey uniqueid code sessioncode key guid",
    "room": "roomname stage venue location loc venuename locationname place where hall raum saal ort salle lieu sala",
    "building": "location venue",
    "categories": "category eventtype sessiontype type kind format genre kategorie",
    "subcategory": "eventsubtype sessionsubtype subtype gamesystem",
    "block": "track trackname session sessionname theme strand stream",
    "tags": "keywords topics topic labels",
    "people": "speakers speaker speakernames presenters presenter authors author performers performer featuring"
    " artists hosts host persons panelists participants gmnames instructor instructors",
    "moderators": "moderator chair chairs",
    "description": "longdescription sessiondescription eventdescription desc details abstract synopsis beschreibung",
    "abstract": "shortdescription summary subtitle",
    "link": "url website eventurl weblink",
    "price": "cost fee ticketprice",
    "min_age": "age agerequired agerange agelimit minimumage",
    "language": "lang locale sprache",
    "recorded": "mayrecord videoprivacy recording",
    "published": "active",
    "drop_in": "",
    "all_day": "alldayevent",
    "ticketed": "requiresticket",
    "position": "latlon latlng coordinates",
    "latitude": "lat",
    "longitude": "lon lng long",
}


def columns(options: ReadOptions) -> Columns:
    known = list(dict.fromkeys([*ALIASES, *OWN]))
    if unknown := options.columns.keys() - set(known):
        raise DaywiseError(f"--column cannot set {min(unknown)!r}; choose from {', '.join(known)}")
    return Columns(("title", "start"), known, ALIASES, options.columns)


def read_listing(chunks: Iterable[Table], options: ReadOptions, *, foreign: bool = False) -> RawProgramme:
    """A table is Daywise's own if it uses its names for the main columns, unless it is known to be `foreign`."""
    parts, count = [], 0
    for chunk in chunks:
        check_showings(count := count + len(chunk) + len(chunk.overlong))
        parts.append(chunk)
    table = joined(parts)
    own = {name for name, heading in table.headings.items() if column_key(heading) == column_key(name) and not foreign}
    draft = _event(table)
    draft.literal = own >= {"title", "start", "end"} | (table.cells.keys() & {"id", "room"})
    stays = own >= {"title", "start", "end", "duration"}
    times, dated_apart = TimeColumns(table, options, in_minutes=stays), []

    def entry(cells: tuple[str, ...], title: str, *details: Any) -> Entry:
        start, end, length, all_day, date_apart = times.read(*cells)
        found = Entry(title, start, end, length, length if stays else None, all_day, *details)
        if date_apart:
            dated_apart.append(found)
        return found

    for number in table.overlong:
        draft.skip(f"row {number}", "", OVERLONG)
    titles = table.values("title", line if draft.literal else lambda cell: line(unescape(cell)))
    rows = zip(times.cells, titles, _rooms(table, draft), *_details(table, draft.literal), strict=True)
    for number, row in zip(table.rows, rows, strict=True):
        draft.add(f"row {number}", row[1], entry, *row)
    settle_small_hours(dated_apart, draft.day_change, options.small_hours, table.name)
    return draft


def _event(table: Table) -> RawProgramme:
    """What holds for the whole event: in columns of its own, or above the header as Clashfinder has it."""
    above = {column_key(row[0]): row[1].strip() for row in table.above if len(row) > 1}
    said = {}
    for name in ("programme", "timezone", "day_change", "zone_changes"):
        values = set(table.text(name)) - {""}
        if len(values) > 1 and name != "programme":
            raise DaywiseError(f"its rows differ in their {name}: {' and '.join(map(repr, sorted(values)[:2]))}")
        said[name] = values.pop() if len(values) == 1 else ""
    draft = RawProgramme(line(said["programme"] or above.get("name")), said["timezone"] or above.get("timezone", ""))
    if (wall := parse_when(said["day_change"]).wall) is not None:
        draft.day_change = (datetime.min + wall).time()
    changes = (change.strip().rpartition(" ") for change in said["zone_changes"].split(";") if change.strip())
    draft.changes = tuple((parse_moment(since), zone) for since, _, zone in changes)
    return draft


def _rooms(table: Table, draft: RawProgramme) -> list[str]:
    """Each row's room. What the rows say of it goes into the draft."""
    is_building = column_key(table.headings.get("building", "")) == "building"

    @cache
    def room(name: str, building: str, position: str, latitude: str, longitude: str) -> str:
        if draft.literal and not is_building:
            building = ""
        elif building and building != name and not is_building:
            name = f"{building}, {name}" if name else building  # "Room 101" is in several hotels
        if name and (building or position or latitude):
            draft.rooms.setdefault(name, Room(name, building=building))
            with suppress(ValueError):
                parts = re.split(r";|,\s|,(?=-?\d+\.)", position) if position else (latitude, longitude)
                north, east = (float(part.replace(",", ".")) for part in parts)
                draft.rooms[name] = Room(name, north, east, building=building)
        return name

    return list(
        map(room, *(table.values(name, line) for name in ("room", "building", "position", "latitude", "longitude")))
    )


def _details(table: Table, literal: bool) -> list[Sequence[Any]]:
    """A column for each field of `Entry` after the room, in its order."""
    items, ids, values = partial(_items, literal=literal), table.text("id"), table.values
    unpublished = values("published", lambda cell: parse_bool(cell) is False)
    return [
        ids,
        table.text("uid") if literal or "uid" in table else ids,
        list(map(_description, values("abstract", prose), values("description", prose))),
        list(map(cache(_categories), values("categories", items), values("subcategory", line))),
        values("tags", items),
        list(map(tuple.__add__, values("people", items), values("moderators", items))),
        values("block", line),
        table.text("link"),
        values("price", parse_price),
        values("min_age", parse_age),
        table.text("language"),
        values("recorded", lambda cell: False if cell == "none" else parse_bool(cell)),
        [draft or filler for draft, filler in zip(unpublished, values("filler", parse_bool), strict=True)],
        [
            False if ticket else said
            for ticket, said in zip(values("ticketed", parse_bool), values("drop_in", parse_bool), strict=True)
        ],
    ]


def _items(cell: str, literal: bool) -> tuple[str, ...]:
    return names(*cell.split(";" if literal or ";" in cell else "\n" if "\n" in cell else ","))


def _description(abstract: str, description: str) -> str:
    return description if abstract in description else f"{abstract}\n\n{description}".strip()


def _categories(categories: tuple[str, ...], subcategory: str) -> tuple[str, ...]:
    if subcategory and len(categories) == 1:
        return names(f"{categories[0]}{SUBCATEGORY}{subcategory}")
    return names(*categories, subcategory)
