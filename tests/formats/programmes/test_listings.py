"""A programme's table as people and spreadsheets save it."""

from datetime import date, datetime, time, timedelta

import pytest
from samples import workbook

from daywise.programme import DaywiseError, Room

TEN = ["2027-07-23 10:00+02:00 2027-07-23 11:30+02:00"]


@pytest.mark.parametrize(
    "text",
    [
        "\ufefftitle,start,end\r\nSoil,2027-07-23 10:00,2027-07-23 11:30\r\n",
        "sep=;\nOur festival;;\n;;\n TITLE ; Start;End\n\nSoil;23.07.2027 10:00;23.07.2027 11:30\n ; ; \n",
        "title\tstart\tend\nSoil\t7/23/27 10:00 AM\t7/23/27 11:30 AM\t\t\ntitle\tstart\tend\n",
        'Event,Date,Start Time,Length\nSoil,"Friday, July 23rd, 2027",10am,1h 30m\n',
        "Act,Day,Time\nSoil,23-Jul-27,10.00 – 11.30\n",
        "Act,Day,Time\nSoil,23. Juli 2027,10-11:30am\n",
        "name,start,duration\nSoil,2027/07/23 10:00:00,1.5\n",
        "name,start,duration\nSoil,46591.416666667,90\n",
        "name,start,duration,end\nSoil,1816329600,5,2027-07-23T09:30:00Z\n",
        "Subject,Start Date,Start Time,End Date,End Time\nSoil,2027-07-23,1000,2027-07-23,11:30:00\n",
        "// timezone,Europe/Berlin\n// Start,End,Name,Location\n2027/07/23 10:00,2027/07/23 11:30,Soil\n",
    ],
)
def test_spellings_of_one_row(text, read, spans):
    found = read(text)
    assert (spans(found), found.activities[0].title, found.skipped) == (TEN, "Soil", ())


def test_a_workbook_with_typed_cells_merged_dates_and_a_sheet_for_each_day(read, spans):
    header = ["Date", "Start", "Duration", "Title"]
    friday = [header, [date(2027, 7, 23), time(10), timedelta(minutes=90), "Soil"], [None, time(12), 30, 1984]]
    saturday = [header, [datetime(2027, 7, 24), time(9), 45, "Stars"]]
    found = read(workbook({"Fri": friday, "Sat": saturday}, lambda book: book["Fri"].merge_cells("A2:A3")))
    assert [a.title for a in found.activities] == ["Soil", "1984", "Stars"]
    assert spans(found)[:2] == [*TEN, "2027-07-23 12:00+02:00 2027-07-23 12:30+02:00"]


def test_a_column_is_guessed_aloud_or_can_be_named(read, caplog):
    text = "Was,Wer,start,end\nSoil,Ann Lee,2027-07-23 10:00,11:30\n"
    assert read(text).activities[0].title == "Soil"
    assert "'Was' is read as the title" in caplog.text
    assert read(text, columns={"title": "wer"}).activities[0].title == "Ann Lee"
    with pytest.raises(DaywiseError, match=r"no column for title \(its columns: start, end\)$"):
        read("start,end\n2027-07-23 10:00,11:30\n")


def test_an_end_before_its_start_is_on_the_next_day_only_without_a_date(read, spans):
    found = read("title,start,end\nLate,2027-07-23 23:00,01:00\nWrong,2027-07-23 23:00,2027-07-23 01:00\n")
    assert spans(found) == ["2027-07-23 23:00+02:00 2027-07-24 01:00+02:00"]
    assert found.skipped[0].where == "row 3 (Wrong)"


def test_day_and_month_are_settled_by_the_column_or_asked_for(read):
    text = "title,start,end\nSoil,03/07/2027 10:00,11:00\n"
    with pytest.raises(DaywiseError, match=r"row 2.*03/07/2027.*day or the month first"):
        read(text)
    assert read(text, date_order="month-first").days == (date(2027, 3, 7),)
    assert read(text + "Stars,13/07/2027 10:00,11:00\n").days[0] == date(2027, 7, 3)
    with pytest.raises(DaywiseError, match="day first and"):
        read(text + "Stars,13/07/2027 10:00,11:00\nSeas,07/14/2027 10:00,11:00\n")


def test_weekdays_need_the_first_day_and_can_run_past_a_week(read):
    days = ["Fri", "Sat", "Sun", "Mon", "Tue", "Wed", "Thu", "Fri"]
    text = "day,start,end,title\n" + "".join(f"{day},10:00,11:00,Swim\n" for day in days)
    with pytest.raises(DaywiseError, match=r"weekdays but no dates$"):
        read(text)
    assert read(text, first_day=date(2027, 7, 23)).days == tuple(date(2027, 7, 23 + k) for k in range(8))


def test_a_weekday_that_leads_up_to_the_first_day_is_its_eve(read):
    text = "day,start,end,title\nThu,20:00,23:00,Party\nFri,10:00,11:00,Swim\nSat,10:00,11:00,Run\n"
    assert [day.day for day in read(text, first_day=date(2027, 7, 23)).days] == [22, 23, 24]
    assert [day.day for day in read(text, first_day=date(2027, 7, 19)).days] == [22, 23, 24]


