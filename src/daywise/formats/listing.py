"""A programme as a table with a row for each showing: Daywise's own, or anyone's with usual column names."""

import logging
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from functools import cache, cached_property
from itertools import groupby, pairwise, product
from statistics import median

from daywise.formats.draft import Draft, Entry, Options, age_in, price_in, truth
from daywise.formats.files import check_showings
from daywise.formats.tables import OVERLONG, Columns, Table, column_key, joined
from daywise.formats.text import line, names, prose, unescape
from daywise.formats.times import DAY, DateError, When, day_comes_first, parse_duration, parse_moment, parse_when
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
log = logging.getLogger(__name__)


def columns(options: Options) -> Columns:
    known = list(dict.fromkeys([*ALIASES, *OWN]))
    if unknown := options.columns.keys() - set(known):
        raise DaywiseError(f"--column cannot set {min(unknown)!r}; choose from {', '.join(known)}")
    return Columns(("title", "start"), known, ALIASES, options.columns)


def read_listing(chunks: Iterable[Table], options: Options, *, foreign: bool = False) -> Draft:
    """A table is Daywise's own if it uses its names for the main columns, unless it is known to be `foreign`."""
    parts, count = [], 0
    for chunk in chunks:
        check_showings(count := count + len(chunk) + len(chunk.overlong))
        parts.append(chunk)
    return _Listing(joined(parts), options, foreign).draft


