from datetime import timedelta

from builders import activity, at, programme, showing
from pytest import approx

from daywise.programme import Attendee, Level, Pick
from daywise.scoring.papers.transitions import Transitions, sequences, transition_matrix


def day_of(*kinds):
    """An activity each hour from 08:00, with a letter for each of its categories."""
    spans = (f"{8 + k}:00-{8 + k}:45" for k in range(len(kinds)))
    return programme(
        *(activity(f"a{k}", showing(next(spans)), categories=tuple(own)) for k, own in enumerate(kinds, 1))
    )


def visitor(*names):
    return Attendee(picks=tuple(Pick(name, Level.ATTENDED) for name in names))


def ids(runs):
    return [[activity.id for activity in run] for run in runs]


def test_table_4_of_the_2017_paper():
    event = day_of("F", "F", "A", "C", "F")
    found = Transitions.of(sequences(event, visitor(*reversed(event.ids))))
    assert dict(found.activities.in_count) == {"a1": 0, "a2": 1, "a3": 1, "a4": 1, "a5": 1}
    assert dict(found.activities.trans_count) == {("a1", "a2"): 1, ("a2", "a3"): 1, ("a3", "a4"): 1, ("a4", "a5"): 1}
    assert dict(found.categories.in_count) == {"F": 2, "A": 1, "C": 1}
    probabilities = {a + b: found.categories.probability(a, b) for a in "FAC" for b in "FAC"}
    assert {pair: p for pair, p in probabilities.items() if p} == {"FF": 1 / 2, "FA": 1, "AC": 1, "CF": 1 / 2}


def test_a_category_never_arrived_at_follows_only_itself():
    event = day_of("F", "A")
    graph = Transitions.of(sequences(event, visitor("a1", "a2"))).categories
    assert [graph.probability(*pair) for pair in ("FF", "AF", "XX", "FX", "AA")] == [1, 0, 1, 0, 0]


def test_the_gap_runs_from_one_end_to_the_next_start():
    event, person = day_of("F", "F", "F", "F"), visitor("a1", "a2", "a4")
    assert ids(sequences(event, person, timedelta(minutes=75))) == [["a1", "a2", "a4"]]
    assert ids(sequences(event, person, timedelta(minutes=74))) == [["a1", "a2"], ["a4"]]


def test_attendance_goes_before_likes_and_a_drop_in_is_placed_by_arrival():
    event = programme(*day_of("F", "F", "F").activities, activity("stall", showing("07:00-18:00", minutes=10)))
    picks = (Pick("a1"), Pick("a3"), Pick("a3", Level.SKIP), Pick("a2", Level.MUST), Pick("gone"))
    assert ids(sequences(event, Attendee(picks=picks))) == [["a1", "a2"]]
    picks += (Pick("stall", Level.ATTENDED, at("09:00")), Pick("a1", Level.ATTENDED))
    assert ids(sequences(event, Attendee(picks=picks))) == [["a1", "stall"]]


def test_likes_count_only_as_far_as_they_could_be_walked():
    event = programme(
        activity("first", showing("10:00-11:00", "A")),
        activity("long", showing("10:00-14:00", "B")),
        activity("too far", showing("11:00-11:30", "B")),
        activity("next door", showing("11:00-12:00", "A")),
        activity("repeat", showing("10:30-11:30", "A"), showing("12:00-13:00", "A")),
    )
    picks = (*map(Pick, event.ids[:4]), Pick("repeat", start=at("12:00")))
    assert ids(sequences(event, Attendee(picks=picks))) == [["first", "next door", "repeat"]]


def test_between_activities_the_pairs_of_categories_are_averaged():
    event = day_of("F", "F", "A", "C", "F", "FA", "AC", "")
    matrix = transition_matrix(event, visitor("a1", "a2", "a3", "a4", "a5"))
    assert matrix.shape == (9, 8)
    assert matrix[0] == approx([1 / 2, 1 / 2, 1, 0, 1 / 2, 3 / 4, 1 / 2, 0])
    assert matrix[5, 6] == approx((1 + 0 + 0 + 1) / 4)  # F→A, F→C, A→A, A→C
    assert matrix[7, 7] == 1
    assert (matrix[-1] == 1).all()
