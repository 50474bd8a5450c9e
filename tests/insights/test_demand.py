import csv
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from builders import activity, at, programme, showing
from lxml import html

from daywise.evaluation.simulate import simulate_crowd, simulate_programme
from daywise.formats import write_picks, write_programme, write_rooms
from daywise.guide import Guide
from daywise.insights import demand_report, forecast, preview, preview_report
from daywise.insights.demand.stand_ins import draw_stand_ins
from daywise.insights.demand.wants import wants
from daywise.programme import Attendee, Crowd, DaywiseError, Level, Pick, Room

ROOMS = (Room("Small", building="East", capacity=10), Room("Large", building="West", capacity=100))
JAZZ, OWLS = activity("jazz", showing("10:00-11:00", "Small")), activity("owls", showing("10:00-11:00", "Large"))
BREAD = activity("bread", showing("11:30-12:00", "Large"))
FAIR = programme(JAZZ, OWLS, BREAD, rooms=ROOMS)


class Flat:
    """Gives picks 1, and everything else one chance."""

    def __init__(self, evidence, chance):
        self.ids, self.chance = evidence.programme.ids, chance

    def score(self, people):
        return np.array(
            [[1 if name in person.levels else self.chance for name in self.ids] for person in people], float
        )


def guide(made, *groups, chance=0):
    """From (how many, *picks)."""
    picks = [tuple(p if isinstance(p, Pick) else Pick(p) for p in own) for count, *own in groups for _ in range(count)]
    crowd = Crowd.of(made, (Attendee(f"person-{k}", picks=own) for k, own in enumerate(picks)))
    return Guide(made, crowd, method=lambda evidence: Flat(evidence, chance))


def people(demand):
    return {each.activity.id: each.people for each in demand.showings}


def test_nobody_is_in_two_rooms_at_once():
    demand = forecast(guide(FAIR, (20, Pick("jazz", Level.MUST), "owls"), (10, "owls")))
    assert [(each.wanted, each.people, each.over) for each in demand.showings[:2]] == [(20, 20, 10), (30, 10, 0)]
    assert demand.crowded == set(JAZZ.showings)


def test_it_scales_to_the_expected_crowd_with_wilsons_range():
    demand = forecast(guide(FAIR, (20, "jazz"), (80, "owls"), (7,)), 1000, sample=100)
    jazz = demand.showings[0]
    assert (demand.known, demand.planned, jazz.people) == (100, 100, 200)
    assert (jazz.low, jazz.high) == (143, 273)  # scipy.stats.binomtest(20, 100).proportion_ci(0.9, "wilson")


def test_the_work_is_bounded_and_seeded():
    made, many = [], guide(FAIR, (3000, "jazz"), (1000, "owls"))
    demand = forecast(many, sample=100, progress=lambda plans, total: made.append(total) or plans)
    assert (made, demand.known, demand.planned) == ([100], 4000, 100)
    assert demand.showings[0].low <= 3000 <= demand.showings[0].high
    assert forecast(many, sample=100) == demand


def test_ready_made_plans_are_used_as_they_are():
    few = guide(FAIR, (40, "jazz"))
    plans = {name: few.plan(Attendee(name, picks=(Pick("owls"),))) for name in few.crowd.attendees[:10]}
    assert people(forecast(few, plans=plans, followed=True)) == {"jazz": None, "owls": 40, "bread": None}


def test_a_recommendation_counts_by_its_chance_unless_plans_are_followed():
    keen = guide(FAIR, (200, "owls"), chance=0.5)
    assert people(forecast(keen, followed=True))["bread"] == 200
    assert 80 <= people(forecast(keen))["bread"] <= 120


@pytest.mark.parametrize("expected", [None, 10_000])
def test_small_groups_are_hidden_however_large_they_scale(expected):
    demand = forecast(guide(FAIR, (4, "jazz", "owls", "bread"), (30, "owls")), expected)
    assert (people(demand)["jazz"], people(demand)["bread"], demand.showings[0].wanted) == (None, None, None)
    assert not (demand.clashes or demand.room_flows or demand.building_flows or demand.swaps)
    assert JAZZ.showings[0] not in demand.crowded


def test_one_person_cannot_be_found_by_subtraction():
    def tables(both):
        crowd = guide(FAIR, (both, Pick("jazz", Level.MUST), "owls", "bread"), (21 - both, "owls"))
        return demand_report(forecast(crowd)).tables

    assert tables(10) == tables(11) != tables(15)


def test_an_empty_crowd_gives_a_report_without_figures():
    demand = forecast(guide(FAIR), 500)
    assert set(people(demand).values()) == {None}
    assert "plans of 0 people" in demand_report(demand).html()


def test_clashes_allow_for_repeats_tickets_and_walks():
    twice = activity("twice", showing("10:00-11:00", "Large"), showing("14:00-15:00", "Large"))
    tight = activity("tight", showing("11:05-12:00", "Large"))
    groups = (30, "jazz", "twice"), (5, "jazz", Pick("twice", start=at("10:00"))), (10, "jazz", "tight")
    found = forecast(guide(programme(JAZZ, twice, tight, rooms=ROOMS), *groups)).clashes
    assert [(c.first.id, c.second.id, c.people, c.overlap) for c in found] == [
        ("jazz", "tight", 10, False),
        ("jazz", "twice", 5, True),
    ]


def test_a_swap_counts_those_who_lose_a_seat_too():
    (swap,) = forecast(guide(FAIR, (40, "jazz"), (15, "owls"))).swaps
    assert ([f.activity for f in swap.up], [f.activity for f in swap.down], swap.seats) == ([JAZZ], [OWLS], 30 - 5)
    assert not forecast(guide(FAIR, (40, "jazz"), (45, "owls"))).swaps


