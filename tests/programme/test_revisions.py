from dataclasses import replace

import pytest
from builders import activity, at, programme, showing

from daywise.formats import read_programme
from daywise.programme import Attendee, DaywiseError, Level, Pick
from daywise.programme.revisions import diff

SOIL = activity("1", showing("10:00-11:00"), title="Soil", people=("Ada",))
STARS = activity("2", showing("11:00-12:00"), showing("15:00-16:00"), title="Stars")
SEAS = activity("3", showing("13:00-14:00"), title="Seas", people=("Bo",))
OLD = programme(SOIL, STARS, SEAS)


def titles(revision):
    kinds = revision.added, revision.cancelled, revision.retimed, revision.moved
    return [[change.activity.title for change in changes] for changes in kinds]


def test_each_kind_of_change_and_whom_it_touches():
    soil, stars = (
        replace(SOIL, showings=(showing("10:00-11:00", "B"),)),
        replace(STARS, showings=(showing("15:00-16:00"), showing("17:00-18:00"))),
    )
    revision = diff(OLD, programme(soil, stars, activity("4", showing("09:00-10:00"), title="Moss")))
    assert titles(revision) == [["Moss"], ["Seas"], ["Stars"], ["Soil"]]
    person = Attendee(picks=(Pick("1", Level.SKIP), Pick("2", start=at("15:00")), Pick("3", Level.MUST)))
    assert titles(revision.touching(person)) == [[], ["Seas"], [], []]
    assert revision.lost(person) == (SEAS,)
    assert revision.carry_pick(Pick("2", start=at("11:00"))) == Pick("2", start=at("17:00"))


def test_picks_survive_renumbering_and_never_pass_to_an_ids_new_holder():
    moss = activity("3", showing("13:00-14:00"), title="Moss", people=("Cy",))
    revision = diff(OLD, programme(replace(SOIL, id="2"), replace(STARS, id="1"), moss))
    assert titles(revision) == [["Moss"], ["Seas"], [], []]
    assert revision.carry(Attendee(picks=(Pick("1"), Pick("3")))).picks == (Pick("2"),)


def test_a_guid_or_an_id_outlasts_a_new_title():
    tagged = replace(SEAS, showings=(replace(SEAS.showings[0], uid="f" * 32),))
    new = programme(replace(SOIL, title="Earth"), STARS, replace(tagged, id="9", title="Oceans", people=()))
    assert diff(programme(SOIL, STARS, tagged), new).ids == {"1": "1", "2": "2", "3": "9"}


def test_one_title_with_other_people_is_another_activity():
    revision = diff(OLD, programme(replace(SOIL, id="7", people=("Cy",)), STARS, SEAS))
    assert titles(revision)[:2] == [["Soil"], ["Soil"]]


def test_another_event_or_next_years_is_no_revision():
    other = programme(*(activity(a.id, *a.showings, title=f"Talk on {a.id}") for a in OLD.activities))
    next_year = programme(
        replace(SOIL, showings=(showing("10:00-11:00", day=364),)),
        activity("2", showing("11:00-12:00", day=364), title="Moss"),
    )
    for new in (other, next_year):
        with pytest.raises(DaywiseError, match="different events"):
            diff(OLD, new)


def test_a_real_cruise(data):
    names = "joco-2023-v1.ics", "joco-2023-v2.ics", "joco-2026.ics"
    first, second, later = (read_programme(data / "programmes" / name, timezone="America/New_York") for name in names)
    assert list(map(len, titles(diff(first, second)))) == [21, 8, 20, 7]
    with pytest.raises(DaywiseError, match="different events"):
        diff(second, later)
