"""Tables of rooms and of walks."""

import pytest
from builders import activity, programme, showing

from daywise.formats import Upload, with_rooms, with_travel
from daywise.programme import DaywiseError, Room

EVENT = programme(
    activity("a", showing("10:00-11:00"), showing("14:00-15:00")), activity("007", showing("10:00-11:00", "B"))
)


def table(text):
    return Upload(text.encode(), "table.csv")


def test_rooms_and_walks(caplog):
    found = with_rooms(EVENT, table("Room;Lat;Lon;Floor;Capacity\na;50,812;-4,38;2nd;1.200\nHotel;;;;\n"))
    assert found.rooms == (Room("A", 50.812, -4.38, 2, "", 1200), Room("Hotel"), Room("B"))
    assert "no room Hotel; this table lacks its B" in caplog.text
    assert with_travel(EVENT, table("from;to;minutes\na;B;2,5\n")).travel == {("A", "B"): 2.5}


@pytest.mark.parametrize(
    ("add", "text", "cause"),
    [
        (with_rooms, "room,latitude,longitude\nA,50,\n", "row 2: .*both a latitude"),
        (with_rooms, "room,floor\nA,1\nA,2\n", "row 3: .*twice"),
        (with_travel, "from,to,minutes\nA,B,-1\n", "row 2: a walk cannot"),
        (with_travel, "from,to,minutes\nA,B,2,5\n", "row 2: it has more cells"),
    ],
)
def test_bad_rooms_and_walks(add, text, cause):
    with pytest.raises(DaywiseError, match=f"^table.csv: {cause}"):
        add(EVENT, table(text))
