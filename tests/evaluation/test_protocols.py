from dataclasses import replace
from datetime import time

import numpy as np
import pytest
from builders import activity, at, programme, showing
from pytest import approx

from daywise.evaluation import PROTOCOLS, Exports, evaluate, splits, transition_gains, trials
from daywise.evaluation.itineraries import DayPlanner
from daywise.evaluation.simulate import simulate_editions, simulate_programme
from daywise.formats.picks.editions import read_edition
from daywise.planning import Planner
from daywise.programme import Attendee, Crowd, DaywiseError, Hours, Level, Pick, Wishes
from daywise.scoring import method
from daywise.scoring.papers.transitions import Transitions, sequences, transition_matrix

OF_PICKS = [name for name in PROTOCOLS if name != "interests"]


@pytest.fixture(scope="module")
def editions():
    """Two years, with every kind of pick that could carry a secret: named showings, repeated rows and skips."""
    events = [simulate_programme(activities=60, days=3, year=year, seed=year) for year in (2026, 2027)]
    earlier, crowd = simulate_editions(events, 40, picks=10, returning=0.6)

    def detailed(person):
        first, last = person.picks[0].activity, person.picks[-1].activity
        ticket = Pick(first, Level.MUST, crowd.programme.activity(first).showings[-1].opens)
        return replace(person, picks=(Pick(last, Level.SKIP), *person.picks, ticket))

    return earlier, Crowd.of(crowd.programme, map(detailed, crowd))


def cheat(evidence):
    """Scores 1 for any trace of a pick of the attendee's that it can reach, and 0 for everything else."""

    class Cheat:
        def score(self, attendees):
            found = np.zeros((len(attendees), len(evidence.programme.activities)))
            for row, person in zip(found, attendees, strict=True):
                crowd = evidence.crowd
                details = [pick for k, pick in crowd.details.items() if crowd.attendees[crowd.who[k]] == person.id]
                row[crowd.activity[crowd.who == crowd.index[person.id]]] = 1
                row[[evidence.programme.index[pick.activity] for pick in (*person.picks, *details)]] = 1
            return found

    return Cheat()


@pytest.mark.parametrize("protocol", OF_PICKS)
@pytest.mark.parametrize("with_history", [False, True])
def test_no_protocol_shows_a_method_the_picks_that_it_is_judged_on(protocol, with_history, editions):
    earlier, crowd = editions
    judged = 0
    for split in splits(crowd, protocol, history=[earlier] * with_history):
        people = [split.evidence.crowd.attendee(name) for name in split.tested]
        reached, truth = cheat(split.evidence).score(people) > 0, split.truth.toarray() > 0
        among = np.concatenate(list(split.candidates.values()))
        real = [np.isin(crowd.programme.ids, list(crowd.attendee(name).levels)) for name in split.tested]
        assert not (reached & truth).any()
        assert ((reached | truth) <= real).all()
        only_then = [k for k in among if len(crowd.programme.activities[k].showings) == 1]
        assert ((reached | truth) == real)[:, only_then].all()
        assert split.counts_absent or truth[:, among].any(1).all()
        assert split.evidence.day is None or not reached[:, only_then].any()
        judged += len(people)
    assert judged >= 15


@pytest.mark.parametrize("protocol", ["2017", "unseen-day", "2019", "next-day"])
def test_what_is_shown_of_other_attendees(protocol, editions):
    crowd = editions[1]
    first = np.array([min(s.opens for s in a.showings).date() for a in crowd.programme.activities])
    split = next(splits(crowd, protocol))
    latest = first[split.evidence.crowd.activity].max()
    assert latest == crowd.programme.days[{"2019": 1, "next-day": 2}.get(protocol, 0)]


@pytest.mark.parametrize("protocol", ["2017", "2019", "2019-all", "next-day", "unseen-day", "itinerary"])
@pytest.mark.parametrize("source", ["simulated", "ropecon2023"])
def test_no_pick_for_a_later_day_is_shown_as_history(protocol, source, editions, request):
    crowd = editions[1]
    if source != "simulated":
        crowd = read_edition(request.getfixturevalue("data") / "conventions" / source)
    event = crowd.programme
    named = 0
    for split in splits(crowd, protocol):
        for pick in (pick for id in split.tested for pick in split.evidence.crowd.attendee(id).picks):
            start = pick.start or min(showing.opens for showing in event.activity(pick.activity).showings)
            assert event.clock.day_of(start) < split.evidence.day
            named += pick.start is not None
    assert named


