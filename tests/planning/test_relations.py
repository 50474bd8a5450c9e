"""Small random events with alternatives, cohorts, series, sittings, tickets and money, against trying every subset."""

import random
from collections import Counter
from dataclasses import replace
from datetime import timedelta
from itertools import pairwise, product

import pytest
from builders import activity, at, programme

from daywise.planning import Planner, faults
from daywise.programme import Attendee, ConflictError, Level, Pick, Showing, Situation, State, Wishes

RULES = ("one of", "one a day", "cohorts", "series", "sittings", "states", "money", "must")
WALK = timedelta(minutes=5)
COUNT = 7


def random_event(rng, rules):
    def some_showing():
        opens = at("10:00", rng.randrange(2)) + timedelta(minutes=20 * rng.randrange(8))
        length = timedelta(minutes=rng.choice([20, 35]))
        state = rng.choice([*State, State.OPEN, State.OPEN]) if "states" in rules else State.OPEN
        return Showing(rng.choice("AB"), opens, opens + length, length, state=state, price=rng.choice([0, 2.5, 4, 7]))

    fields = [{} for _ in range(COUNT)]
    showings = [[some_showing() for _ in range(rng.choice([1, 1, 2]))] for _ in range(COUNT)]
    related = range(COUNT)
    if "sittings" in rules:
        showings[:2] = [[replace(showings[0][0], sitting="together", price=0)]] * 2
        related = range(2, COUNT)
    for rule, field, names in [
        ("one of", "one_of", "xxx"),
        ("one a day", "one_a_day", "yyy"),
        ("cohorts", "cohort", "RRGG"),
    ]:
        for number, name in zip(rng.sample(related, len(names)), names, strict=True):
            fields[number] |= {field: name} if rule in rules else {}
    if "series" in rules:
        whole = rng.random() < 0.5
        for number, part in zip(rng.sample(related, 3), rng.choice([(1, 2, 3), (1, 1, 2)]), strict=True):
            fields[number] |= {"series": "s", "part": part, "all_parts": whole}
    event = programme(*(activity(f"a{k}", *showings[k], **fields[k]) for k in range(COUNT)))

    wishes = Wishes(max_total=rng.choice([4, 9.5, 14]) if "money" in rules else None)
    alone = [one.id for one in event.activities if not (one.series or one.cohort)]
    picks = (Pick(rng.choice(alone), Level.MUST),) if "must" in rules and alone else ()
    return event, wishes, Attendee(picks=picks), [rng.randint(-3, 20) for _ in event.activities]


def keeps_the_rules(event, wishes, chosen):
    """`chosen` holds (activity, showing) in time order."""
    for (_, first), (_, second) in pairwise(chosen):
        together = first.sitting and first.sitting == second.sitting
        if not together and first.closes + WALK * (first.room != second.room) > second.opens:
            return False
    sets = Counter(one.one_of for one, _ in chosen if one.one_of)
    sets += Counter((one.one_a_day, showing.opens.date()) for one, showing in chosen if one.one_a_day)
    if max(sets.values(), default=0) > 1 or len({one.cohort for one, _ in chosen} - {""}) > 1:
        return False
    parts = [one.part for one, _ in chosen if one.series]
    all_parts = sorted({one.part for one in event.activities if one.series})
    whole = parts and any(one.all_parts for one in event.activities)
    if parts != (all_parts if whole else all_parts[: len(parts)]):
        return False
    return wishes.max_total is None or sum(showing.price for _, showing in chosen) <= wishes.max_total


def brute_force(event, wishes, attendee, scores):
    options = []
    for one in event.activities:
        can_be_had = [(one, showing) for showing in one.showings if showing.state.available]
        ticketed = [(one, showing) for showing in one.showings if showing.state is not State.CANCELLED]
        options.append((can_be_had or ticketed) if one.id in attendee.levels else [None, *can_be_had])
    sums = []
    for choice in product(*options):
        chosen = sorted(filter(None, choice), key=lambda pair: pair[1].opens)
        if keeps_the_rules(event, wishes, chosen):
            sums.append(sum(scores[event.index[one.id]] for one, _ in chosen))
    return max(sums, default=None)


def cases(seed):
    for number, chosen in enumerate(product([False, True], repeat=len(RULES))):
        rules = {rule for rule, used in zip(RULES, chosen, strict=True) if used}
        yield random_event(random.Random(1000 * seed + number), rules)


def planned(seed):
    for event, wishes, attendee, scores in cases(seed):
        try:
            yield event, wishes, attendee, scores, Planner(event, wishes).plan(scores, attendee)
        except ConflictError:
            continue


@pytest.mark.parametrize("seed", range(2))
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


def test_the_checker_agrees_on_any_choice_of_visits():
    rng = random.Random(0)
    verdicts = Counter()
    for event, wishes, _, _, plan in planned(2):
        if not plan.visits:
            continue
        chosen = [(one, rng.choice(one.showings)) for one in rng.sample(event.activities, 3)]
        chosen.sort(key=lambda pair: pair[1].opens)
        visits = tuple(
            replace(plan.visits[0], activity=one, showing=at, day=at.opens.date(), start=at.opens, end=at.closes)
            for one, at in chosen
        )
        is_right = keeps_the_rules(event, wishes, chosen) and all(showing.state.available for _, showing in chosen)
        assert (faults(replace(plan, visits=visits), event, wishes) == []) == is_right
        verdicts[is_right] += 1
    assert min(verdicts[True], verdicts[False]) > 20


def test_fallbacks_replanning_and_the_papers_solver_keep_the_rules():
    swaps = 0
    for event, wishes, attendee, scores, plan in planned(3):
        planner = Planner(event, wishes)
        assert faults(planner.plan(scores, attendee, solver="ils"), event, wishes, attendee) == []
        for visit in plan.visits:
            again = planner.plan(scores, attendee, Situation(plan.visits, visit.end))
            assert {one.showing for one in again.visits} == {one.showing for one in plan.visits}
            if visit.fallback and visit.activity.id not in attendee.levels:
                swapped = [one for one in plan.visits if one.start != visit.start] + [visit.fallback]
                in_order = tuple(sorted(swapped, key=lambda one: one.start))
                assert faults(replace(plan, visits=in_order), event, wishes, attendee) == []
                swaps += 1
    assert swaps > 30