class _Listing:
    def __init__(self, table: Table, options: Options, foreign: bool) -> None:
        self.table, self.options = table, options
        self.cells = cells = {name: table.text(name) for name in table.cells}
        own = {name for name, heading in table.headings.items() if column_key(heading) == column_key(name)}
        self.stays = not foreign and own >= {"title", "start", "end", "duration"}
        literal = not foreign and own >= {"title", "start", "end"} | (cells.keys() & {"id", "room"})
        self.draft = draft = Draft(literal=literal)
        self.building_in_name = "building" not in own
        if literal and self.building_in_name:
            cells.pop("building", None)
        self._read_event()
        dated = {cell for name in ("start", "end", "date", "end_date") for cell in cells.get(name, ())}
        day_first = options.date_order == "day-first" if options.date_order else day_comes_first(dated)
        self.when: Callable[[str], When] = cache(lambda text: parse_when(text, day_first, options.first_day))
        self.unit, self.has_days = self._duration_style()
        self.weekday_date, self.undated = options.first_day, list[Entry]()
        for number in table.overlong:
            draft.skip(f"row {number}", "", OVERLONG)
        for number, values in zip(table.rows, zip(*cells.values(), strict=True), strict=True):
            row = _Row(zip(cells, values, strict=True))
            draft.add(f"row {number}", row["title"], self._entry, row)
        _settle_small_hours(self.undated, draft.day_change, options.small_hours, table.name)

    def _read_event(self) -> None:
        """What holds for the whole event: in columns of its own, or above the header as Clashfinder has it."""
        above = {column_key(row[0]): row[1].strip() for row in self.table.above if len(row) > 1}
        said = {}
        for name in ("programme", "timezone", "day_change", "zone_changes"):
            values = set(self.cells.get(name, ())) - {""}
            if len(values) > 1 and name != "programme":
                raise DaywiseError(f"its rows differ in their {name}: {' and '.join(map(repr, sorted(values)[:2]))}")
            said[name] = values.pop() if len(values) == 1 else ""
        self.draft.title = line(said["programme"] or above.get("name"))
        self.draft.zone = said["timezone"] or above.get("timezone", "")
        if (wall := parse_when(said["day_change"]).wall) is not None:
            self.draft.day_change = (datetime.min + wall).time()
        changes = (change.strip().rpartition(" ") for change in said["zone_changes"].split(";") if change.strip())
        self.draft.changes = tuple((parse_moment(since), zone) for since, _, zone in changes)

    def _duration_style(self) -> tuple[int, bool]:
        """The minutes in a bare 1, and whether 1:02:00 has days, as the heading or the whole column shows."""
        heading, cells = self.table.headings.get("duration", "").lower(), self.cells.get("duration", [])
        triples = [cell for cell in cells if cell.count(":") == 2]
        has_days = 2 * len(triples) < sum(map(bool, cells)) or not all(cell.endswith(":00") for cell in triples)
        numbers = [float(cell.replace(",", ".")) for cell in cells if re.fullmatch(r"\d+([.,]\d+)?", cell)]
        if re.search(r"hour|\bhrs?\b|\(h\)", heading):
            return 60, has_days
        if "min" in heading or self.stays or not numbers:
            return 1, has_days
        return (60 if median(numbers) < 5 or (median(numbers) <= 8 and max(numbers) < 15) else 1), has_days

    def _entry(self, row: Mapping[str, str]) -> Entry:
        start, end, all_day, own_date = self._times(row)
        length = parse_duration(row["duration"], self.unit, days=self.has_days)
        literal, room = self.draft.literal, line(row["room"])
        building = line(row["building"])
        if building and self.building_in_name and building != room:
            room = f"{building}, {room}" if room else building  # "Room 101" is in several hotels
        if room and room not in self.draft.rooms and (building or row["position"] or row["latitude"]):
            self._add_room(room, building, row["position"] or f"{row['latitude']};{row['longitude']}")
        categories, subcategory = _items(row["categories"], literal), line(row["subcategory"])
        if subcategory and len(categories) == 1:
            categories = names(f"{categories[0]}{SUBCATEGORY}{subcategory}")
        abstract, description = prose(row["abstract"]), prose(row["description"])
        entry = Entry(
            line(row["title"] if literal else unescape(row["title"])),
            start,
            end,
            length,
            length if self.stays else None,
            all_day,
            room,
            row["id"],
            row["uid"] or ("" if literal else row["id"]),
            description if abstract in description else f"{abstract}\n\n{description}".strip(),
            categories or names(subcategory),
            _items(row["tags"], literal),
            _items(row["people"], literal) + _items(row["moderators"], literal),
            line(row["block"]),
            row["link"],
            price_in(row["price"]) if row["price"] else None,
            age_in(row["min_age"]) if row["min_age"] else None,
            row["language"],
            False if row["recorded"] == "none" else truth(row["recorded"]),
            truth(row["published"]) is False or truth(row["filler"]),
            False if truth(row["ticketed"]) else truth(row["drop_in"]),
        )
        if not (own_date or all_day):
            self.undated.append(entry)
        return entry

    def _add_room(self, name: str, building: str, position: str) -> None:
        self.draft.rooms[name] = Room(name, building=building)
        with suppress(ValueError):
            latitude, longitude = (float(part.replace(",", ".")) for part in re.split(r";|,\s|,(?=-?\d+\.)", position))
            self.draft.rooms[name] = Room(name, latitude, longitude, building=building)

    def _times(self, row: Mapping[str, str]) -> tuple[datetime, datetime | None, bool, bool]:
        """The start and the end, whether it lasts all day, and whether its date is surely the calendar's."""
        starts, ends = row["start"], row["end"]
        if not ends and (span := _SPAN.fullmatch(starts)):
            starts, ends = span[1], span[2]
            if ends[-1] in "mM" and starts[-1].isdecimal():  # 2-3pm, but 11-1pm
                walls = [self.when(text).wall or timedelta() for text in (starts + ends[-2:], ends)]
                starts += ends[-2:] if walls[0] <= walls[1] else "am" if ends[-2] in "pP" else "pm"
        all_day = column_key(starts) == "allday" if starts[:1] in ("a", "A") else bool(truth(row["all_day"]))
        start = When() if all_day and starts[:1].isalpha() else self.when(starts)
        if start == When() and not all_day:
            raise DaywiseError("it has no start time")
        dated, last = (When() if start.day else self.when(row["date"])), self.when(row["end_date"])
        day = start.day or self._day(start if start.weekday is not None else dated)
        end = When() if all_day else self.when(ends) if ends else last
        if start.wall is None and end.wall is not None and end.day:  # a workbook shows midnight as a bare date
            start = start._replace(wall=timedelta())
        if all_day or (start.wall is None and end.wall is None and not row["duration"]):
            last_day = end.day or last.day
            return start.on(day), When().on(last_day) if last_day else None, True, True
        if start.wall is None:
            raise DaywiseError("it has a date but no start time")
        own_date = bool(start.day or dated.wall or last.day)
        if end.wall is None and not (end.day and ends):
            return start.on(day), None, False, own_date
        end_day = end.day or last.day or day + DAY * ((end.wall or timedelta()) < start.wall)
        return start.on(day), end._replace(offset=end.offset or start.offset).on(end_day), False, own_date

    def _day(self, when: When) -> date:
        if when.day:
            return when.day
        if when.weekday is None and ("date" in self.table or not self.options.first_day):
            raise DaywiseError("it has no date" + "; give the event's with --first-day" * ("date" not in self.table))
        if self.weekday_date is None or self.options.first_day is None:
            raise DateError("it has weekdays but no dates; give the date of the first day with --first-day")
        if when.weekday is None:
            return self.options.first_day
        # A listing in time order can run for more than a week, so there a weekday means its next occurrence.
        since = self.weekday_date if self._in_day_order else self.options.first_day
        self.weekday_date = since + DAY * ((when.weekday - since.weekday()) % 7)
        return self.weekday_date

    @cached_property
    def _in_day_order(self) -> bool:
        """Whether the rows go through the weekdays one after the other, as they do not if sorted by room."""
        days = []
        for cell in self.cells.get("date") or self.cells["start"]:
            with suppress(DaywiseError):
                days.append(self.when(cell).weekday)
        runs = [day for day, _ in groupby(day for day in days if day is not None)]
        return all((later - earlier) % 7 == 1 for earlier, later in pairwise(runs))


