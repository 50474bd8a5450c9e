"""Grids and lists as people lay them out, in CSV, workbooks and web pages."""

import random
from datetime import date, time

import pytest
from samples import workbook

from daywise.formats.messages.places import causes
from daywise.programme import DaywiseError

FIRST = date(2027, 7, 23)  # a Friday
DAY = [
    "23 09:00-10:00 Barn: Bees",
    "23 09:00-10:00 Loft: Comets",
    "23 12:00-13:30 : Lunch",
    "23 13:30-15:00 Barn: Owls",
    "23 13:30-15:00 Loft: Soil",
]
TWO_DAYS = ["23 09:00-10:00 Barn: Bees", "23 09:00-10:00 Loft: Owls", "24 09:00-10:00 Loft: Soil"]


@pytest.fixture
def listed(read):
    def lines(content, **options):
        found = read(content, **{"first_day": FIRST} | options)
        showings = [(s, a) for a in found.activities for s in a.showings]
        return sorted(f"{s.opens:%d %H:%M}-{s.closes:%H:%M} {s.room}: {a.title}" for s, a in showings)

    return lines


@pytest.mark.parametrize(
    "text",
    [
        "Time,Barn,Loft\n9:00-10:00,Bees,Comets\n12:00-1:30,Lunch,\n1:30-3:00,Owls,Soil\n",
        "Our fair\n\n;Barn;Loft\n9.00 – 10.00;Bees;Comets\n;;\n12.00 – 13.30;Lunch;Lunch\n13.30 – 15.00;Owls;Soil\n",
        "From\tTo\tBarn\tLoft\n9am\t10am\tBees\tComets\nnoon\t1:30pm\tLunch\t-\n1:30pm\t3pm\tOwls\tSoil\n",
        "|Heure|Barn|Loft|\n|-|-|-|\n|9h à 10h|Bees|Comets|\n|12h-13h30||Lunch|\n|13h30-15h|Owls|Soil|\n",
        "Room,09:00-10:00,12:00-13:30,13:30-15:00\nBarn,Bees,Lunch,Owls\nLoft,Comets,Lunch,Soil\n",
        "Time,Barn,Loft,Notes\n9-10,Bees,Comets,Keys\n12-1:30,Lunch,,\n1:30-2,Owls,Soil,\n2-3,Owls,cont.,\n",
        "Zeit,Barn_Titel,Barn_Typ,Loft_Titel,Loft_Typ\n09:00-10:00,Bees,A,Comets,A\n12:00-13:30,Lunch,,,\n"
        "13:30-15:00,Owls,B,Soil,A\n",
        ",Barn,,Loft,\nTime,Title,Speaker,Title,Speaker\n9:00-10:00,Bees,Ann,Comets,Bo\n12:00-13:30,Lunch,,,\n"
        "13:30-15:00,Owls,Cy,Soil,Di\n",
        "Barn,Loft\n9:00-10:00 Bees,Comets (9:00-10:00)\n12:00-13:30 Lunch,12:00-13:30 Lunch\n"
        '"Owls\n13:30-15:00",13:30-15:00: Soil\n',
        "Time,Barn,Loft\n9-10,Bees,Comets\n12:00-13:30 Lunch,,\n13:30-15:00,Owls,Soil\n",
        "time,speaker_name,talk_title,Padding,Where\n9-10,a,Bees,x,Barn\n9-10,b,Comets,y,Loft\n12-13:30,,Lunch,,\n"
        "13:30-15,c,Owls,,Barn\n13:30-15,d,Soil,,Loft\n",
        "Barn,Loft\n9:00-10:00\nBees,Comets\n12:00-13:30\nLunch\n13:30-15:00\nOwls,Soil\n",
        "Wann,Wo,Thema\n09:00-10:00,Barn,Bees\n09:00-10:00,Loft,Comets\n12:00-13:30,,Lunch\n13:30-15:00,Barn,Owls\n"
        "13:30-15:00,Loft,Soil\n",
        "Time,Room,Title\n9:00-10:00,Barn,Bees\n,Loft,Comets\n12:00-1:30,Lunch,\n1:30-3:00,Barn,Owls\n,Loft,Soil\n",
    ],
)
def test_one_day_however_it_is_typed(text, listed):
    assert listed(text) == DAY


