"""Recurring, all-day and cancelled entries of a calendar."""

from datetime import date

from samples import calendar

START = "UID:yoga\nSUMMARY:Yoga\nDTSTART;TZID=Europe/Berlin:20271029T080000\nDTEND;TZID=Europe/Berlin:20271029T090000\n"


def test_a_recurrence_keeps_its_wall_clock_and_its_exceptions(read, spans):
    series = START + "RRULE:FREQ=DAILY;UNTIL=20271101T070000Z\nEXDATE:20271030T060000Z"
    later = "UID:yoga\nSUMMARY:Yoga\nRECURRENCE-ID:20271101T070000Z\nDTSTART:20271101T090000Z\nDURATION:PT30M"
    programme = read(calendar(series, later), timezone=None)
    assert len(programme.activities) == 1
    assert spans(programme) == [
        "2027-10-29 08:00+02:00 2027-10-29 09:00+02:00",
        "2027-10-31 08:00+01:00 2027-10-31 09:00+01:00",
        "2027-11-01 10:00+01:00 2027-11-01 10:30+01:00",
    ]


def test_weekly_rules_fall_on_the_right_dates(read):
    [yoga] = read(calendar(START + "RRULE:FREQ=WEEKLY;BYDAY=FR,TU;COUNT=40")).activities
    assert {showing.opens.strftime("%a") for showing in yoga.showings} == {"Fri", "Tue"}
    assert yoga.showings[-1].opens.date() == date(2028, 3, 14)


def test_an_endless_rule_stops_with_the_event(read):
    farewell = "UID:end\nSUMMARY:Farewell\nDTSTART:20271031T160000Z\nDURATION:PT1H"
    assert len(read(calendar(START + "RRULE:FREQ=DAILY", farewell)).activities[0].showings) == 3


def test_a_rule_that_never_matches_ends_and_one_past_the_limit_costs_only_its_entry(read):
    assert len(read(calendar(START + "RRULE:FREQ=DAILY;BYMONTH=2;BYMONTHDAY=30;COUNT=5")).activities[0].showings) == 1
    programme = read(calendar(START + "RRULE:FREQ=MINUTELY;COUNT=999999999", START.replace("yoga", "2")))
    assert "limit of 1,000 times" in programme.skipped[0].reason


def test_an_all_day_entry_is_a_drop_in_on_each_of_its_days(read, spans):
    programme = read(calendar("UID:a\nSUMMARY:Quilts\nDTSTART;VALUE=DATE:20271029\nDTEND;VALUE=DATE:20271031", START))
    assert all(showing.drop_in for showing in programme.activities[0].showings)
    assert spans(programme)[:2] == [
        "2027-10-29 08:00+02:00 2027-10-29 18:00+02:00",
        "2027-10-30 09:00+02:00 2027-10-30 18:00+02:00",
    ]


def test_a_cancelled_calendar_entry_is_listed(read):
    programme = read(calendar(START, START.replace("yoga", "2") + "STATUS:CANCELLED"))
    assert [entry.reason for entry in programme.skipped] == ["it is cancelled"]
