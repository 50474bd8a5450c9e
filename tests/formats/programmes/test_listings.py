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