class _Row(dict[str, str]):
    def __missing__(self, column: str) -> str:
        return ""


_CLOCK = r"\d\d?(?:[:.h]\d\d)?\s?(?:[ap]m)?"
_SPAN = re.compile(rf"((?:[^:]{{1,40}}\s)?{_CLOCK})\s*(?:[-–—]|to)\s*({_CLOCK})", re.IGNORECASE)


def _items(cell: str, literal: bool) -> tuple[str, ...]:
    if not cell:
        return ()
    return names(*cell.split(";" if literal or ";" in cell else "\n" if "\n" in cell else ","))


def _settle_small_hours(entries: Sequence[Entry], change: time, choice: str | None, name: str) -> None:
    """Festivals list a 01:00 set under the evening's date. Whether this file does shows in which evening it follows."""
    small = [entry for entry in entries if entry.start.time() < change]
    if not small or choice == "as-dated":
        return
    if choice is None:
        evenings = [entry for entry in entries if entry.start.time() >= time(17)]
        # Three signs of belonging to an evening: the event ran, the room ran, the room's last act ended just then.
        signs: set[object] = {entry.start.date() for entry in entries if entry.start.time() >= change}
        signs |= {(entry.start.date(), entry.room) for entry in evenings}
        signs |= {(entry.start.date(), entry.room, entry.end.time()) for entry in evenings if entry.end}
        votes = Counter[int]()
        for entry, back in product(small, (0, 1)):
            day = entry.start.date() - back * DAY
            votes[back] += len(signs & {day, (day, entry.room), (day, entry.room, entry.start.time())})
        if votes[0] < votes[1]:
            return
        moved = votes[0] > votes[1]
        log.warning(
            f"{name}: {len(small)} entries start before {change:%H:%M} and "
            + (
                "appear to carry the evening's date, so they are read as the next morning (--small-hours as-dated "
                "keeps their dates)"
                if moved
                else "are read as dated; if they carry the date of the evening before, give --small-hours next-day"
            )
        )
        if not moved:
            return
    for entry in small:
        entry.start += DAY
        if entry.end and entry.end.replace(tzinfo=None) <= entry.start.replace(tzinfo=None):
            entry.end += DAY
