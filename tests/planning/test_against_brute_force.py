"""Small random events with every combination of rules, against trying every order of everything."""

import json
import random
from dataclasses import replace
from datetime import time, timedelta
from itertools import product

import pytest
from builders import DAY, activity, at, programme

from daywise.formats.plans.messages import decode, encode
from daywise.planning import Planner, faults
from daywise.programme import (
    Appointment,
    Attendee,
    Break,
    ConflictError,
    Hours,
    Level,
    Pick,
    Showing,
    Situation,
    Walks,
    Wishes,
)

ROOMS = "ABC"
RULES = ("drop-ins", "breaks", "hours", "places", "budget", "appointment", "allowance", "picks")


def minute(instant):
    return round((instant - at("00:00")).total_seconds() / 60)


def moment(minutes):
    return at("00:00") + timedelta(minutes=minutes)


def random_event(rng, rules):
    grain, days = rng.choice([1, 5]), rng.choice([1, 1, 2])

    def some(low, high):
        return grain * rng.randint(low // grain, high // grain)

    showings = {}
    for _ in range(7):
        opens, length = 1440 * rng.randrange(days) + some(600, 780), some(15, 50)
        window = length + some(10, 90) * ("drop-ins" in rules and rng.random() < 0.4)
        found = Showing(rng.choice(ROOMS), moment(opens), moment(opens + window), timedelta(minutes=length))
        showings.setdefault(f"a{rng.randrange(6)}", {})[opens] = found
    travel = {(a, b): some(0, 20) for a, b in product(ROOMS, ROOMS) if a != b}
    event = programme(*(activity(id, *own.values()) for id, own in showings.items()), travel=travel)

    wishes = {"buffer": rng.choice([0, 0, 5])}
    if "breaks" in rules:
        wishes["breaks"] = [Break(time(11, some(0, 30)), time(12, some(20, 55)), some(10, 30)) for _ in range(2)]
        del wishes["breaks"][rng.randint(1, 2) :]
    if "hours" in rules:
        wishes["hours"] = [Hours(time(10, some(0, 40)), time(13, some(0, 40)))]
    if "places" in rules:
        wishes |= {"start": "A", "end": rng.choice("AB") if "hours" in rules else "A"}
    if "budget" in rules:
        wishes["budget"] = some(50, 140)
    if "appointment" in rules:
        start = some(660, 750)
        wishes["appointments"] = [Appointment("call", moment(start), moment(start + 15), rng.choice(["", "C"]))]
    if "allowance" in rules:
        wishes |= {"leave_early": rng.choice([0, 5, 10]), "arrive_late": rng.choice([0, 5])}
    picks = []
    for chosen in rng.sample(event.activities, 2) if "picks" in rules else ():
        start = rng.choice(chosen.showings).opens if rng.random() < 0.3 else None
        level = rng.choice([Level.MUST, Level.MUST, Level.SKIP])
        picks.append(Pick(chosen.id, level, start, daily=not start and rng.random() < 0.3))
    return event, Wishes(**wishes), Attendee(picks=tuple(picks)), [rng.randint(1, 20) for _ in event.activities]


def brute_force(event, wishes, attendee, scores):
    """The best score, or None where the must-gos and duties do not fit by themselves."""
    picks, walks, stops, pauses, musts = (
        {p.activity: p for p in attendee.picks},
        Walks(event, wishes.pace),
        [],
        [],
        set(),
    )
    hours = wishes.hours[0] if wishes.hours else Hours(time(5), time(5))
    spans = {(day - DAY).days: [*map(minute, event.clock.span(day, hours.since, hours.until))] for day in event.days}
    for offered, score in zip(event.activities, scores, strict=True):
        pick = picks.get(offered.id, Pick(offered.id))
        for showing, late, early in product(offered.showings, {0, wishes.arrive_late}, {0, wishes.leave_early}):
            day, full = minute(showing.opens) // 1440, showing.duration.seconds // 60
            late, early = (0 if showing.drop_in else min(cut, full // 3) for cut in (late, early))
            first, length = max(minute(showing.opens) + late, spans[day][0]), full - late - early
            last, group = min(minute(showing.closes) - early, spans[day][1]) - length, (offered.id, pick.daily * day)
            if pick.level != Level.SKIP and pick.start in (None, showing.opens) and first <= last:
                stops.append((group, showing.room, first, last, length + wishes.buffer, day, full, score))
                musts |= {group} if pick.level == Level.MUST else set()
        if pick.level == Level.MUST and offered.id not in {id for id, _ in musts}:
            return None
    duties = [(wishes.start, span[0], 0, day) for day, span in spans.items()]
    duties += [(wishes.end, span[1], 0, day) for day, span in spans.items()]
    for own in wishes.appointments:
        duties.append((own.room, minute(own.start), 15, min(spans)))
        pauses += [] if own.room else [(minute(own.start), minute(own.end), 15)]
    for number, (room, start, length, day) in enumerate(duties):
        if room:
            stops.append((number, room, start, start, length, day, 0, 0))
            musts.add(number)
    for day, rest in product(event.days, wishes.breaks):
        pauses.append((*map(minute, event.clock.span(day, rest.since, rest.until)), rest.minutes))

    def best(stops, room, today, spent, left_at, free, rested, done, due):
        found = [0] if musts <= done and not due else []
        for k in due:
            opens, closes, length = pauses[k]
            if (end := max(free, opens) + length) > closes:
                return None
            found.append(best(stops, room, today, spent, left_at, end, rested + length, done, due - {k}))
        for group, there, first, last, length, day, busy, score in stops:
            walk = walks.between(room, there) // 60
            start = max(first, free, left_at + rested + walk)
            used = busy + (spent + walk if day == today else 0)
            if group not in done and day >= today and start <= last and used <= (wishes.budget or 1440):
                rest = best(stops, there, day, used, start + length, start + length, 0, done | {group}, due)
                found.append(None if rest is None else rest + score)
        return max((value for value in found if value is not None), default=None)

    begin = ("", 0, 0, 0, 0, 0, frozenset(), frozenset(range(len(pauses))))
    return None if best([stop for stop in stops if stop[0] in musts], *begin) is None else best(stops, *begin)


def cases(seed):
    for number, chosen in enumerate(product([False, True], repeat=len(RULES))):
        rules = {rule for rule, used in zip(RULES, chosen, strict=True) if used}
        yield random_event(random.Random(1000 * seed + number), rules)


@pytest.mark.parametrize("seed", range(3))
def test_plans_are_optimal_and_proved(seed):
    for event, wishes, attendee, scores in cases(seed):
        expected = brute_force(event, wishes, attendee, scores)
        if expected is None:
            with pytest.raises(ConflictError):
                Planner(event, wishes).plan(scores, attendee)
            continue
        plan = Planner(event, wishes).plan(scores, attendee)
        assert faults(plan, event, wishes, attendee) == []
        assert plan.score == plan.bound == expected


def planned(seed):
    for event, wishes, attendee, scores in cases(seed):
        try:
            yield event, wishes, attendee, scores, Planner(event, wishes).plan(scores, attendee)
        except ConflictError:
            continue


def test_a_fallback_can_replace_its_visit():
    swaps = 0
    for event, wishes, _, _, plan in planned(3):
        for visit in (visit for visit in plan.visits if visit.fallback):
            swapped = tuple(visit.fallback if other is visit else other for other in plan.visits)
            # Breaks may shift around a fallback, so the check is that a whole plan can hold these visits.
            again = Planner(event, wishes).plan([0] * len(event.activities), situation=Situation(swapped))
            held = {(v.activity.id, v.showing) for v in again.visits}
            daily = len({v.activity.id for v in swapped}) < len(swapped)
            assert daily or held == {(v.activity.id, v.showing) for v in swapped}
            assert faults(again, event, wishes) == []
            swaps += 1
    assert swaps > 30


def test_replanning_without_news_changes_nothing():
    rng = random.Random(0)
    for event, wishes, attendee, _, plan in planned(4):
        for now in [None, *(visit.end for visit in plan.visits)]:
            noisy = [rng.randint(0, 20) * any(v.activity is a for v in plan.visits) for a in event.activities]
            again = Planner(event, wishes).plan(noisy, attendee, Situation(plan.visits, now))
            assert {(v.activity.id, v.showing) for v in plan.visits} <= {
                (v.activity.id, v.showing) for v in again.visits
            }
            assert faults(again, event, wishes, attendee) == []


def test_the_papers_solver_keeps_the_rules():
    for event, wishes, attendee, scores, plan in planned(5):
        wishes = replace(wishes, budget=None)
        found = Planner(event, wishes).plan(scores, attendee, solver="ils")
        assert faults(found, event, wishes, attendee) == []
        assert found.bound >= plan.score - 1e-6


def test_each_alternative_fits_and_the_first_is_as_good_as_the_fallback():
    offers = 0
    for event, wishes, attendee, scores, plan in planned(6):
        planner = Planner(event, wishes)
        for visit in plan.visits:
            found = planner.alternatives(scores, attendee, Situation(plan.visits), visit.start, visit.end)
            assert [offer.score for offer in found] == sorted((offer.score for offer in found), reverse=True)
            if visit.fallback and visit.fallback.start < visit.end and visit.start < visit.fallback.end:
                assert found[0].score >= visit.fallback.score
            for offer in found:
                swapped = tuple(offer if other is visit else other for other in plan.visits)
                if len({v.activity.id for v in swapped}) < len(swapped):  # only a daily pick can be made twice
                    continue
                again = planner.plan([0] * len(scores), situation=Situation(swapped))
                assert {v.showing for v in again.visits} == {v.showing for v in swapped}
                assert faults(again, event, wishes) == []
                offers += 1
    assert offers > 50


def test_obstacles_and_conflicts_say_the_same_after_being_stored():
    said = set()
    for event, wishes, attendee, scores in cases(7):
        likes = tuple(Pick(id, daily=number == 0) for number, id in enumerate(event.ids))
        try:
            plan = Planner(event, wishes).plan(scores, Attendee(picks=likes + attendee.picks))
            said.update(missed.reason for missed in plan.missed)
        except ConflictError as conflict:
            said.add(conflict.message)
    assert len({message.kind for message in said}) >= 8
    for message in said:
        stored = decode(json.loads(json.dumps(encode(message))))
        assert (stored, str(stored)) == (message, str(message))
