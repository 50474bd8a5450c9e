"""Tables as people and spreadsheets save them."""

import io
from datetime import date, datetime, time, timedelta

import pytest
from builders import activity, at, programme, showing
from samples import workbook

from daywise.formats import Upload, read_picks, read_scores, with_rooms, with_travel, write_picks
from daywise.programme import Attendee, Crowd, DaywiseError, Level, Pick, Room

TEN = ["2027-07-23 10:00+02:00 2027-07-23 11:30+02:00"]
EVENT = programme(
    activity("a", showing("10:00-11:00"), showing("14:00-15:00")), activity("007", showing("10:00-11:00", "B"))
)


def table(text):
    return Upload(text.encode(), "table.csv")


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


def test_a_column_can_be_named(read, spans):
    text = "Was,start,end\nSoil,2027-07-23 10:00,11:30\n"
    with pytest.raises(DaywiseError, match=r"no column for title \(its columns: Was, start, end\)$"):
        read(text)
    assert spans(read(text, columns={"title": "was"})) == TEN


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
    ("content", "cause"),
    [
        (b"", "empty"),
        ("title,start,end\nCafé,2027-07-23 10:00,11:00\n".encode("cp1252"), "not UTF-8"),
        ("title,start,end\nSoil,2027-07-23 10:00,11:00\n".encode("utf-16"), "not UTF-8"),
        (b'title,start,end\n"Soil,2027-07-23 10:00,11:00\n', "row 2: a quotation mark"),
        (b"title,start,end,Start\n", "two columns"),
        (b"title,start,end\nSoil, sand,2027-07-23 10:00,11:00\n", "row 2: it has more cells"),
    ],
)
def test_what_cannot_be_read_names_its_cause(content, cause, read):
    with pytest.raises(DaywiseError, match=f"^event: .*{cause}"):
        read(content)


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


def test_picks_with_levels_showings_and_activities_that_are_gone(caplog):
    text = "Attendee,Activity,Level,Start\nu,gone,,\n u ,7,MUST,\nv,a,,23/07/2027 14:00\n"
    assert list(read_picks(table(text), EVENT)) == [
        Attendee("u", picks=(Pick("007", Level.MUST),)),
        Attendee("v", picks=(Pick("a", start=at("14:00")),)),
    ]
    assert "'gone'" in caplog.text


def test_picks_read_back_as_written():
    people = [Attendee("=u", ("soil",), (Pick("a", Level.MUST, at("14:00"), True), Pick("007")), ("v",)), Attendee("v")]
    write_picks(text := io.StringIO(), Crowd.of(EVENT, people))
    assert list(read_picks(table(text.getvalue()), EVENT)) == people


@pytest.mark.parametrize(
    ("read_table", "rows", "cause"),
    [
        (read_picks, "u,a,love\n", "row 2: unknown level 'love'"),
        (read_picks, "u,a,\n" * 700 + ",a,\n", "row 702: it names no attendee"),
        (read_picks, "u,b,\n", "none of its activities"),
        (read_picks, "u,,like\n", "row 2: it names no activity"),
        (read_scores, "u,,3\n", "row 2: it names no activity"),
        (read_scores, "u,a,NaN\n", "row 2: the score 'NaN' is not a number"),
        (read_scores, "u,a,\n", "row 2: the score is empty"),
        (read_scores, 'u,a,"1,234"\n', "row 2: the score '1,234' could be"),
        (read_scores, "u,a,1\nv,a,1\nu,a,2\n", "attendee 'u' has two different scores for 'a'"),
    ],
)
def test_bad_picks_and_scores(read_table, rows, cause):
    header = "attendee,activity," + ("level" if read_table is read_picks else "score")
    with pytest.raises(DaywiseError, match=f"^table.csv: {cause}"):
        read_table(table(f"{header}\n{rows}"), EVENT)


def test_scores_across_many_chunks_and_with_decimal_commas():
    scores = read_scores(table("attendee,activity,score\n" + "".join(f"u{k},a,{k / 4}\n" for k in range(2000))), EVENT)
    assert (len(scores), scores.of("u1999").tolist()) == (2000, [499.75, 0])
    assert read_scores(table("attendee;activity;score\nu;a;1,234\nu;007;-0,5\n"), EVENT).of("u").tolist() == [
        1.234,
        -0.5,
    ]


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


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_a_long_table_reads_alike_in_its_plain_and_its_untidy_stretches(ending):
    names = [f"u{k}" if k % 2500 else f"two,{ending * 20_000}lines {k}" for k in range(1, 12_000)]
    rows = [f'"{name}",a,{k}' if "," in name else f"{name},a,{k}" for k, name in enumerate(names)]
    rows[9000:9000] = ["", ",,", "attendee,activity,score"]
    text = ending.join(["attendee,activity,score", *rows, ""])
    scores = read_scores(table(text), EVENT)
    assert (list(scores.attendees), scores.value.tolist()) == (names, list(range(len(names))))
    with pytest.raises(DaywiseError, match="row 12004: it has more cells"):
        read_scores(table(f"{text}u,a,1,5{ending}u,a{ending}"), EVENT)


def test_an_end_with_its_own_date_is_on_the_events_clock(read, spans):
    found = read("title,start,end\nVigil,2027-10-31 02:30+02:00,2027-10-31 04:00\n")
    assert spans(found) == ["2027-10-31 02:30+02:00 2027-10-31 04:00+01:00"]