def test_a_showings_own_seats_go_before_its_rooms_and_no_swap_adds_to_them():
    few_seats = replace(JAZZ, showings=(replace(JAZZ.showings[0], seats=4),))
    demand = forecast(guide(programme(few_seats, OWLS, rooms=ROOMS), (40, "jazz")))
    assert {each.activity.id: each.over for each in demand.showings}["jazz"] == 36
    assert not demand.swaps


def test_all_swaps_together_double_book_no_room_and_gain_what_they_say():
    made = simulate_programme(activities=80, days=1, rooms=8, drop_ins=0)
    crowd = simulate_crowd(made, 150, picks=5)
    demand = forecast(Guide(made, crowd, method=lambda evidence: Flat(evidence, 0)), 1500, sample=150, smallest=1)
    moved = {f: room for s in demand.swaps for part, room in ((s.up, s.large), (s.down, s.small)) for f in part}
    rooms = {room.name: room for room in made.rooms}
    after = [(moved.get(f, rooms[f.showing.room]), f) for f in demand.showings]
    booked = sorted((room.name, f.showing.opens, f.showing.closes) for room, f in after)
    assert all(a[0] != b[0] or a[2] <= b[1] for a, b in pairwise(booked))
    short = sum(max(0, f.at_once - room.capacity) for room, f in after)
    assert demand.seats_short - short == sum(swap.seats for swap in demand.swaps) > 0


def test_a_drop_in_is_full_only_at_its_peak():
    stall = activity("stall", showing("10:00-12:00", "Small", 30))
    early, late = (Pick("stall", start=at(clock)) for clock in ("10:00", "11:00"))
    busy = activity("busy", showing("10:00-11:00", "Small"))
    made = programme(stall, busy, activity("later", showing("10:30-12:00", "Small")), rooms=ROOMS)
    found = forecast(guide(made, (10, early, "later"), (10, late, "busy"))).showings[0]
    assert (found.people, found.at_once, found.over) == (20, 10, 0)


def test_flows_are_by_changeover():
    demand = forecast(guide(FAIR, (15, "jazz", "bread"), (10, "owls", "bread")))
    assert [(f.time, f.origin, f.target, f.people) for f in demand.room_flows] == [(at("11:00"), "Small", "Large", 15)]
    assert [(f.origin, f.target, f.people) for f in demand.building_flows] == [("East", "West", 15)]


def test_a_preview_shows_what_a_repeat_brings():
    repeated = replace(OWLS, showings=(*OWLS.showings, showing("14:00-15:00", "Large")))
    change = preview(guide(FAIR, (20, Pick("jazz", Level.MUST), "owls")), programme(JAZZ, repeated, BREAD))
    assert (change.better, change.worse, len(change.before.clashes), len(change.after.clashes)) == (20, None, 1, 0)
    assert change.after.seats_short == 10
    assert preview_report(change).tables["changes"].rows == (("owls", at("14:00"), "Large", "added", 0, 20, 0, 0),)


def test_stand_ins_smooth_chance_away_but_keep_a_real_favourite():
    made = programme(*(activity(f"talk-{k}", showing("10:00-11:00")) for k in range(40)))
    random = np.random.default_rng(0)

    def shares(favourite):
        groups = [(1, *favourite, *random.choice(made.ids[1:], 4, replace=False).tolist()) for _ in range(30)]
        few = guide(made, *groups, chance=0.1)
        crowds = list(few.crowd), draw_stand_ins(few, list(few.crowd), 600, random)
        return [np.mean([[name in wants(person) for name in made.ids] for person in each], 0) for each in crowds]

    real, imagined = shares([])
    assert imagined.std() < 0.7 * real.std()
    assert imagined.sum() == pytest.approx(4, rel=0.1)
    assert shares(["talk-0"])[1][0] > 0.9


@pytest.mark.parametrize("options", [{"expected": 0}, {"sample": 0}, {"smallest": 0}, {"seed": -1}])
def test_nonsense_is_refused(options):
    with pytest.raises(DaywiseError):
        forecast(guide(FAIR, (5, "jazz")), **options)


def test_the_command_gives_the_same_figures_everywhere_and_text_stays_text(daywise, tmp_path):
    title = "=1+1 <script>$x$</script>"
    made = programme(replace(JAZZ, title=title), OWLS, BREAD, rooms=ROOMS)
    files = [tmp_path / name for name in ("programme.csv", "rooms.csv", "picks.csv")]
    write_programme(files[0], made)
    write_rooms(files[1], made)
    write_picks(files[2], guide(made, (35, "jazz"), (10, "owls")).crowd)
    command = "demand", files[0], "--rooms", files[1], "--picks", files[2]
    summary, first, *_ = daywise(*command, "--json", "--csv", tmp_path / "out", "--html", tmp_path / "r.html").lines
    assert (summary["planned"], first["activity"], first["people"], first["over"]) == (45, "jazz", 35, 25)
    row = next(csv.DictReader((tmp_path / "out/demand-forecast.csv").read_text("utf-8-sig").splitlines()))
    assert (row["people"], row["title"][0]) == ("35", "'")
    page = html.parse(tmp_path / "r.html")
    assert page.xpath("//td")[0].text == title
    assert not page.xpath("//script") and {source[:5] for source in page.xpath("//@src")} == {"data:"}
    assert title in daywise(*command).out
    assert "Before and after" in daywise(*command, "--revised", files[0]).out
    assert "fewer than the 45 attendees" in daywise(*command, "--expected", 10).err
