"""The fixture is invented, in the columns of the paper's Table 2."""

import csv
from datetime import UTC, datetime, timedelta

import pytest
from builders import activity, programme, showing

from daywise.evaluation.simulate import simulate_editions, simulate_programme
from daywise.formats import Upload
from daywise.formats.devir import Durations, anonymised, read_devir, read_private, write_devir
from daywise.formats.devir.layout import ENTITIES
from daywise.programme import Activity, Attendee, Clock, Crowd, DaywiseError, Level, Pick, Programme, Showing, Walks

SIGNING = "[['3: Autographs', '/type/3%3A+autographs'], ['Group Signing', '/type/3%3A+autographs/group+signing']]"
TABLES = {
    "event": [
        (2016, 1, "e1", "Owls", "", "", "", "2016-07-21 10:00:00", "2016-07-21 11:00:00", 60, "Deck", "", "[]", "[]"),
        (2017, 1, "e2", "Inkers", "/event/2", "Bring a <b>pen</b>", "", "2017-07-21 10:00:00", "2017-07-21 14:30:00",
         60, "Sails", "", SIGNING, "[['Held in: AA26', '/tag/aa26']]"),
        (2017, 1, "e3", "Robots", "", "", "", "2017-07-21 15:00:00", "2017-07-21 16:00:00", 90.0, "Deck", "", "", ""),
        (2017, 1, "e4", "No time", "", "", "", "2017-07-21 15:00:00", "2017-07-21 15:00:00", 0, "Deck", "", "", ""),
    ],
    "user": [("[2016, 2017]", 8, "user8", "/user8", "user8", ""), ("[2017.0]", 9, "user9", "/user9", "user9", "Hi")],
    "location": [
        ("[2016, 2017]", "Deck", "/venue/Deck", "1 Quay", 32.7, -117.16),
        ("[2017]", "Sails", "/venue/Sails", "2 Quay", 32.701, -117.16),
    ],
    "category": [("[2017]", "1: Programs", "/type/1", ""), ("[2017]", "Toys", "/type/1/toys", "/type/1/")],
    "tag": [("[2017.0]", "Ticketed", "/tag/t")],
    "event-user": [
        (2016, "e1", "/user8", "user8", 1), ("2017.0", "e2", "/user8", "user8", 1), (2017, "e3", "/user8", "user8", 0),
        (2017, "e3", "Private", "Private", 1), (2017, "e4", "/user9", "user9", 1),
    ],
    "user-user": [(2017, "/user8", "/user9", 1)],
    "event-category": [("e3", "Robots", "/type/1/toys", 1)],
    "event-tag": [("e3", "Robots", "/tag/t", 1)],
}  # fmt: skip


def save(folder, name="{}.csv".format, separator=","):
    matrix = [("", "/venue/Deck", "/venue/Sails"), ("/venue/Deck", 0, 7), ("/venue/Sails", 9.5, 0)]
    tables = {entity: [ENTITIES[entity], *rows] for entity, rows in TABLES.items()} | {"location-location": matrix}
    for entity, rows in tables.items():
        with (folder / name(entity)).open("w", newline="") as file:
            csv.writer(file, delimiter=separator).writerows(rows)
    return folder


@pytest.mark.parametrize("style", [(), (lambda entity: f"{entity.replace('-', '_').title()}s.tsv", "\t")])
def test_all_ten_entities_are_read(tmp_path, style, caplog):
    earlier, crowd = read_devir(save(tmp_path, *style))
    inkers, robots = crowd.programme.activities
    assert (earlier.programme.title, list(earlier)) == ("2016", [Attendee("user8", picks=(Pick("e1"),))])
    assert list(crowd) == [Attendee("user8", picks=(Pick("e2"),), friends=("user9",)), Attendee("user9")]
    assert (inkers.categories, inkers.tags) == (("3: Autographs > Group Signing",), ("Held in: AA26",))
    assert (robots.categories, robots.tags) == (("1: Programs > Toys",), ("Ticketed",))
    assert inkers.description == "Bring a pen"
    assert inkers.showings[0].opens == datetime(2017, 7, 21, 17, tzinfo=UTC)
    assert [(a.showings[0].duration.seconds, a.showings[0].drop_in) for a in (inkers, robots)] == [
        (3600, True),
        (3600, False),
    ]
    assert crowd.programme.travel == {("Deck", "Sails"): 7, ("Sails", "Deck"): 9.5}
    assert [(room.latitude, room.building) for room in crowd.programme.rooms] == [(32.7, "1 Quay"), (32.701, "2 Quay")]
    assert [entry.where for entry in crowd.programme.skipped] == ["row 5"]
    assert "left out 1 rows" in caplog.text


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("event", "[['Held", "[[['Held", r"event.csv: row 3: .* is not a list of \[name, link\] pairs"),
        ("event", "2016-07-21 10:00:00", "soon", "event.csv: row 2: 'soon' is not a date"),
        ("event-user", "event_id", "what", "event-user.csv: no column for event_id"),
        ("location", "32.7,", "132.7,", "location.csv: row 2: .* not on Earth"),
        ("location-location", "9.5", "far", "location-location.csv: row 3: .*'far' is not a number"),
    ],
)
def test_faults_name_their_file_and_row(tmp_path, file, old, new, message):
    path = save(tmp_path) / f"{file}.csv"
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(DaywiseError, match=message):
        read_devir(tmp_path)