@pytest.mark.parametrize(
    "text",
    [
        "Friday 23 July\nTime,Barn,Loft\n9-10,Bees,Owls\n\nSaturday 24 July\nTime,Loft,Barn\n9-10,Soil,\n",
        "Time,Barn,Loft\nVendredi,,\n9-10,Bees,Owls\nSamedi,,\n9-10,,Soil\n",
        "Day 1,Barn,Loft\n9:00-10:00,Bees,Owls\nDay 2,Barn,Loft\n9:00-10:00,,Soil\n",
        "Day,Time,Barn,Loft\n1,9-10,Bees,Owls\n2,9-10,,Soil\n",
        "Day,Time,Barn,Loft\n23,9-10,Bees,Owls\n24,9-10,,Soil\n",
        ",Fri 7/23,,Sat 7/24,\nTime,Barn,Loft,Barn,Loft\n9-10,Bees,Owls,,Soil\n",
        "Freitag,,,Samstag,,\nZeit,Barn,Loft,Zeit,Barn,Loft\n9-10,Bees,Owls,9-10,,Soil\n",
        "Time,Barn,Loft\n9-10,Bees,Owls\n\nTime,Barn,Loft\n9-10,,Soil\n",
        "Time,Title,Room\nDay 1: venerdì 23 luglio 2027\n9-10,Bees,Barn\n9-10,Owls,Loft\n24.07.2027\n9-10,Soil,Loft\n",
        "Date,Time,Title,Room\n23 lipca,9-10,Bees,Barn\n,9-10,Owls,Loft\n24 lipca,9-10,Soil,Loft\n",
        "Stage,Friday,Saturday\nBarn,Bees 9:00-10:00,\nLoft,Owls (9:00-10:00),9:00-10:00 Soil\n",
        "Day,Barn,Loft\nFriday,Bees 9:00-10:00,Owls 9:00-10:00\nSaturday,,Soil 9:00-10:00\n",
        "Datum,Beginn,Ende,Raum,X\n2027-07-23,9:00,10:00,Barn,Bees\n2027-07-23,9:00,10:00,Loft,Owls\n"
        "2027-07-24,9:00,10:00,Loft,Soil\n",
    ],
)
def test_two_days_however_they_are_marked(text, listed):
    assert listed(text) == TWO_DAYS


def test_rooms_may_stand_left_of_the_times(listed):
    assert listed("Hall B,Hall A,Time\nOwls,Bees,9-10\n") == [
        "23 09:00-10:00 Hall A: Bees",
        "23 09:00-10:00 Hall B: Owls",
    ]


def test_days_across_have_no_rooms(listed):
    assert listed("Time,Fri,Sat\n9-10,Bees,Soil\n") == ["23 09:00-10:00 : Bees", "24 09:00-10:00 : Soil"]


def test_rows_between_labelled_hours_are_steps_of_time(listed):
    text = "Time,Hall A,Hall B\n22:00,Bees,\n,,Owls\n23:00,Soil,\n,,\n00:00,,\n,,Comets\n"
    starts = [(line[:8], line.split()[-1]) for line in listed(text)]
    assert starts == [("23 22:00", "Bees"), ("23 22:30", "Owls"), ("23 23:00", "Soil"), ("24 00:30", "Comets")]


def test_parts_that_run_at_the_same_times_are_rooms_if_they_have_captions_and_otherwise_days(listed, caplog):
    assert listed("petek 23. 07.\nBarn\n9-10,Bees\nLoft\n9-10,Owls\n") == TWO_DAYS[:2]
    day = "".join(f"Act {hour},Barn,{hour}:00\n" for hour in range(14, 18))
    assert [line[:2] for line in listed(f"Act,Stage,Time\n{day},,\n{day}")] == ["23"] * 4 + ["24"] * 4
    assert "one day after another" in caplog.text


def test_a_sheet_for_each_room(listed):
    header = ["Time", "Friday", "Saturday"]
    book = workbook({"Barn": [header, ["9-10", "Bees", None]], "Loft": [header, ["9-10", "Owls", "Soil"]]})
    assert listed(book) == TWO_DAYS


def test_a_merged_cell_lasts_through_a_pause_but_a_repeated_one_does_not(listed):
    page = """<!DOCTYPE html><table><tr><th>Time<th>Barn<th>Loft
        <tr><td>10:15-11:00<td rowspan=2>Bees<td>Owls <tr><td>11:15-12:00<td>Owls</table>"""
    assert listed(page) == ["23 10:15-11:00 Loft: Owls", "23 10:15-12:00 Barn: Bees", "23 11:15-12:00 Loft: Owls"]


