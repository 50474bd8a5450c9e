import pytest
from samples import event, frab

from daywise.formats import example, read_programme

ZONE = "--timezone", "Europe/Berlin"


@pytest.fixture
def schedule(tmp_path):
    def write(name, *events):
        (path := tmp_path / name).write_text(frab(*events), encoding="utf-8")
        return path

    return write


def test_inspect_lists_every_entry_and_its_guesses(daywise, schedule):
    path = schedule("a.xml", event("Quilt exhibition \x9b2J", duration="08:00"), event("Vague", "TBA"), event("Lunch"))
    [report] = daywise("inspect", path, *ZONE, "--json").lines
    assert [(s["start"], s["duration"], s["filler"]) for s in report["showings"]] == [
        ("2027-07-23T10:00:00+02:00", 30, False),
        ("2027-07-23T10:00:00+02:00", 60, True),
    ]
    assert report["skipped"] == [{"where": "line 1 (Vague)", "reason": "'TBA' is not a date or a time"}]
    shown = daywise("inspect", path, *ZONE).out
    assert all(text in shown for text in ("Drop-ins", "30 min", "Never recommended", "Vague")) and "\x9b" not in shown


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["absent.xml"], "absent.xml: No such file"),
        (["example", "--column", "title"], "--column"),
        (["example", "--first-day", "10:00"], "--first-day"),
    ],
)
def test_bad_input_exits_2(daywise, words, cause):
    ran = daywise("inspect", *words)
    assert ran.code == 2 and cause in ran.err


def test_convert_loses_nothing_and_overwrites_nothing(daywise, tmp_path):
    table, rooms = tmp_path / "mine.csv", tmp_path / "mine-rooms.csv"
    assert daywise("convert", "example", table).code == 0
    assert read_programme(table, rooms=rooms) == example()
    table.unlink()
    rooms.write_text("corrections")
    assert daywise("convert", "example", table).code == 2
    assert rooms.read_text() == "corrections" and not table.exists()


def test_diff_for_everyone_and_for_one_attendee(daywise, schedule):
    old = schedule("old.xml", event("Soil"), event("Stars", "12:00", id="2"), event("Seas", "14:00", id="3"))
    new = schedule("new.xml", event("Soil", "11:00", id="7"), event("Seas", "15:00", id="3"))
    assert "0 added, 1 cancelled, 2 retimed, 0 moved" in daywise("diff", old, new, *ZONE).out
    [mine] = daywise("diff", old, new, *ZONE, "--like", "Soil", "--must", "Stars", "--skip", "Seas", "--json").lines
    assert [[change["title"] for change in mine[kind]] for kind in ("cancelled", "retimed")] == [["Stars"], ["Soil"]]
    assert [visit["title"] for visit in mine["plan"]["dropped"]] == ["Soil", "Stars"]
    assert [(visit["activity"], visit["start"]) for visit in mine["plan"]["new"]] == [
        ("7", "2027-07-23T11:00:00+02:00")
    ]