def test_what_is_written_reads_back(tmp_path):
    editions = simulate_editions([simulate_programme(activities=60, year=year, seed=year) for year in (2026, 2027)], 30)
    write_devir(editions, tmp_path)
    assert len(list(tmp_path.glob("*.csv"))) == 10
    for before, after in zip(editions, read_devir(tmp_path), strict=True):
        facts = [
            (
                {a.id: (a.title, a.description, a.showings, a.categories, a.tags) for a in crowd.programme.activities},
                {p.id: ({k for k, level in p.levels.items() if level != Level.SKIP}, p.friends) for p in crowd},
                [Walks(crowd.programme).between(before.programme.rooms[0].name, r.name) for r in after.programme.rooms],
            )
            for crowd in (before, after)
        ]
        assert facts[0] == facts[1]
    with pytest.raises(DaywiseError, match="not empty"):
        write_devir(editions, tmp_path)


def test_the_repeated_hour_and_formulas_survive(tmp_path):
    opens = datetime(2027, 10, 31, 1, 30, tzinfo=UTC)  # the second 02:30 in Berlin
    talk = Activity("a", "=1+1", (Showing("", opens, opens + timedelta(hours=1), timedelta(hours=1)),))
    write_devir([Crowd.of(Programme("Night", Clock("Europe/Berlin"), (talk,)))], tmp_path)
    assert "'=1+1" in (tmp_path / "event.csv").read_text()
    assert read_devir(tmp_path)[0].programme.activities == (talk,)


def test_pseudonyms_link_editions_and_nothing_else():
    events = [programme(*(activity(f"a{k}", showing("10:00-11:00", day=day)) for k in range(30))) for day in (0, 400)]
    people = [Attendee(f"p{k}", ("a secret",), (Pick(f"a{k}", Level.MUST),), ("p0", "p1", "absent")) for k in range(30)]
    editions = [Crowd.of(event, people) for event in events]
    (first, second), (again, _) = (anonymised(editions, ["P0"]) for _ in range(2))
    alias = {person.picks[0].activity: person.id for person in first}
    assert list(first) == list(second) != list(again)
    assert first.attendees == tuple(f"user{k:06}" for k in range(1, 30))
    assert "a0" not in alias
    assert {(person.interests, person.friends) for person in first} == {((), (alias["a1"],))}


def test_only_a_plain_no_makes_someone_public():
    table = Upload(b"attendee,private\na,\nb,No\nc,yes\nd,ja\ne,x\n", "picks.csv")
    assert read_private(table) == {"c", "d", "e"}
    assert read_private(Upload(b"attendee\na\n", "list.csv")) == {"a"}


def test_the_duration_rules_apply_in_order(caplog):
    signing = {"categories": ("3: Autographs > Group",)}
    event = programme(
        activity("in the programme", showing("10:00-14:00", minutes=5), description="Duration: 9 min", **signing),
        activity("in the text", showing("10:00-14:00"), description="Running time: 1 hour 30 minutes.", **signing),
        activity("film", showing("10:00-14:00"), description="Doors open 15 minutes before.", **signing),
        activity("signing", showing("10:00-14:00"), **signing),
        activity("short signing", showing("10:00-10:40"), **signing),
        activity("panel", showing("10:00-14:00")),
    )

    def minutes(**rules):
        return [a.showings[0].duration.seconds // 60 for a in Durations(**rules).apply(event).activities]

    assert minutes(looked_up={"Film": 100, "in the text": 7}) == [5, 90, 100, 60, 40, 240]
    assert minutes(stated=False, by_category={"3: Autographs": 60, "group": 10}) == [5, 10, 10, 10, 10, 240]
    assert not caplog.text
    minutes(by_category={"Singings": 10})
    assert "match nothing: 'Singings'" in caplog.text