def test_merged_cells_are_long_sessions_and_plenaries(listed):
    rows = [
        ["Time", "Barn", "Loft"],
        [time(9), "Opening", None],
        [time(10), "Bees", "Owls"],
        [time(11), None, "Soil"],
        [time(12), "Lunch", None],
    ]

    def merge(book):
        for cells in ("B2:C2", "B3:B4", "B5:C5"):
            book["Sat 24 July"].merge_cells(cells)

    page = """<!DOCTYPE html><h1>Fair, 23-25 July 2027</h1><h2>Sat 24 July</h2><h3>Morning</h3><table>
        <tr><th>Time<th>Barn<th>Loft <tr><td>9:00<td colspan=2>Opening <tr><td>10:00<td rowspan=2><b>Be</b>es<td>Owls
        <tr><td>11:00<td>Soil<script>x</script> <tr><td>12:00<td colspan=2>Lunch</table>"""
    expected = [
        "24 09:00-10:00 : Opening",
        "24 10:00-11:00 Loft: Owls",
        "24 10:00-12:00 Barn: Bees",
        "24 11:00-12:00 Loft: Soil",
        "24 12:00-13:00 : Lunch",
    ]
    assert listed(workbook({"Sat 24 July": rows}, merge)) == expected
    assert listed(page) == expected
    assert (
        listed("Sat 24 July\nTime,Barn,Loft\n9:00,Opening,Opening\n10:00,Bees,Owls\n11:00,Bees,Soil\n12:00,Lunch")
        == expected
    )


@pytest.mark.parametrize(
    "text",
    [
        'Time,Hall A,Hall B\n9-10,"Keeping bees\nAnn Lee & Bo Ek (MIT)","Old owls\nby Cy"\n',
        "Time,Hall A,Hall B\n9-10,Keeping bees,Old owls\n,Ann Lee; Bo Ek,by Cy\n",
        "Time,Hall A,Speaker,Hall B,Speaker\n9-10,Keeping bees,Ann Lee; Bo Ek,Old owls,Cy\n",
    ],
)
def test_speakers_are_not_sessions(text, read):
    found = [(a.title, a.people) for a in read(text, first_day=FIRST).activities]
    assert found == [("Keeping bees", ("Ann Lee", "Bo Ek")), ("Old owls", ("Cy",))]


def test_a_guess_at_the_layout_is_said_and_can_be_overruled(listed, caplog):
    text = "Time,Foo,Bar\n9-10,Bees,Ann\n10-11,Owls,Bo\n"
    assert len(listed(text)) == 4
    assert "read as a grid, with the rooms Foo, Bar" in caplog.text
    assert listed(text, columns={"title": "Foo"}) == ["23 09:00-10:00 : Bees", "23 10:00-11:00 : Owls"]


@pytest.mark.parametrize(
    ("text", "option", "suggestion"),
    [
        ("title,start\nA,05/06/2027 10:00\nB,06/06/2027 10:00\n", "date_order", "day-first"),
        ("title,start\nA,06/05/2027 10:00\nB,06/06/2027 10:00\n", "date_order", "month-first"),
        ("Time,Fri 23 July,Sat 24 July\n9-10,Bees,Owls\n", "first_day", "-07-23"),
    ],
)
def test_a_question_carries_the_likeliest_answer(text, option, suggestion, read):
    with pytest.raises(DaywiseError) as raised:
        read(text)
    *_, question = causes(raised.value.message)
    assert question.option == option
    assert question.suggestion.endswith(suggestion)


def test_damaged_grids_are_read_or_refused(read):
    pieces = ["Time", "Hall A", "Hall B", "Title", "Speaker", "A_Title", "Date", "End", "Room", "", "", "Lunch"]
    pieces += ["9:00", "1-2pm", "25:61", "Friday", "Day 99", "31 Feb", "5/6", "0", "²", "cont.", '"', '"A\n10:00 B"']
    chance = random.Random(1)
    outcomes = set()
    for _ in range(300):
        rows = [chance.choices(pieces, k=chance.randint(1, 5)) for _ in range(chance.randint(1, 7))]
        try:
            outcomes.add(bool(read("\n".join(map(",".join, rows)), first_day=FIRST).activities))
        except DaywiseError:
            outcomes.add(False)
    assert outcomes == {True, False}
