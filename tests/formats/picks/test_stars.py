"""Picks from other apps' exports, in the shapes that those apps write."""

import zlib
from base64 import urlsafe_b64encode
from dataclasses import replace

import orjson
import pytest
from builders import activity, at, programme, showing
from samples import calendar

from daywise.formats import Upload, parse_stars, read_picks
from daywise.programme import DaywiseError, Level, Pick

GUID = "0c8b0cb4-6cf9-5ff8-928a-0a0f49558c48"
EVENT = programme(
    activity("17", replace(showing("10:00-11:00"), uid=GUID), title="Soil", link="https://example.org/talk/ABC/"),
    activity("18", showing("10:00-11:00"), showing("14:00-15:00"), title="Stars"),
)
TEN = "DTSTART:20270723T100000Z\nDURATION:PT1H"


def giggity(**lists):
    packed = {
        name: urlsafe_b64encode(zlib.compress(orjson.dumps(ids))).decode().rstrip("=") for name, ids in lists.items()
    }
    return "https://ggt.gaa.st/#url=https%3A%2F%2Fexample.org" + "".join(f"&{k}={v}" for k, v in packed.items())


@pytest.mark.parametrize(
    "export",
    [
        calendar(f"UID:pretalx-demo-ABC@example.org\nSUMMARY:Dirt - Ada\nURL:https://example.org/talk/ABC/\n{TEN}"),
        calendar(f"UID:pretalx-demo-ABC@example.org\nSUMMARY:Soil - Ada\n{TEN}", head="PRODID:-//pretalx//x//\n"),
        calendar(f"UID:{GUID}\nSUMMARY:Renamed since\n{TEN}"),
        calendar(f"UID:17@2027@be.digitalia.fosdem\nSUMMARY:Renamed since\n{TEN}"),
        '{"lectures": [{"lecture_id": "17", "title": "Soil", "starts_at": "2027-07-23T12:00:00+02:00"}]}',
        giggity(see=[17]),
        f"My picks: {giggity(see=[GUID])}\n",
    ],
)
def test_each_apps_export(export):
    assert parse_stars(export.encode(), EVENT) == [Pick("17")]
    assert read_picks(Upload(export.encode(), "stars"), EVENT).attendee("you").picks == (Pick("17"),)


def test_a_star_on_a_repeat_names_its_showing():
    export = calendar("UID:x\nSUMMARY:Stars\nDTSTART:20270723T140000Z")
    assert parse_stars(export.encode(), EVENT) == [Pick("18", start=at("14:00"))]


def test_giggitys_link_is_read_without_fetching_and_hidden_items_are_skips(caplog):
    crowd = read_picks(giggity(see=[17, 99], **{"del": [18]}), EVENT)
    assert crowd.attendee("you").picks == (Pick("17"), Pick("18", Level.SKIP))
    assert "perhaps cancelled: '99'" in caplog.text


def test_another_events_stars_are_not_taken_for_these():
    export = calendar("UID:17@2026@be.digitalia.fosdem\nSUMMARY:Soil\nDTSTART:20260723T100000Z")
    with pytest.raises(DaywiseError, match="none of its starred items"):
        parse_stars(export.encode(), EVENT)