def test_a_later_showing_is_a_candidate_and_its_pick_the_truth_of_its_own_day():
    repeat = activity("repeat", showing("10:00-11:00"), showing("10:00-11:00", day=1))
    event = programme(activity("seen", showing("12:00-13:00")), repeat)
    [split] = splits(Crowd.of(event, [Attendee(picks=(Pick("seen"), Pick("repeat", start=at("10:00", 1))))]), "2017")
    assert list(split.evidence.crowd.attendee("you").levels) == ["seen"]
    assert split.candidates[event.days[1]].tolist() == split.truths[event.days[1]].indices.tolist() == [1]


def test_launch_shows_three_likes_each_and_nothing_else(editions):
    for split in splits(editions[1], "launch"):
        assert split.evidence.crowd.attendees == split.tested
        assert {len(person.levels) for person in split.evidence.crowd} == {3}


def test_a_run_hands_over_only_the_cases_evidence(editions):
    crowd, seen = editions[1], []

    class Spy:
        def __init__(self, evidence):
            self.evidence = evidence

        def score(self, attendees):
            seen.append((list(self.evidence.crowd), list(attendees)))
            return cheat(self.evidence).score(attendees)

    assert evaluate(crowd, {"spy": Spy}, "2017")["spy", "auc"].value == 0.5
    shown = [split.evidence.crowd for split in splits(crowd, "2017")]
    assert [people for people, _ in seen] == [list(crowd) for crowd in shown]
    assert all(person in people for people, asked in seen for person in asked)


def test_returning_means_an_earlier_edition_where_there_is_one(editions):
    earlier, crowd = editions
    found = list(splits(crowd, "2019", history=[earlier]))
    assert {name for split in found for name in split.tested} == set(earlier.attendees) & set(crowd.attendees)
    assert found[0].evidence.day == crowd.programme.days[0]
    assert next(splits(crowd, "2019")).evidence.day == crowd.programme.days[1]


def test_an_event_cannot_be_its_own_history(editions):
    with pytest.raises(DaywiseError, match="is no history"):
        splits(editions[1], "2019", history=[editions[1]])


def small(*people):
    """On each of two days, x and y at 10:00, then z at 12:00, each in its own category."""
    spans = {"x": "10:00-11:00", "y": "10:00-11:00", "z": "12:00-13:00"}
    talks = (activity(f"{n}{d}", showing(spans[n], day=d), categories=(n,)) for d in (0, 1) for n in spans)
    return Crowd.of(programme(*talks), (Attendee(f"p{k}", picks=tuple(picks)) for k, picks in enumerate(people)))


def test_the_2017_experiment_by_hand():
    crowd = small(map(Pick, ["x0", "z0", "x1", "y1"]), map(Pick, ["y0", "y1"]), map(Pick, ["x0"]))
    results = evaluate(crowd, ["category"], solvers=["ils", "ils-tp", "default"])
    found = {figure.metric: figure.value for figure in results if figure.part == "1 day"}
    # The first scores (1/2, 0, 1/2) with k = 2, and is planned x and z. The second scores (0, 1, 0) with k = 1.
    assert found == approx(
        {"mae": (2 / 3 + 0) / 2, "rmse": (0.5**0.5 + 0) / 2, "auc": (1 / 4 + 1) / 2, "precision@k": (1 / 2 + 1) / 2}
        | {f"similarity/{solver}": (1 / 2 + 1) / 2 for solver in ("ils", "ils-tp", "default")}
    )
    assert [(gain.part, gain.value) for gain in transition_gains(results)] == [("1 day", 1), ("all", 1)]


def test_the_2017_truth_is_attendance_where_that_is_known():
    [split] = splits(small([Pick("x0", "attended"), Pick("y0"), Pick("x1"), Pick("z1", "attended")]), "2017")
    assert list(split.evidence.crowd.attendee("p0").levels) == ["x0"]
    assert split.truth.indices.tolist() == [5]


def test_popularity_in_the_2019_protocol_counts_the_others_picks_for_the_day():
    crowd = small(*(map(Pick, ["x0", wanted]) for wanted in ("x1", "x1", "x1", "y1")))
    for split in splits(crowd, "2019", folds=4):
        [name] = split.tested
        scores = method("popularity")(split.evidence).score([split.evidence.crowd.attendee(name)])
        assert scores[0, 3:] == approx([1, 0, 0] if name == "p3" else [2 / 3, 1 / 3, 0])


