from math import log, sqrt

import numpy as np
import pytest
from builders import activity, at, programme, showing

from daywise.evaluation.simulate import simulate_editions, simulate_programme
from daywise.formats import example
from daywise.formats.devir import write_devir
from daywise.insights import statistics, statistics_report
from daywise.insights.datasets.power_law import fit_power_law
from daywise.programme import Attendee, Crowd, Level, Pick, Room

FAIR = programme(
    activity("a", showing("10:00-10:30", "A"), categories=("Music > Jazz",), tags=("x", "y")),
    activity("b", showing("10:20-10:50", "B"), categories=("Music > Folk",), tags=("x",)),
    activity("c", showing("12:00-12:15", "A"), showing("12:00-12:15", "A", day=1)),
    activity("d", showing("09:00-09:30", "B", 10, day=1)),
    rooms=(Room("A", 50, 4),),
)


def person(name, picks, friends=""):
    return Attendee(name, picks=tuple(map(Pick, picks)), friends=tuple(friends))


CROWD = Crowd.of(
    FAIR,
    [
        person("p", "abcd", "qr"),
        person("q", "ab", "p"),
        person("r", "d"),
        Attendee("s", picks=(Pick("a"), Pick("a", Level.ATTENDED), Pick("b", Level.SKIP))),
    ],
)


@pytest.fixture(scope="module")
def edition():
    return statistics([CROWD], smallest=1).editions[0]


def test_totals(edition):
    assert (edition.attendees, edition.picks, edition.categories, edition.tags, edition.friendships) == (4, 8, 3, 2, 3)


def test_days(edition):
    # The first day's counts are 3, 2 and 1; the second's 1 and 1.
    assert [(d.activities, d.attendees, d.returning, d.picks.mean) for d in edition.days] == [
        (3, 3, 0, 2),
        (2, 2, 1, 1),
    ]
    assert edition.days[0].picks.deviation == pytest.approx(sqrt(2 / 3))


def test_picks_per_attendee_and_per_activity(edition):
    each = edition.per_attendee
    assert (each.mean, each.median, each.most) == (2, 1.5, 4)
    assert each.bins == ((0, 0, 0), (1, 1, 2), (2, 3, 1), (4, 7, 1))
    assert [(activity.id, picks) for activity, picks in edition.popular] == [("a", 3), ("b", 2), ("d", 2), ("c", 1)]


def test_a_slot_holds_whatever_touches_it(edition):
    first = {at("10:00"): 1, at("10:15"): 2, at("10:30"): 1, at("10:45"): 1, at("12:00"): 1}
    assert edition.parallel == first | {at("09:00", 1): 1, at("09:15", 1): 1, at("12:00", 1): 1}
    # p: 8 in 7 slots; q: 5 in 4; r and s: 2 in 2.
    assert edition.simultaneous == pytest.approx(17 / 15)


def test_friends(edition):
    friends = edition.friends
    assert (friends.attendees, friends.listed.mean, friends.listed.most) == (2, 1.5, 2)
    assert friends.overlap == pytest.approx((3 / 4 + 2 / 2) / 2)


def test_returning_attendees():
    crowds = [Crowd.of(FAIR, [person(name, "a") for name in names]) for names in ("pqr", "ps", "pqt")]
    found = statistics(crowds, smallest=1)
    assert (found.participation, [each.returning for each in found.editions]) == ((3, 1, 1), [0, 1, 2])


def test_required_attributes():
    found = {each.name: (each.verdict, each.count, each.total) for each in statistics([CROWD]).attributes}
    assert found["Coordinates"] == ("partly", 1, 2)
    assert found["Categories"] == ("partly", 2, 4)
    assert (found["History of picks"], found["Descriptions"]) == (("yes", 1, 1), ("no", 0, 4))


