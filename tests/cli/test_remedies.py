"""The core asks a question as data, and only the command names the option that answers it."""

from dataclasses import fields

import pytest

from daywise.cli.remedies import REMEDIES
from daywise.formats import read_programme
from daywise.formats.messages import questions
from daywise.formats.messages.faults import MissingColumns
from daywise.formats.messages.places import causes
from daywise.formats.programmes.options import ReadOptions
from daywise.programme import DaywiseError

HEADER = "title,start,end\n"
ONLY_TITLE = MissingColumns(("title",), ("Was", "start"))


@pytest.mark.parametrize(
    ("text", "question", "option"),
    [
        (HEADER + "Soil,2027-07-23 10:00,11:00", questions.MissingZone(), "--timezone"),
        (HEADER + "Soil,23 July 10:00,11:00", questions.MissingYear("23 july"), "--first-day"),
        (HEADER + "Soil,Fri 10:00,11:00", questions.OnlyWeekdays(), "--first-day"),
        (HEADER + "Soil,10:00,11:00", questions.OnlyTimes(), "--first-day"),
        (HEADER + "Soil,03/07/2027 10:00,11:00", questions.AmbiguousDateOrder("03/07/2027"), "--date-order"),
        ("Was,start\n7,10:00", questions.UnnamedColumns(ONLY_TITLE), "--column"),
        (
            "Hello",
            questions.UnknownFormat(MissingColumns(("title", "start"), ("Hello",))),
            "--column",
        ),
    ],
)
def test_only_the_command_names_the_option(text, question, option, daywise, tmp_path):
    (path := tmp_path / "event.csv").write_text(text)
    with pytest.raises(DaywiseError) as raised:
        read_programme(path)
    assert str(question) in map(str, causes(raised.value.message))
    assert option not in str(raised.value)
    said = daywise("inspect", path).err
    assert str(raised.value) in said and option in said


def test_a_warning_gets_its_remedy_too(daywise, tmp_path):
    (path := tmp_path / "event.csv").write_text(
        "act,date,from,to\nDusk,2027-07-23,23:00,01:00\nDawn,2027-07-23,01:00,02:00\n"
    )
    assert "next morning (--small-hours as-dated" in daywise("inspect", path, "--timezone", "UTC").err


@pytest.mark.parametrize("kind", questions.Question.__subclasses__())
def test_every_question_has_a_read_option_and_a_remedy_that_names_it(kind):
    assert kind.option in {field.name for field in fields(ReadOptions)}
    assert "--" + kind.option.replace("_", "-").replace("columns", "column") in REMEDIES[kind]