@pytest.mark.parametrize("solver", ["default", "ils", "ils-tp"])
def test_the_plans_that_are_judged_are_the_planners(solver, editions):
    crowd = editions[1]
    event, day, person = crowd.programme, crowd.programme.days[0], next(iter(crowd))
    scores, habits = np.random.default_rng(0).random(len(event.ids)), Transitions.of(sequences(event, person))
    found = DayPlanner(event, day, np.arange(len(scores))).plan(scores, solver, habits)
    plan = Planner(event, Wishes(days=(day,))).plan(scores, solver=solver, transitions=transition_matrix(event, person))
    assert {event.ids[k] for k in found} == {visit.activity.id for visit in plan.visits}


def test_the_2019_mean_is_over_those_with_a_pick_or_over_all_who_return():
    crowd = small(map(Pick, ["x0", "x1"]), map(Pick, ["x0"]), map(Pick, ["x1"]))
    means = [
        evaluate(crowd, ["devir-category"], name)["devir-category", "precision@10"] for name in ("2019", "2019-all")
    ]
    assert [(mean.value, mean.attendees) for mean in means] == [(approx(0.1), 1), (approx(0.05), 2)]


@pytest.mark.parametrize("solver", ["default", "ils", "ils-tp"])
def test_plans_keep_to_a_start_an_end_and_hours(solver):
    event = programme(
        *(activity(f"seen{hour}", showing(f"{hour}:00-{hour}:50", "A")) for hour in (10, 11, 12)),
        *(activity(f"new{hour}", showing(f"{hour}:00-{hour}:50", "A", day=1)) for hour in (10, 11, 12)),
        travel={("A", "Hotel"): 20},
    )
    crowd = Crowd.of(event, [Attendee(picks=tuple(map(Pick, event.ids)))])

    def held(**rules):
        results = evaluate(crowd, ["time"], "itinerary", solvers=[solver], wishes=Wishes(**rules))
        return round(3 * results["time", f"similarity/{solver}"].value)

    hours = [Hours(time(10), time(13))]
    assert [held(hours=hours), held(hours=hours, start="Hotel"), held(hours=hours, start="Hotel", end="Hotel")] == [
        3,
        2,
        1,
    ]


@pytest.mark.parametrize(("route", "message"), [([0, 1], "cannot be walked"), ([0, 0], "twice"), ([9], "lacks")])
def test_somebodys_own_solver_is_checked(route, message):
    with pytest.raises(DaywiseError, match=message):
        evaluate(small(map(Pick, ["x0", "x1"])), ["time"], "itinerary", solvers={"mine": lambda problem: route})


def test_labels_are_typed_in_and_hidden_from_the_programme():
    subjects = ["jazz", "chess", "bread", "comets", "sailing"]
    event = programme(
        *(
            activity(f"{subject}{k}", showing("10:00-11:00"), title=f"{subject} n{k}", tags=(subject, f"secret{k}"))
            for subject in subjects
            for k in range(5)
        )
    )
    [split] = splits(Crowd.of(event), "interests")
    assert not any(activity.tags for activity in split.evidence.programme.activities)
    exports = Exports()
    evaluate(Crowd.of(event), protocol="interests", metrics=["recall@5"], exports=exports)
    found = {row[-2]: row[-1] for row in exports.tables["values"]}
    assert [found[subject] for subject in subjects] == [1] * 5
    assert np.mean([found[f"secret{k}"] for k in range(5)]) == approx(5 / 25)


def test_batches_change_nothing(editions, monkeypatch):
    whole = list(evaluate(editions[1], ["content"]))
    monkeypatch.setattr(trials, "batch_size", lambda programme: 7)
    assert [figure.value for figure in evaluate(editions[1], ["content"])] == approx([f.value for f in whole])


@pytest.mark.parametrize(("scores", "message"), [(np.zeros(3), "shape"), (np.full((1, 6), np.nan), "not finite")])
def test_a_faulty_scorer_is_named(scores, message):
    faulty = type("Faulty", (), {"__init__": lambda self, evidence: None, "score": lambda self, people: scores})
    with pytest.raises(DaywiseError, match=f"'mine'.*{message}"):
        evaluate(small(map(Pick, ["x0", "x1"])), {"mine": faulty})


@pytest.mark.parametrize("protocol", OF_PICKS)
@pytest.mark.parametrize("people", [[], [[Pick("x1")]]])
def test_too_few_picks_are_explained(protocol, people):
    with pytest.raises(DaywiseError, match="needs attendees with"):
        splits(small(*people), protocol)
