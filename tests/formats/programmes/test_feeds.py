"""Anyone's JSON, YAML and scripts."""

import json
import random
from contextlib import suppress
from datetime import date

import pytest

from daywise.programme import DaywiseError

DAY = "2027-07-23"
TIMES = {"start": f"{DAY}T10:00", "end": f"{DAY}T11:00"}
HOURS = {"start": "10:00", "end": "11:00"}
SOIL = {"title": "Soil", "speakers": ["Ada Moss"]}
WHOLE = SOIL | TIMES | {"room": "Hall"}
ADA = {"code": "AB", "name": "Ada Moss"}
HALL = {"id": 5, "name": {"de": "Saal", "en": "Hall"}}


def indico_time(time):
    return {"date": DAY, "time": time, "tz": "UTC"}


INDICO = {"startDate": indico_time("08:00:00"), "endDate": indico_time("09:00:00"), "room": "Hall", "location": ""}
INDICO_TALK = INDICO | {"title": "Soil", "presenters": [{"firstName": "Ada", "familyName": "Moss"}]}
SHAPES = {
    "wrapped": {"data": {"event": {"name": "Fair", "sessions": [WHOLE]}}},
    "map": {"soil": WHOLE},
    "ids": {
        "talks": [TIMES | {"title": {"en": "Soil"}, "room": 5, "speakers": ["AB"]}],
        "rooms": [HALL],
        "speakers": [ADA],
    },
    "epochs": [SOIL | {"startTimestamp": 1816329600000, "endTimestamp": 1816333200, "microlocation": HALL}],
    "pretalx submissions": {"next": None, "results": [SOIL | {"speakers": [ADA], "slots": [TIMES | {"room": HALL}]}]},
    "pretalx slots": {"results": [TIMES | {"id": 1, "room": HALL, "submission": SOIL}]},
    "pretalx before slots": {"results": [SOIL | {"slot": TIMES | {"room": {"en": "Hall"}}}]},
    "indico": {"results": {"7": {"20270723": {"s1": INDICO | {"title": "Earth", "entries": {"c1": INDICO_TALK}}}}}},
    "schema.org": {
        "@type": "Festival",
        "name": "Fair",
        "startDate": "2027-07-22",
        "subEvent": {
            "name": "Soil",
            "startDate": TIMES["start"],
            "endDate": TIMES["end"],
            "eventStatus": "https://schema.org/EventScheduled",
            "location": {"@type": "Place", "name": "Hall"},
            "performer": {"@type": "Person", "name": "Ada Moss"},
        },
    },
    "days and stages": {"days": [{"date": DAY, "stages": [{"name": "Hall", "acts": [SOIL | HOURS]}]}]},
    "keys": {DAY: {"rooms": {"Hall": {"10:00-11:00": SOIL}}}},
    "slots with ids": {
        "schedule": {DAY: {"tracks": [{"title": "Hall"}], "timeslots": [HOURS | {"sessions": [{"items": ["s"]}]}]}},
        "sessions": {"s": SOIL},
    },
    "echoed by speakers": {"sessions": [WHOLE], "speakers": [ADA | {"sessions": [{"title": "Soil"} | TIMES]}]},
    "beside news": {"sessions": [WHOLE], "news": [{"title": "Doors open", "time": TIMES["start"]}]},
    "short keys": [
        SOIL | {"title": "<b>Soil</b>", "screenings": [{"d": DAY, "s": "10:00", "e": "11:00", "r": "Hall"}]}
    ],
    "rows": {"values": [["title", "start", "end", "room", "people"], ["Soil", *TIMES.values(), "Hall", "Ada Moss"]]},
}
YAML = f"""# The fair
hall: &hall
  room: Hall
days:
  - date: {DAY}
    talks:
      - {{<<: *hall, title: Soil, start: 10:00, end: 11:00, speaker: Ada Moss}}
"""
TEXTS = {
    **{name: json.dumps(document) for name, document in SHAPES.items()},
    "yaml": YAML,
    "script": f"/* made today */\nexport const fair = {{talks: [{WHOLE!r},],}};",
    "callback": f"show({json.dumps([WHOLE])});",
    "control character": json.dumps([WHOLE | {"text": "a b"}]).replace("a b", "a\fb"),
}


def listed(programme):
    return [(a.title, s.room, f"{s.opens:%d %H:%M}") for a in programme.activities for s in a.showings]


@pytest.mark.parametrize("name", TEXTS)
def test_every_shape_gives_the_same_talk(name, read, spans):
    programme = read(TEXTS[name])
    [talk] = programme.activities
    assert (talk.title, talk.people, talk.showings[0].room) == ("Soil", ("Ada Moss",), "Hall")
    assert spans(programme) == [f"{DAY} 10:00+02:00 {DAY} 11:00+02:00"]
    assert not programme.skipped