def test_by_default_nothing_is_said_of_a_few_people():
    hidden = statistics([CROWD]).editions[0]
    assert not (hidden.popular or hidden.per_attendee.bins or hidden.per_activity.bins or hidden.simultaneous)
    assert {hidden.friends.overlap, hidden.per_attendee.most, hidden.days[0].attendees} == {None}


@pytest.mark.parametrize("crowd", [CROWD, Crowd.of(FAIR)])
@pytest.mark.parametrize("smallest", [1, 5])
def test_a_report_survives_a_thin_data_set(crowd, smallest):
    assert "Required attributes" in statistics_report(statistics([crowd], smallest=smallest)).html()


def test_the_exponent_is_the_likeliest():
    counts, values = np.array([1] * 7 + [2] * 2 + [5]), np.arange(1, 10**5, dtype=float)
    likeliest = max(np.arange(2, 3, 0.01), key=lambda a: -a * log(2 * 2 * 5) - 10 * log((values**-a).sum()))
    assert fit_power_law(counts).alpha == pytest.approx(likeliest, abs=0.01)
    assert fit_power_law(counts[:9]) is None


def test_the_fit_finds_a_planted_tail():
    random = np.random.default_rng(0)
    drawn = random.zipf(2.5, 300_000)
    law = fit_power_law(np.concatenate([drawn[drawn >= 10], random.integers(1, 10, 3000)]))
    assert law.alpha == pytest.approx(2.5, abs=0.1)
    assert 10 <= law.start <= 20


def test_the_example_has_what_it_promises():
    festival = example()
    assert (len(festival.activities), len(festival.days), len(festival.rooms), festival.skipped) == (150, 3, 12, ())
    assert len(festival.activity("yoga").showings) == 3 and festival.activity("sauna").showings[0].drop_in
    assert all(room.capacity and room.latitude for room in festival.rooms)


def test_the_command_reads_a_devir_folder(daywise, tmp_path):
    programmes = [simulate_programme(activities=30, year=year) for year in (2016, 2017)]
    write_devir(simulate_editions(programmes, 50, returning=0.4), tmp_path)
    lines = daywise("stats", tmp_path, "--json").lines
    assert [line["attendees"] for line in lines if line["table"] == "participation"] == [60, 20]


def test_simulated_files_read_back_and_say_what_they_are(daywise, tmp_path):
    command = "simulate", tmp_path, "--activities", 40, "--attendees", 20, "--picks", 5, "--editions", 2, "--traces"
    assert daywise(*command).code == 0
    out = daywise(
        "stats", tmp_path / "programme.csv", "--picks", tmp_path / "picks.csv", "--history", tmp_path / "2026"
    ).out
    assert "Simulated attendees" in out and "2 editions" in out
    assert (tmp_path / "traces.csv").read_text("utf-8-sig").startswith("attendee,time,latitude,longitude,floor")
    picks = (tmp_path / "picks.csv").read_bytes()
    assert daywise("stats", tmp_path / "programme.csv", "--csv", tmp_path).code == 0
    assert (tmp_path / "picks.csv").read_bytes() == picks
    assert "not empty" in daywise(*command).err


def test_a_real_conference(daywise, data):
    folder = data / "conferences/chi2014"
    command = "stats", folder / "programme.csv", "--picks", folder / "picks.csv", "--timezone", "America/Toronto"
    totals = daywise(*command, "--json").lines[1]
    assert (totals["activities"], totals["attendees"], totals["picks"]) == (597, 347, 7226)


def test_a_pick_counts_on_the_day_and_at_the_time_of_its_own_showing():
    repeat = activity("repeat", showing("10:00-11:00"), showing("10:00-11:00", day=1))
    event = programme(repeat, activity("rival", showing("10:00-11:00")))
    person = Attendee(picks=(Pick("rival"), Pick("repeat", start=at("10:00", 1))))
    [edition] = statistics([Crowd.of(event, [person])], smallest=1).editions
    assert [(day.attendees, day.picks.mean) for day in edition.days] == [(1, 1), (1, 1)]
    assert edition.simultaneous == 1
