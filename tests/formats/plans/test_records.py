import subprocess
import sys
from dataclasses import replace
from datetime import time, timedelta
from pathlib import Path

import numpy as np
import orjson
import pytest
from builders import DAY, at

import daywise
from daywise.formats.plans.messages import decode, encode
from daywise.formats.plans.previous import read_visits
from daywise.formats.plans.records import plan_record
from daywise.formats.plans.stored import dump_plan, in_words, load_plan, plan_of, stored_plan
from daywise.programme import faults
from daywise.programme.messages import Text


@pytest.fixture(scope="module")
def planned():
    programme = daywise.example()
    likes = [activity.id for activity in programme.activities if not activity.filler][:30]
    attendee = daywise.Attendee.of(programme, interests=["jazz"], like=likes)
    wishes = daywise.Wishes(breaks=(daywise.Break.parse("12:00-14:00/30"),))
    return programme, daywise.Guide(programme).plan(attendee, wishes)


def test_a_stored_plan_keeps_its_messages_and_reads_as_the_printed_one(planned):
    programme, plan = planned
    stored = load_plan(dump_plan(stored_plan(programme, plan)))
    assert plan.missed and [decode(one["reason"]) for one in stored["missed"]] == [one.reason for one in plan.missed]
    assert in_words(stored) == plan_record(programme, plan)
    loaded = plan_of(programme, plan.attendee, stored)
    assert loaded.visits == tuple(replace(visit, fallback=None) for visit in plan.visits)
    assert plan.breaks and loaded.breaks == plan.breaks


@pytest.mark.parametrize("value", ["a", 2, 0.5, None, np.int64(3), DAY, at("10:00"), time(9), timedelta(minutes=5)])
def test_every_type_of_field_comes_back(value):
    message = faults.NothingOnThatDay(value, (value, Text("inner"), (value,)))
    assert decode(orjson.loads(orjson.dumps(encode(message)))) == message


def test_a_stored_plan_loads_in_a_process_that_has_planned_nothing(planned):
    programme, plan = planned
    script = """
import sys, orjson
from daywise.formats.plans.stored import in_words, load_plan
sys.stdout.buffer.write(orjson.dumps(in_words(load_plan(sys.stdin.buffer.read()))))
"""
    ran = subprocess.run(
        [sys.executable, "-c", script], input=dump_plan(stored_plan(programme, plan)), capture_output=True
    )
    assert orjson.loads(ran.stdout) == plan_record(programme, plan)


def test_a_plan_that_the_first_release_printed_is_read_whole():
    """Never write this file again."""
    file = Path(__file__).with_name("first_format.json")
    printed = orjson.loads(file.read_bytes())["visits"]
    visits = read_visits(file, daywise.example())
    assert [(visit.activity.id, visit.room, visit.start.isoformat()) for visit in visits] == [
        (visit["activity"], visit["room"], visit["start"]) for visit in printed
    ]
