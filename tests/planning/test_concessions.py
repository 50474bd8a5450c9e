"""What gives way when must-gos and wishes conflict."""

import numpy as np
import pytest
from builders import activity, at, programme, showing

from daywise.guide import Guide
from daywise.planning import Concessions, messages
from daywise.programme import Appointment, Attendee, Break, ConflictError, Pick, Situation, Wishes

EVENT = programme(
    activity("a", showing("10:00-11:00")),
    activity("b", showing("10:30-11:30")),
    activity("c", showing("15:00-16:00")),
)
CLASHING = Wishes(breaks=[Break.parse("12-13")], appointments=[Appointment("Call", at("12:00"), at("12:30"))])


class Indifferent:
    def __init__(self, evidence):
        pass

    def score(self, attendees):
        return np.ones((len(attendees), len(EVENT.activities)))


def musts(*ids):
    return Attendee("ada", picks=tuple(Pick(id, "must") for id in ids))


def ids(plan):
    return [visit.activity.id for visit in plan.visits]


@pytest.fixture
def guide():
    return Guide(EVENT, method=Indifferent)


def test_without_concessions_the_conflict_is_raised_as_data(guide):
    with pytest.raises(ConflictError) as caught:
        guide.plan(musts("a", "b", "c"))
    assert caught.value.message.demands == (
        messages.MustGoAt("a", at("10:00"), at("11:00")),
        messages.MustGoAt("b", at("10:30"), at("11:30")),
    )


def test_no_more_must_gos_give_way_than_have_to(guide):
    plan = guide.plan(musts("a", "b", "c"), concessions=Concessions())
    assert (ids(plan), plan.waived) == (["a", "c"], ("b",))
    assert str(plan.notes[0]).endswith("“b” counts as a like for now.")


def test_a_crowd_is_planned_by_the_same_rule(guide):
    [plan] = guide.plan_everyone([musts("a", "b", "c")])
    assert (ids(plan), plan.waived) == (["a", "c"], ("b",))
    assert str(plan.notes[0]).startswith("For ada: These cannot all be kept")


def test_what_gave_way_before_does_so_again_even_to_an_insisted_must_go(guide):
    plan = guide.plan(musts("a", "b"), concessions=Concessions(insisted={"b"}, waived=("a",)))
    assert (ids(plan), plan.waived) == (["b", "c"], ("a",))


def test_a_conflict_of_the_attendees_own_making_is_raised_even_in_the_thick_of_the_day(guide):
    under_way = Situation(guide.plan(musts("a")).visits, now=at("09:00"))
    assert len(guide.plan(musts("a", "b"), situation=under_way).missed) == 1
    for situation in (Situation(), under_way):
        with pytest.raises(ConflictError):
            guide.plan(musts("a", "b"), situation=situation, concessions=Concessions(insisted={"b"}))


def test_wishes_give_way_only_where_that_is_allowed(guide):
    with pytest.raises(ConflictError):
        guide.plan(musts(), CLASHING, concessions=Concessions())
    plan = guide.plan(musts(), CLASHING, concessions=Concessions(ease_wishes=True))
    assert (plan.breaks, plan.appointments) == ((), CLASHING.appointments)
    assert isinstance(plan.notes[0], messages.WishEased)


def test_alternatives_are_offered_for_a_plan_whose_wishes_gave_way(guide):
    plan = guide.plan(musts("a"), CLASHING, concessions=Concessions(ease_wishes=True))
    found = guide.alternatives(musts("a"), CLASHING, Situation(plan.visits), at("10:00"), at("11:00"))
    assert [visit.activity.id for visit in found] == ["b"]
