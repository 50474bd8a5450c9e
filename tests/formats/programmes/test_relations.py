"""Who can get in and how activities relate: stated, guessed, corrected and written back."""

import io
from datetime import date, time, timedelta

import pytest
from samples import event, frab

from daywise.formats import write_programme
from daywise.formats.programmes.corrections import Correction, corrected
from daywise.programme import DaywiseError, State, Walks

HEADER = "Event name,Begins,Ends,Stage,Type,Details\n"


def listing(*rows):
    """Each row is a title, a day with a span of time, and optionally a room, a type and a description."""
    lines = []
    for title, when, *more in rows:
        day, span = when.split()
        start, end = (f"2027-07-{day} {wall}" for wall in span.split("-"))
        lines.append(",".join([f'"{title}"', start, end, *more, *[""] * (3 - len(more))]))
    return HEADER + "\n".join(lines)


def of(programme, field):
    return [getattr(activity, field) for activity in programme.activities]


def minutes(programme):
    return [activity.showings[0].duration // timedelta(minutes=1) for activity in programme.activities]


@pytest.mark.parametrize(
    ("title", "state"),
    [
        ("Pottery SOLD OUT", State.SOLD_OUT),
        ("[Full] Pottery", State.SOLD_OUT),
        ("Pottery - fully booked", State.SOLD_OUT),
        ("Sold out - Pottery", State.SOLD_OUT),
        ("Pottery fully booked", State.SOLD_OUT),
        ("Töpfern (ausgebucht)", State.SOLD_OUT),
        ("Patrons' tea (invitation only)", State.BY_INVITATION),
        ("Pottery (sign-up required)", State.NEEDS_BOOKING),
        ("CANCELLED: Pottery", State.CANCELLED),
        ("How we sold out", State.OPEN),
        ("Sold Out: a history of tickets", State.OPEN),
        ("THE BAND THAT SOLD OUT", State.OPEN),
        ("FULL stack pottery", State.OPEN),
        ("Backups (full, then incremental)", State.OPEN),
        ("Pottery (full day)", State.OPEN),
        ("Pottery (no booking required)", State.OPEN),
        ("Pottery with no TICKETS REQUIRED", State.OPEN),
    ],
)
def test_a_state_is_taken_from_a_title_only_where_it_stands_apart(title, state, read):
    assert read(frab(event(title))).activities[0].showings[0].state is state


@pytest.mark.parametrize(
    ("description", "state"),
    [
        ("Advance registration is required.", State.NEEDS_BOOKING),
        ("Come along, no registration required.", State.OPEN),
        ("They sold out every hall.", State.OPEN),
    ],
)
def test_prose_can_only_ask_for_a_booking(description, state, read):
    programme = read(listing(("Pottery", "23 10:00-11:00", "Barn", "", f'"{description}"')))
    assert programme.activities[0].showings[0].state is state


@pytest.mark.parametrize(
    ("title", "ages"),
    [
        ("Den building (ages 6-9)", (6, 9)),
        ("Den building 6-9yrs", (6, 9)),
        ("Stories for under 5s", (None, 4)),
        ("Late cabaret (18+)", (18, None)),
        ("Puppets, age 5 and under", (None, 5)),
        ("The next 5-10 years", (None, None)),
        ("Teaching 100+ beginners", (None, None)),
    ],
)
def test_ages_are_taken_from_a_title(title, ages, read):
    [activity] = read(frab(event(title))).activities
    assert (activity.min_age, activity.max_age) == ages


CONVENTION = """\
Game ID,Title,Start Date & Time,End Date & Time,Location,Room Name,Table Number,Maximum Players,Tickets Available,\
Cost $,Age Required,Attendee Registration?
G1,Moon Dice,2027-07-23 10:00,2027-07-23 12:00,Inn,Hall A,12,6,2,4,kids only (12 and under),"Yes, they can register"
G2,Moon Dice,2027-07-23 14:00,2027-07-23 16:00,Inn,Hall A,3--4,8,0,6,kids only (12 and under),"Yes, they can register"
G3,Star Cards,2027-07-23 10:00,2027-07-23 12:00,Inn,Hall A,HQ,4,4,0,Teen (13+),"No, this event is invite-only."
G4,Free Play,2027-07-23 10:00,2027-07-23 12:00,Inn,Hall A,,0,0,0,,"No, this event does not require tickets!"
"""


def test_each_showing_has_its_own_seats_price_state_and_table(read):
    programme = read(CONVENTION)
    assert [
        (showing.uid, showing.place, showing.seats, activity.price_of(showing), showing.state, showing.sitting)
        for activity, showing in programme.showings.values()
    ] == [
        ("G1", "Inn, Hall A, table 12", 6, 4, State.NEEDS_BOOKING, ""),
        ("G2", "Inn, Hall A, table 3–4", 8, 6, State.SOLD_OUT, ""),
        ("G3", "Inn, Hall A, HQ", 4, 0, State.BY_INVITATION, ""),
        ("G4", "Inn, Hall A", None, 0, State.OPEN, ""),
    ]
    assert of(programme, "max_age") == [12, None, None]


CRUISE = listing(
    ("Dinner (Group A)", "23 17:30-19:30", "Saloon"),
    ("Dinner (Group B)", "23 20:00-22:00", "Saloon"),
    ("Revue (Group B) - Sea Songs", "23 17:30-19:00", "Theatre"),
    ("Revue (Group A) - Sea Songs", "23 20:00-21:30", "Theatre"),
    ("Terrace Lunch", "23 11:30-14:30", "Terrace", "Dining"),
    ("The Naked Lunch", "23 12:00-13:00", "Theatre"),
    ("Quiz (Group C)", "23 15:00-16:00", "Theatre"),
)


def test_cohorts_meals_and_one_show_for_two_seatings(read):
    programme = read(CRUISE)
    assert of(programme, "cohort") == ["Group A", "Group B", "Group B", "Group A", "", "", ""]
    assert of(programme, "meal") == ["dinner", "dinner", "", "", "lunch", "", ""]
    assert of(programme, "one_of") == ["", "", "Revue - Sea Songs", "Revue - Sea Songs", "", "", ""]
    assert minutes(programme) == [75, 75, 90, 90, 45, 60, 60]


@pytest.mark.parametrize(
    ("first", "second", "same"),
    [
        ("Soldering (Day 1)", "Soldering (Day 2)", True),
        ("Soldering", "Soldering (repeat)", True),
        ("Soldering master class", "Soldering masterclass FULLY BOOKED", True),
        ("Soldering (1/2)", "Soldering (2/2)", True),
        ("Lightning talks day 1", "Lightning talks day 2", False),
        ("Learning C", "Learning C++", False),
        ("Soldering, part 1", "Soldering, part 2", False),
    ],
)
def test_repeats_under_other_titles_are_alternatives(first, second, same, read):
    one, other = of(read(listing((first, "23 10:00-11:00"), (second, "24 10:00-11:00"))), "one_of")
    assert one == other
    assert bool(one) == same


@pytest.mark.parametrize(
    ("titles", "parts", "whole"),
    [
        (("Kite workshop, part 1", "Kite workshop, part 2"), [1, 2], True),
        (("Kite tutorial", "Kite tutorial (continued)"), [1, 2], True),
        (("Owls: Part I", "Owls: Part II", "Owls: Part III"), [1, 2, 3], False),
        (("Chess Cup", "Chess Cup Semi-Finals", "Chess Cup Final"), [1, 2, 3], False),
        (("Saga - Session 1 of 2", "Saga - Session 2 of 2"), [1, 2], False),
        (("Owls, part 2", "Owls, part 1"), [0, 0], False),  # in an order that nobody can follow
        (("Owls, part 4", "The Final Frontier"), [0, 0], False),
    ],
)
def test_series(titles, parts, whole, read):
    programme = read(listing(*((title, f"2{day} 10:00-11:00") for day, title in enumerate(titles))))
    assert of(programme, "part") == parts
    assert set(of(programme, "all_parts")) == {whole}


@pytest.mark.parametrize(
    ("kind", "shared", "stay"), [("Talk", True, 60), ("Board game", False, 60), ("Poster", False, 10)]
)
def test_one_room_and_time(kind, shared, stay, read):
    programme = read(listing(("Moss", "23 10:00-11:00", "Barn", kind), ("Ferns", "23 10:00-11:00", "Barn", kind)))
    one, other = (showing.sitting for _, showing in programme.showings.values())
    assert one == other
    assert bool(one) == shared
    assert minutes(programme) == [stay, stay]


def test_a_posters_type_may_be_a_tag(read):
    posters = (event(title, id=title, more="<type>Poster</type>") for title in ("Moss", "Ferns"))
    assert minutes(read(frab(*posters))) == [10, 10]


def test_an_unknown_word_in_an_own_column_is_pointed_out(read, caplog):
    read("title,start,end,availability\nSoil,2027-07-23 10:00,11:00,gone")
    assert "row 2: availability takes one of open," in caplog.text


def test_a_room_where_things_overlap_has_no_sittings(read):
    rows = [("Moss", "23 10:00-11:00"), ("Ferns", "23 10:00-11:00"), ("Reeds", "23 10:30-12:00")]
    programme = read(listing(*((*row, "Barn") for row in rows)))
    assert not any(showing.sitting for _, showing in programme.showings.values())


def test_plenaries(read):
    programme = read(
        listing(
            ("Opening ceremony", "23 09:00-09:30", "Barn"),
            ("Keynote: Soil", "23 09:30-10:30", "Barn"),
            ("Welcome", "23 11:00-11:10", "Loft"),
            ("Giving a keynote without fear", "23 11:00-12:00", "Barn"),
            ("Closing the loop", "23 12:00-13:00", "Barn"),
            ("Stars", "23 17:00-18:00", "Barn", "Keynotes"),
        )
    )
    assert of(programme, "plenary") == [True, True, False, False, False, True]


@pytest.mark.parametrize(("title", "opens"), [("The Marsh Band", "24 00:00"), ("Print exhibition", "23 12:00")])
def test_a_set_over_the_rest_of_its_stage_is_a_slip_of_twelve_hours(title, opens, read):
    others = listing(*((f"Act {hour}", f"23 {hour}:00-{hour}:50", "Tent") for hour in (15, 20, 23)))
    showing = read(f"{others}\n{title},2027-07-23 12:00,2027-07-24 01:15,Tent,,").activities[-1].showings[0]
    assert f"{showing.opens:%d %H:%M} {showing.closes:%H:%M}" == f"{opens} 01:15"


def test_online_rooms_need_no_walk(read):
    rooms = ("Barn", "Zoom 2", "Loft / Zoom", "Virtual Reality Lab")
    programme = read(listing(*((room, "23 10:00-11:00", room) for room in rooms)))
    assert [Walks(programme).between("Barn", room) for room in rooms] == [0, 0, 300, 300]


@pytest.mark.parametrize(("start", "day_change"), [("10:00", time(5)), ("07:00", time(9))])
def test_a_late_day_change_holds_only_if_the_nights_run_that_long(start, day_change, read):
    clock = read(f"title,start,end,day_change\nSoil,2027-07-23 {start},2027-07-23 11:00,09:00").clock
    assert clock.day_change == day_change
    assert [moment.day for moment in clock.span(date(2027, 7, 23), time(4, 30), time(18))] == [23, 23]


def test_corrections_outlast_the_table_that_is_written(read):
    corrections = ["Terrace Lunch: meal=", "Quiz: availability=sold out", "Quiz: seats=12", "dining: max_age=9"]
    corrections += ["Naked: one_a_day=Matinees", "Naked: series=Beats", "Naked: part=2", "Naked: plenary=yes"]
    programme = read(CRUISE, correct=corrections)
    lunch, film, quiz = programme.activities[4:]
    assert (lunch.meal, lunch.max_age) == ("", 9)
    assert (film.one_a_day, film.series, film.part, film.plenary) == ("Matinees", "Beats", 2, True)
    assert (quiz.showings[0].state, quiz.showings[0].seats) == (State.SOLD_OUT, 12)
    two_tables = CONVENTION + CONVENTION.splitlines()[1].replace("G1", "G5")
    for original in (programme, read(two_tables)):
        table = io.StringIO()
        write_programme(table, original)
        assert read(table.getvalue()).activities == original.activities


def test_one_showing_can_be_corrected(read):
    programme = read(CONVENTION)
    game = corrected(programme, [Correction(programme.activities[0].showings[0].id, "price", "9")]).activities[0]
    assert [game.price, *map(game.price_of, game.showings)] == [9, 9, 6]


@pytest.mark.parametrize(
    ("correction", "cause"),
    [
        ("Quiz", "not a correction"),
        ("Quiz: colour=red", "no field 'colour'"),
        ("Quiz: meal=tea", "breakfast, lunch, dinner"),
        ("Bingo: seats=3", "Bingo"),
    ],
)
def test_a_bad_correction_names_its_cause(correction, cause, read):
    with pytest.raises(DaywiseError, match=cause):
        read(CRUISE, correct=[correction])


@pytest.mark.parametrize(
    "titles",
    [
        ("Moon Heist 1. Run", "Moon Heist 4. Run"),
        ("Moon Heist (1. pelautus)", "Moon heist, 2. pelautus/2. run"),
        ("Moon Heist, 1st showing", "Moon Heist - showing 2"),
    ],
)
def test_numbered_runs_are_one_thing_whatever_their_descriptions(titles, read):
    rows = [(title, f"2{day} 10:00-12:00", "Hall", "Larp", f"Run {day}.") for day, title in enumerate(titles, 3)]
    first, second = of(read(listing(*rows)), "one_of")
    assert first == second != ""


@pytest.mark.parametrize(("later_price", "is_series"), [(0, True), (2, False)])
def test_rounds_that_are_each_paid_for_are_heats_and_no_series(later_price, is_series, read):
    table = f"""Event name,Begins,Ends,Price,Details
Quick Draw Round 1,2027-07-23 10:00,2027-07-23 11:00,2,Draw fast.
Quick Draw Round 2,2027-07-23 12:00,2027-07-23 13:00,{later_price},Draw fast.
"""
    contest = read(table)
    assert all(of(contest, "series")) == is_series
    assert all(of(contest, "one_of")) != is_series


def test_the_crews_preparations_are_fillers(read):
    titles = ["Room setup for the ball", "Ball tech checks and warm-up", "Stage setup on a budget", "Sound check tips"]
    rows = [(title, "23 10:00-11:00") for title in titles]
    assert of(read(listing(*rows)), "filler") == [True, True, False, False]


def test_the_closing_of_a_side_stage_is_no_plenary(read):
    rows = [("Opening", "23 09:00-09:30", "Barn"), ("Closing session", "24 16:00-16:30", "Loft")]
    assert of(read(listing(*rows)), "plenary") == [True, True]
    assert of(read(listing(*rows, ("Closing", "24 17:00-17:30", "Barn"))), "plenary") == [True, False, True]


def test_a_description_may_have_paragraphs(read):
    table = listing(("Pottery", "23 10:00-11:00", "Barn", "Workshop", '"Bring clay.\n\nWear an apron."'))
    table = table.replace("2027-07-23 11:00", "11:00")
    [description] = of(read(table), "description")
    assert description.split() == ["Bring", "clay.", "Wear", "an", "apron."]