def test_a_page_gives_its_schema_org_events(read):
    events = [{"@type": "Event", "name": name, "startDate": TIMES["start"], "duration": "PT1H"} for name in "AB"]
    page = f'<!doctype html><script type="application/ld+json">{json.dumps({"@graph": events})}</script>'
    assert [activity.title for activity in read(page).activities] == ["A", "B"]


def test_what_is_off_or_has_no_time_is_listed(read):
    off = [{"state": "rejected"}, {"accepted": False}, {"eventStatus": "https://schema.org/EventCancelled"}]
    programme = read(json.dumps([WHOLE, {"title": "Someday"}, *(TIMES | {"title": "Off"} | mark for mark in off)]))
    assert (len(programme.activities), len(programme.skipped)) == (1, 4)


def acts(*titles):
    return [{"name": title, "time": f"{hour}:00-{hour}:50"} for hour, title in enumerate(titles, 14)]


def test_lists_that_overlap_are_rooms_within_a_day(read):
    programme = read(json.dumps({DAY: {"barn": acts("A", "B"), "tent": acts("C")}}))
    assert listed(programme) == [("A", "barn", "23 14:00"), ("B", "barn", "23 15:00"), ("C", "tent", "23 14:00")]


def test_named_lists_at_one_time_are_rooms_but_a_maps_ids_are_not(read):
    halls = [{"name": name, "activities": [SOIL | TIMES]} for name in ("Barn", "Tent")]
    assert [room.name for room in read(json.dumps(halls)).rooms] == ["Barn", "Tent"]
    assert not read(json.dumps({"soil": SOIL | TIMES, "sand": TIMES | {"title": "Sand"}})).rooms


def test_undated_lists_that_overlap_are_days_and_say_so(read, caplog):
    programme = read(json.dumps([acts("A", "B"), acts("C", "D")]), first_day=date(2027, 7, 23))
    assert [start for _, _, start in listed(programme)] == ["23 14:00", "23 15:00", "24 14:00", "24 15:00"]
    assert "one day after another" in caplog.text


def test_a_chosen_key_may_be_a_path(read):
    document = [TIMES | {"a": {"b": "Soil"}, "c": "Hall"}]
    assert listed(read(json.dumps(document), columns={"title": "a.b", "room": "c"})) == [("Soil", "Hall", "23 10:00")]


def test_ids_that_the_file_does_not_explain_are_named(read, caplog):
    with pytest.raises(DaywiseError, match="only ids such as '7'"):
        read(json.dumps([{"date": DAY, "timeslots": [HOURS | {"sessionIds": [7]}]}]))
    assert read(json.dumps([TIMES | {"title": "Soil", "roomId": 412, "speakers": [9]}])).activities[0].people == ()
    assert "rooms only as ids" in caplog.text


@pytest.mark.parametrize(
    "mark", [{"next": "/?page=2"}, {"previous": "/?page=1"}, {"nextPageToken": "x"}, {"meta": {"total_pages": 3}}]
)
def test_a_lone_page_is_refused(mark, read):
    with pytest.raises(DaywiseError, match="only one page"):
        read(json.dumps({"results": [WHOLE]} | mark))


def test_markdown_becomes_text(read):
    abstract = "**Why** the `<script>` tag and Vec<T> matter: [slides](https://example.org)."
    [talk] = read(json.dumps([WHOLE | {"abstract": abstract}])).activities
    assert talk.description == "Why the <script> tag and Vec<T> matter: slides."


@pytest.mark.parametrize(
    "text",
    [
        "a0: &a0\n  - x\n" + "".join(f"a{k + 1}: &a{k + 1} [{f'*a{k}, ' * 9}]\n" for k in range(30)),
        "a:\n  " + "[" * 10**5,
        '{"a":' * 500 + "1" + "}" * 500,
        json.dumps({"sessions": [{"id": k, "title": "A", "sessions": [k + 1] * 99} for k in range(20)]}),
    ],
    ids=["aliases", "yaml", "json", "ids"],
)
def test_the_limits_hold(text, read):
    with pytest.raises(DaywiseError, match=r"limit|nesting depth"):
        read(text)


def scrambled(value, rng):
    if rng.random() < 0.08:
        return rng.choice([None, True, 5, -1e308, "", "s", "10:00", DAY, [], [[]], {}, HALL, [WHOLE], TIMES])
    if isinstance(value, dict):
        keys = ["sessions", "room", "day", "10:00", "tracks", "time", "id", "duration", "timezone"]
        return {rng.choice(keys) if rng.random() < 0.08 else key: scrambled(item, rng) for key, item in value.items()}
    return [scrambled(item, rng) for item in value * 2] if isinstance(value, list) else value


@pytest.mark.parametrize("name", SHAPES)
def test_a_scrambled_feed_gives_an_error_or_a_programme(name, read):
    rng = random.Random(name)
    for _ in range(30):
        with suppress(DaywiseError):
            assert read(json.dumps(scrambled(SHAPES[name], rng))).days
