"""One small invented event in each format that Daywise reads."""

import io

import orjson


def frab(*events, day="2027-07-23", conference=""):
    return (
        f"<schedule><conference><title>Demo</title>{conference}</conference>"
        f'<day date="{day}"><room name="Hall">{"".join(events)}</room></day></schedule>'
    )


def event(title="Soil", start="10:00", duration="01:00", id="1", more=""):
    fields = f"<title>{title}</title><start>{start}</start><duration>{duration}</duration>{more}"
    return f'<event id="{id}">{fields}</event>'


def calendar(*events, head=""):
    body = "".join(f"BEGIN:VEVENT\n{event}\nEND:VEVENT\n" for event in events)
    return f"BEGIN:VCALENDAR\nVERSION:2.0\n{head}{body}END:VCALENDAR\n".replace("\n", "\r\n")


def workbook(sheets, change=None):
    from openpyxl import Workbook

    book, file = Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    if change:
        change(book)
    book.save(file)
    return file.getvalue()


_HTML = "<p>Worms &amp; roots</p>"
_SESSION = {"id": "1", "title": "Soil", "description": _HTML, "startsAt": "2027-07-23T10:00:00"}
_SESSION |= {"endsAt": "2027-07-23T11:00:00"}
_ITEM = {"id": "1", "title": "Soil", "desc": _HTML, "loc": ["Hall"], "mins": "60"}
_TALK = {"id": 1, "title": "Soil", "date": "2027-07-23T10:00:00+02:00", "start": "10:00", "duration": "01:00"}
_TALK |= {"abstract": _HTML, "track": "Earth", "persons": [{"public_name": "Ada Moss"}]}
_JSON = {
    "schedule.json": {"schedule": {"conference": {"days": [{"date": "2027-07-23", "rooms": {"Hall": [_TALK]}}]}}},
    "sessionize all": {
        "sessions": [_SESSION | {"roomId": 5, "speakers": ["s"], "categoryItems": [9]}],
        "rooms": [{"id": 5, "name": "Hall"}],
        "speakers": [{"id": "s", "fullName": "Ada Moss"}],
        "categories": [{"title": "Track", "items": [{"id": 9, "name": "Earth"}]}],
    },
    "sessionize grid": [{"rooms": [{"sessions": [_SESSION | {
        "room": "Hall",
        "speakers": [{"name": "Ada Moss"}],
        "categories": [{"name": "Track", "categoryItems": [{"name": "Earth"}]}],
    }]}]}],
    "conclar": [_ITEM | {
        "datetime": "2027-07-23T08:00:00.000Z",
        "people": [{"name": "Ada Moss"}],
        "tags": [{"label": "Earth", "category": "Track"}],
    }],
    "flat json": [{
        "id": 1, "name": "Soil", "event_start": "2027-07-23 10:00", "event_end": "2027-07-23 11:00", "venue": "Hall",
        "description": _HTML, "event_type": "Earth", "speakers": [{"name": "Ada Moss"}],
    }],
}  # fmt: skip
_KONOPAS = _ITEM | {"date": "2027-07-23", "time": "10:00", "people": [{"id": "7"}], "tags": ["track:Earth"]}
_ESCAPED = "&lt;p&gt;Worms &amp;amp; roots&lt;/p&gt;"
_MORE = f"<abstract>{_ESCAPED}</abstract><track>Earth</track><persons><person>Ada Moss</person></persons>"
_SHEET = [
    ["Sessions"],
    ["ID", "Title", "Start Date & Time", "End Date & Time", "Type", "Description (optional)", "Speakers", "Venue"],
    [1, "Soil", "7/23/2027 10:00 AM", "7/23/2027 11:00 AM", "Earth", _HTML, "Ada Moss", "Hall"],
]
SAMPLES = {name: orjson.dumps(document) for name, document in _JSON.items()} | {
    "frab": frab(event(more=_MORE)).encode(),
    "konopas": b'var program = [%b];\nvar people = [{"id": "7", "name": ["Ada", "Moss"]}];' % orjson.dumps(_KONOPAS),
    "pretalx calendar": calendar(
        "UID:1\nSUMMARY:Soil - Ada Moss\nDTSTART;TZID=Europe/Berlin:20270723T100000\nDURATION:PT1H\nLOCATION:Hall\n"
        "CATEGORIES:Earth\nDESCRIPTION:<p>Worms &amp\\; roots</p>\nRRULE:FREQ=DAILY;COUNT=1",
        head="PRODID:-//pretalx//example.org//\n",
    ).encode(),
    "csv": "\n".join(",".join(map(str, row)) for row in _SHEET).encode(),
    "workbook": workbook({"Notes": [["Fill in the next sheet"]], "Sessions": _SHEET}),
}
