"""Makes a programme of a draft: puts its entries on the clock, and joins repeats into activities."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from hashlib import blake2s

from daywise.formats.programmes.guesses import STAY, is_drop_in, is_filler, is_generic
from daywise.formats.programmes.raw import Entry, RawProgramme, ReadOptions
from daywise.programme import SUBCATEGORY, Activity, Clock, DaywiseError, Programme, Room, Showing, find_activity, fold

OPENING = 50  # characters of two descriptions that must agree: repeats often differ in a day or a place further on
MOST_NAMES = 200  # people, tags or categories gathered from an activity's repeats
Placed = tuple[Entry, Showing]
_FLOOR = re.compile(r"\b(?:decks?|floor|level|ebene) (-?\d\d?)\b|\b(\d\d?)(?:st|nd|rd|th) floor", re.IGNORECASE)
_USUAL_HOURS = time(9), time(18)  # of an all-day entry on a day with nothing else


def assemble(draft: RawProgramme, options: ReadOptions) -> Programme:
    clock = Clock(options.timezone or draft.zone or _zone_from_offsets(draft), draft.changes, draft.day_change)
    _unify_rooms(draft)
    placed = _place(draft, clock)
    if not placed:
        first = "".join(f"; {skipped.where}: {skipped.reason}" for skipped in draft.skipped[:1])
        raise DaywiseError(f"it has no usable entry{first}")
    activities = tuple(_activities(_repeats(placed, draft.literal)))
    named = dict.fromkeys(showing.room for _, showing in placed if showing.room)
    rooms = tuple(_with_floor(draft.rooms.get(name) or Room(name)) for name in sorted(named))
    programme = Programme(draft.title, clock, activities, rooms, skipped=tuple(draft.skipped))
    return _overridden(programme, options.drop_in, options.whole)


def _unify_rooms(draft: RawProgramme) -> None:
    """Gives "Big Top" and "big top" the commoner spelling, so that there is no walk between them."""
    spellings: dict[str, str] = {}
    counts = Counter(entry.room for entry in draft.entries)
    usual = {name: spellings.setdefault(name.casefold(), name) for name, _ in counts.most_common()}
    if len(spellings) < len(usual):
        for entry in draft.entries:
            entry.room = usual[entry.room]


def _with_floor(room: Room) -> Room:
    floor = _FLOOR.search(room.name)
    return replace(room, floor=int(floor[1] or floor[2])) if floor else room


def _zone_from_offsets(draft: RawProgramme) -> str:
    """One offset throughout is as good as a zone. UTC is not: it is what exports use wherever the event is."""
    offsets = {entry.start.utcoffset() for entry in draft.entries if not entry.all_day}
    if not draft.entries:
        return "UTC"
    if len(offsets) == 1 and (offset := offsets.pop()) and not offset.seconds % 3600:
        return f"Etc/GMT{-offset // timedelta(hours=1):+}"  # these names have the sign reversed
    raise DaywiseError("it does not name the event's time zone; give it with --timezone, such as Europe/Brussels")


def _place(draft: RawProgramme, clock: Clock) -> list[Placed]:
    """Each usable entry with its showing. All-day entries run for as long as the rest of their day does."""
    instants: dict[object, datetime] = {}

    def instant(moment: datetime) -> datetime:
        key = moment, moment.utcoffset()
        return instants.get(key) or instants.setdefault(key, clock.instant(moment))

    hours: dict[date, tuple[datetime, datetime]] = {}
    any_all_day, placed = any(entry.all_day for entry in draft.entries), {}
    for number, entry in sorted(enumerate(draft.entries), key=lambda pair: pair[1].all_day):
        try:
            if entry.all_day:
                usual = clock.span(entry.start.date(), *_USUAL_HOURS)
                opens, closes = hours.get(entry.start.date(), usual)
                opens, closes = min(opens, usual[0]), max(closes, usual[1])
            else:
                opens = instant(entry.start)
                closes = instant(entry.end) if entry.end else opens
                if closes <= opens and entry.length:
                    closes = instant(opens + entry.length)
            placed[number] = entry, _showing(entry, opens, closes, draft.literal)
        except (DaywiseError, OverflowError) as error:
            draft.skip(entry.where, entry.title, error)
            continue
        if any_all_day and not entry.all_day:
            first, last = hours.get(day := clock.day_of(opens), (opens, closes))
            hours[day] = min(first, opens), min(max(last, closes), clock.span(day)[1])
    return [placed[number] for number in sorted(placed)]


def _showing(entry: Entry, opens: datetime, closes: datetime, literal: bool) -> Showing:
    if not entry.title:
        raise DaywiseError("it has no title")
    if entry.end is None and entry.length is None and not entry.all_day:
        raise DaywiseError("it has no end and no duration")
    window = closes - opens
    guessed = (entry.all_day or not literal) and not entry.stay and is_drop_in(entry, window)
    return Showing(entry.room, opens, closes, min(STAY if guessed else entry.stay or window, window), entry.uid)


def _repeats(placed: Sequence[Placed], literal: bool) -> list[list[Placed]]:
    """Entries are one activity if they share a title and an id, an opening, their people, or all there is."""
    leader = list(range(len(placed)))

    def root(number: int) -> int:
        while leader[number] != number:
            leader[number] = leader[leader[number]]
            number = leader[number]
        return number

    first: dict[object, int] = {}
    titles = {title: fold(title) for title in {entry.title for entry, _ in placed}}
    counts = Counter(titles[entry.title] for entry, _ in placed)
    generic = {title: is_generic(title) for title, count in counts.items() if count > 1}
    for number, (entry, _) in enumerate(placed):
        title = titles[entry.title]
        by_title = _signs(entry, title, generic[title]) if title in generic else ()
        for key in [entry.id] if literal and entry.id else by_title:
            earlier = first.setdefault(key, number)
            if earlier != number:
                low, high = sorted((root(earlier), root(number)))
                leader[high] = low
    groups: dict[int, list[Placed]] = {}
    for number, pair in enumerate(placed):
        groups.setdefault(root(number), []).append(pair)
    return list(groups.values())


def _signs(entry: Entry, title: str, generic: bool) -> Iterator[object]:
    if entry.id:
        yield title, entry.id
    if generic:
        return
    terms = title, entry.language
    if entry.description:
        yield terms, entry.description[:OPENING]
    if entry.people:
        yield terms, frozenset(entry.people)
    if not (entry.description or entry.people):
        yield terms, entry.block


def _activities(groups: Sequence[Sequence[Placed]]) -> Iterator[Activity]:
    stated, taken = {group[0][0].id for group in groups}, set[str]()
    for group in groups:
        main, showings = group[0][0], tuple([showing for _, showing in group])
        for repeat, _ in group[1:]:
            _absorb(main, repeat)
        name, title = main.id, fold(main.title)
        if not name or name in taken:
            # Made of what the entry says, not of its position, so that it outlasts changes elsewhere in the file.
            name = stem = "-".join([name, *re.findall(r"\w+", title)[:6]]).strip("-")[:60] or "entry"
            salt = f"{title} {showings[0].opens} {main.room}"
            while name in taken or name in stated:
                name = f"{stem}-{blake2s(salt.encode(errors='replace'), digest_size=3).hexdigest()}"
                salt += str(len(taken))
        taken.add(name)
        yield Activity(
            name,
            main.title,
            showings,
            main.description,
            main.categories,
            main.tags,
            main.people,
            main.block,
            main.link if main.link.lower().startswith(("http://", "https://")) else "",
            main.price,
            main.min_age,
            main.language,
            main.recorded,
            is_filler(title, main.categories) if main.filler is None else main.filler,
        )


def _absorb(main: Entry, repeat: Entry) -> None:
    """Adds what only the repeat says. The higher price and age limit count, so that no filter lets one slip."""
    for name in ("categories", "tags", "people"):
        known, more = getattr(main, name), getattr(repeat, name)
        if known != more and len(known) < MOST_NAMES:
            setattr(main, name, tuple(dict.fromkeys(known + more)))
    main.description, main.block = main.description or repeat.description, main.block or repeat.block
    main.link, main.language = main.link or repeat.link, main.language or repeat.language
    if repeat.price is not None:
        main.price = max(main.price or 0.0, repeat.price)
    if repeat.min_age is not None:
        main.min_age = max(main.min_age or 0, repeat.min_age)


def _overridden(programme: Programme, drop_in: Sequence[str], whole: Sequence[str]) -> Programme:
    """Applies "NAME" or "NAME=MINUTES", where a name is a category or an activity. An activity's own rule wins."""
    by_category: dict[str, timedelta] = {}
    by_activity: dict[str, timedelta] = {}
    for rule, stay in [*((rule, STAY) for rule in drop_in), *((rule, timedelta.max) for rule in whole)]:
        if stay == STAY and (timed := re.fullmatch(r"(.+)=\s*([1-9]\d{0,3})", rule)):
            rule, stay = timed[1], timedelta(minutes=int(timed[2]))
        wanted = fold(rule)
        members = [
            activity.id
            for activity in programme.activities
            if any(wanted in map(fold, (name, *name.split(SUBCATEGORY))) for name in activity.categories)
        ]
        by_category |= dict.fromkeys(members, stay)
        if not members:
            by_activity[find_activity(programme, rule).id] = stay
    if not (stays := by_category | by_activity):
        return programme
    activities = list(programme.activities)
    for name, stay in stays.items():
        activity = programme.activity(name)
        showings = tuple(replace(s, duration=min(stay, s.closes - s.opens)) for s in activity.showings)
        activities[programme.index[name]] = replace(activity, showings=showings)
    return replace(programme, activities=tuple(activities))
