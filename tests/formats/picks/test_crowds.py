"""Tables of picks and of scores."""

import io

import pytest
from builders import activity, at, programme, showing

from daywise.formats import Upload, read_picks, read_scores, write_picks
from daywise.programme import Attendee, Crowd, DaywiseError, Level, Pick

EVENT = programme(
    activity("a", showing("10:00-11:00"), showing("14:00-15:00")), activity("007", showing("10:00-11:00", "B"))
)


def table(text):
    return Upload(text.encode(), "table.csv")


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