@pytest.mark.parametrize(
    ("listed", "option", "day", "warned"), [(23, None, 24, True), (24, None, 24, False), (23, "as-dated", 23, False)]
)
def test_small_hours_follow_their_evening(listed, option, day, warned, read, caplog):
    text = f"act,stage,date,from,to\nDusk,Dome,2027-07-23,23:00,01:00\nDawn,Dome,2027-07-{listed},01:00,02:00\n"
    [dawn] = read(text, small_hours=option).activities[1].showings
    assert (dawn.opens.day, dawn.duration, "evening's date" in caplog.text) == (day, timedelta(hours=1), warned)


def test_daywises_own_table_means_what_it_says(read):
    found = read(
        "id,title,start,end,duration\n"
        "a,Exhibition,2027-07-23 09:00,18:00,\nb,Exhibition,2027-07-24 09:00,18:00,20\n"
        "b,Renamed,2027-07-25 09:00,10:00,\n"
    )
    assert [[s.duration.seconds // 60 for s in a.showings] for a in found.activities] == [[540], [20, 60]]


@pytest.mark.parametrize(
    ("cell", "price"),
    [
        ("12,50 €", 12.5),
        ("$1,200", 1200),
        ("1.225E+01", 12.25),
        ("７．５", 7.5),
        ("50p", 0.5),
        ("Free", 0),
        ("Free (18+)", 0),
        ("18+, £5", 5),
        ("#DIV/0!", None),
    ],
)
def test_prices(cell, price, read):
    assert read(f"title;start;end;price\nSoil;2027-07-23 10:00;11:00;{cell}\n").activities[0].price == price


def test_stray_controls_and_letter_case_of_rooms_are_tidied(read):
    found = read(
        "title,start,end,room\n\x1b[32mSoil\x00,2027-07-23 10:00,11:00,Barn\nSeas,2027-07-23 11:00,12:00,barn\n"
    )
    assert (found.activities[0].title, found.rooms) == ("Soil", (Room("Barn"),))


def test_an_end_with_its_own_date_is_on_the_events_clock(read, spans):
    found = read("title,start,end\nVigil,2027-10-31 02:30+02:00,2027-10-31 04:00\n")
    assert spans(found) == ["2027-10-31 02:30+02:00 2027-10-31 04:00+01:00"]


def test_rows_that_do_not_take_place_are_listed_with_their_state(read):
    states = ["Rejected", "confirmed", "annulé", ""]
    found = read(
        "title,start,end,Status\n" + "".join(f"T{k},2027-07-23 10:00,11:00,{s}\n" for k, s in enumerate(states))
    )
    assert [a.title for a in found.activities] == ["T1", "T3"]
    assert [s.reason for s in found.skipped] == ["its state is 'Rejected'", "its state is 'annulé'"]


@pytest.mark.parametrize(
    ("times", "hours"),
    [
        ("10:30-12:15 12:15-1:30 1:45-3:15 5:30-6:30 7:30-9:00", [10, 12, 13, 17, 19]),
        ("6:00 7:00 12:00 1:00", [6, 7, 12, 13]),
        ("9:00 2:00 9:30 3:00", [9, 14, 9, 15]),
        ("09:00 11:00 12:30 01:45", [9, 11, 12, 13]),
        ("06:00 07:00 08:00", [6, 7, 8]),
        ("10:00 22:00 1:00", [10, 22, 1]),
    ],
)
def test_times_without_am_or_pm_go_by_their_order(times, hours, read):
    found = read("Day,Time,Act\n" + "".join(f"2027-07-23,{t},Act {k}\n" for k, t in enumerate(times.split())))
    assert [a.showings[0].opens.hour for a in found.activities] == hours


@pytest.mark.parametrize(
    "day",
    ["mar. 20 juil. 2027", "Di, 20. Juli 2027", "martes 20 de julio de 2027", "20 lug 2027", "20. heinäkuuta 2027"],
)
def test_dates_in_other_languages(day, read):
    assert read(f"Titre;Jour;Heure\nSoil;{day};10h\n").days == (date(2027, 7, 20),)


def test_a_missing_end_is_what_follows_in_the_room_or_else_the_usual_length(read):
    rows = ["A,10:00,Barn", "B,10:45,Barn", "C,11:30,Barn", "D,18:00,Barn", "E,10:15,Loft", "Lunch,12:00,"]
    found = read("\n".join(["title,start,room", *rows]), first_day=date(2027, 7, 23))
    showings = {a.title: a.showings[0] for a in found.activities}
    assert [f"{showings[title].closes:%H:%M}" for title in "ABCDE"] == ["10:45", "11:30", "12:00", "18:45", "11:00"]
    assert all(showing.end_guessed for showing in showings.values())


@pytest.mark.parametrize("title", ['"Soil', '"The "Soil"', '"Soil" 2', 'Soil 12"'])
def test_a_stray_quote_costs_no_other_row(title, read):
    found = read(f'title,start\n{title},2027-07-23 10:00\nSeas,2027-07-23 11:00\n"Sun, moon",2027-07-23 12:00\n')
    assert [a.title for a in found.activities][1:] == ["Seas", "Sun, moon"]


def test_one_stray_row_neither_stops_the_file_nor_is_blamed_for_it(read):
    rows = [f"Act {day},{day}/07/2027 10:00" for day in range(13, 28)]
    found = read("\n".join(["title,start", "Key,5 May 10:00", "Slip,07/14/2027 10:00", *rows]))
    assert [entry.where for entry in found.skipped] == ["row 2 (Key)", "row 3 (Slip)"]
    with pytest.raises(DaywiseError, match=r"row 3.*no date"):
        read("title,start\nKey,soon\nSoil,10:00\nSeas,11:00\n")
