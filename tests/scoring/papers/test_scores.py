"""Each formula against values worked out by hand, or by plain loops around scikit-learn."""

from datetime import timedelta
from math import log, sqrt

import numpy as np
import pytest
from builders import DAY, activity, programme, showing
from pytest import approx
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.preprocessing import StandardScaler

from daywise.evaluation import evaluate
from daywise.evaluation.simulate import simulate_crowd, simulate_programme
from daywise.formats.picks.editions import read_edition
from daywise.programme import Attendee, Crowd, Level, Pick
from daywise.scoring import Evidence, method
from daywise.scoring.papers import METHODS, strategies
from daywise.scoring.papers.influences import WHOLE, Influences
from daywise.scoring.papers.vectors import word_vectors

TOMORROW = DAY + timedelta(days=1)


def fan(*names, id="you"):
    return Attendee(id, picks=tuple(map(Pick, names)))


def talk(name, span="10:00-11:00", day=0, **fields):
    return activity(name, showing(span, day=day), **fields)


def scores(name, event, attendee, day=TOMORROW, crowd=(), history=()):
    return method(name)(Evidence(Crowd.of(event, crowd), history, day)).score([attendee])[0]


def test_category_frequencies_share_each_activity_among_its_categories():
    kinds = {"a": ("F",), "b": ("F", "A"), "c": ("C",), "f": ("F",), "fa": ("F", "A"), "x": ("X",), "none": ()}
    event = programme(*(talk(name, categories=found) for name, found in kinds.items()))
    # freq(F) = (1 + 1/2) / 3, freq(A) = (1/2) / 3
    assert scores("category", event, fan("a", "b", "c"))[3:] == approx([1 / 2, 2 / 3, 0, 0])


@pytest.mark.parametrize(
    ("past", "coming", "expected"),
    [
        ("10:00-11:00", "10:45-12:00", 1),
        ("10:00-11:00", "11:00-12:00", 0.5),
        ("10:00-11:00", "09:00-09:50", 0.5),
        ("10:00-11:00", "09:00-09:45", 0.1),
        ("10:00-11:00", "11:15-12:00", 0.1),
        ("10:00-11:05", "11:10-12:00", 1),
        ("23:00-24:00", "24:00-25:00", 0.5),
        ("23:00-24:10", "24:10-25:00", 1),
    ],
)
def test_time_compares_quarter_hours(past, coming, expected):
    event = programme(talk("past", past), talk("coming", coming, day=1))
    assert scores("time", event, fan("past"))[1] == expected


def test_the_cosine_of_tf_idf_vectors():
    event = programme(talk("a", title="jazz piano"), talk("b", title="jazz drums"), talk("c", title="soup"))
    common, rare = 1 + log(4 / 3), 1 + log(4 / 2)
    found = Influences(event).cosine(np.array([[1.0, 0, 0]]))[WHOLE, 0]
    assert found == approx([1, common**2 / (common**2 + rare**2), 0])


class Reference:
    """The 2017 scores of one attendee, written down as docs/methods.md states them."""

    def __init__(self, event, attended, known):
        self.y, self.known, self.fold = attended, known, np.arange(len(known)) % 10
        self.words = word_vectors(event.activities).toarray()
        self.kinds = [set(a.categories) for a in event.activities]
        minutes = [
            [(60 * s.opens.hour + s.opens.minute, s.closes - s.opens) for s in a.showings] for a in event.activities
        ]
        self.slots = [{(m + k) // 15 % 96 for m, span in own for k in range(span.seconds // 60)} for own in minutes]
        whole = self.signals(known)
        held = np.array([self.signals(known & (self.fold != fold)) for fold in range(10)])
        self.layers = np.array([whole, held[self.fold, np.arange(len(known))]])
        self.content = self.layers[..., :2] @ self.weights(self.layers[0, :, :2], (1, 0))
        terms = np.stack([self.content, self.layers[..., 2]], -1) * self.layers[..., 3:]
        self.hybrid = terms[0] @ self.weights(terms[1], (1, 0.05))
        whole, _ = np.concatenate([self.content[..., None], self.layers[..., 2:]], -1)
        scaler = StandardScaler().fit(whole[known])
        model = LogisticRegression(tol=1e-10, solver="newton-cholesky").fit(
            scaler.transform(whole[known]), self.y[known]
        )
        self.logistic = model.predict_proba(scaler.transform(whole))[:, 1]

    def signals(self, rows):
        done = np.flatnonzero(rows & self.y)
        cosines = cosine_similarity(self.words, [self.words[done].sum(0), self.words[rows & ~self.y].sum(0)])
        category = [sum(len(own & self.kinds[k]) / len(self.kinds[k]) for k in done) / len(done) for own in self.kinds]
        active = set().union(*(self.slots[k] for k in done))
        beside = {(slot + step) % 96 for slot in active for step in (-1, 1)}
        timing = [1 if own & active else 0.5 if own & beside else 0.1 for own in self.slots]
        return np.column_stack([cosines * [1, -1], category, timing])

    def weights(self, features, prior):
        rest, tried = self.y - features @ prior, []
        for penalty in (10, 1, 0.1, 0.01):
            loss, fits = 0, []
            for fold in range(10):
                train, test = self.known & (self.fold != fold), self.known & (self.fold == fold)
                fits.append(Ridge(penalty, fit_intercept=False).fit(features[train], rest[train]).coef_)
                loss += ((features[test] @ fits[-1] - rest[test]) ** 2).sum()
            tried.append((loss, np.mean(fits, 0)))
        return np.maximum(prior + min(tried, key=lambda pair: pair[0])[1], np.divide(prior, 2))


@pytest.fixture(scope="module")
def crowd():
    return simulate_crowd(simulate_programme(activities=120, days=3, seed=1), 30, picks=20, seed=1)


def test_fitted_scores_equal_one_scikit_learn_model_per_attendee_and_fold(crowd):
    event, day = crowd.programme, crowd.programme.days[2]
    past = np.array([max(s.opens for s in a.showings).date() < day for a in event.activities])
    people = [person for person in crowd if len(person.picks) > 12][:4]
    found = {name: METHODS[name](Evidence(crowd, day=day)).score(people) for name in ("content", "hybrid", "logistic")}
    assert len(people) == 4
    for row, person in enumerate(people):
        attended = np.isin(event.ids, [name for name, level in person.levels.items() if level != Level.SKIP])
        expected = Reference(event, attended, past | np.isin(event.ids, list(person.levels)))
        assert found["content"][row] == approx(expected.content[0], abs=1e-8)
        assert found["hybrid"][row] == approx(expected.hybrid, abs=1e-8)
        assert found["logistic"][row] == approx(expected.logistic, abs=1e-5)


def test_day_after_day_feeds_a_days_scores_back_as_attendance():
    event = programme(
        talk("seen", categories=("A",)),
        talk("both", day=1, categories=("A", "B")),
        talk("same", day=1, categories=("A",)),
        talk("last a", day=2, categories=("A",)),
        talk("last b", day=2, categories=("B",)),
    )
    assert scores("category", event, fan("seen"))[1:] == approx([1, 1, 1, 0])
    # One activity a day: the second day's two count a half each. freq(A) = (1 + 1/4 + 1/2) / 2, freq(B) = (1/4) / 2.
    assert scores("category-day-after-day", event, fan("seen"))[1:] == approx([1, 1, 7 / 8, 1 / 8])
    # As printed, both count whole. freq(A) = (1 + 1/2 + 1) / 3, freq(B) = (1/2) / 3.
    assert scores("category-day-after-day-literal", event, fan("seen"))[1:] == approx([1, 1, 5 / 6, 1 / 6])


@pytest.mark.parametrize("name", ["content", "hybrid", "logistic", "logistic-day-after-day"])
@pytest.mark.parametrize("day", [None, TOMORROW])
def test_a_like_of_jazz_puts_jazz_above_chess(name, day):
    today = ["Jazz concert", "Pottery class", "Poetry reading", "Wine tasting", "Morning yoga", "Film quiz"]
    tomorrow = ["Jazz concert", "Chess lesson"]
    event = programme(
        *(talk(f"today {k}", title=title) for k, title in enumerate(today)),
        *(talk(title, day=1, title=title) for title in tomorrow),
    )
    jazz, chess = scores(name, event, fan("today 0"), day)[-2:]
    assert jazz > 2 * max(chess, 0.01)


def test_a_repeat_that_is_still_to_come_was_not_passed_over():
    repeat = activity("repeat", showing("10:00-11:00"), showing("10:00-11:00", day=1), title="Jazz choir")
    event = programme(talk("seen", title="Jazz band"), talk("soup"), repeat, talk("new", day=1, title="Jazz drums"))
    found = scores("content", event, fan("seen"))
    assert found[2] == approx(found[3])


def test_stop_words_are_those_of_the_programmes_language():
    titles = [
        "Tämä on peli, joka ei ole kuin muut ja jossa on taikaa",
        "Tämä on kurssi, joka ei ole kuin ennen ja jossa on",
    ]
    event = programme(*(talk(str(k), title=title) for k, title in enumerate(titles)))
    assert scores("devir-content", event, fan("0"))[1] == 0


@pytest.mark.parametrize("name", ["chi2013", "chi2014", "ropecon2023", "ropecon2024"])
def test_fitting_does_not_handicap_the_2017_methods(name, data):
    crowd = read_edition(next(data.glob(f"con*/{name}")))
    results = evaluate(crowd, ["content", "logistic", "devir-content"], metrics=["precision@k"])
    for fitted in ("content", "logistic"):
        assert results[fitted, "precision@k"].value >= 0.95 * results["devir-content", "precision@k"].value


def test_popularity_counts_the_others_and_no_skips():
    event = programme(talk("a"), talk("b"), talk("c"))
    changed_mind = Attendee("third", picks=(Pick("a"), Pick("c"), Pick("c", Level.SKIP)))
    people = [fan("a", "b", id="me"), fan("a", "b", "b", id="second"), changed_mind]
    assert scores("popularity", event, people[0], crowd=people) == approx([1, 1 / 2, 0])
    assert scores("popularity", event, fan(id="new"), crowd=people) == approx([1, 2 / 3, 0])


def test_earlier_editions_decay_by_the_year():
    earlier = programme(talk("old", day=-3 * 365, title="jazz"), talk("unpicked", day=-3 * 365, title="soup"))
    history = (Crowd.of(earlier, [fan("unpicked", id="other"), fan("old")]),)
    event = programme(talk("a", title="poetry"), talk("b", title="jazz"), talk("c", title="soup"))
    weight = 1 / 1.01**3
    expected = np.array([1, weight, 0]) / sqrt(1 + weight**2)
    assert scores("devir-content", event, fan("a"), history=history) == approx(expected)


def test_subcategories_share_one_unit_of_a_profile():
    event = programme(
        talk("seen", categories=("Music > Jazz", "Music > Folk")),
        talk("jazz", categories=("Music > Jazz",)),
        talk("music", categories=("Music",)),
        talk("film", categories=("Film > Jazz",)),
    )
    length = sqrt(1 + 1 / 4 + 1 / 4)
    assert scores("devir-category", event, fan("seen"))[1:] == approx([1.5 / length / sqrt(2), 1 / length, 0])


@pytest.mark.parametrize("name", METHODS)
def test_scores_do_not_depend_on_who_else_is_in_the_batch(name, crowd, monkeypatch):
    monkeypatch.setattr(strategies, "BATCH_CELLS", 1)
    scorer, people = METHODS[name](Evidence(crowd, day=crowd.programme.days[1])), list(crowd)[:11]
    assert scorer.score(people)[[0, 10]] == approx(np.vstack([scorer.score([people[k]]) for k in (0, 10)]), abs=1e-6)


@pytest.mark.parametrize("name", METHODS)
@pytest.mark.parametrize("day", [None, DAY, TOMORROW])
def test_scores_are_finite_with_nothing_to_go_on(name, day):
    event = programme(talk("a"), talk("the", day=1))
    scorer = METHODS[name](Evidence(Crowd.of(event), day=day))
    found = scorer.score([Attendee(), fan("gone"), fan("a"), fan("a", "the")])
    assert found.shape == (4, 2) and np.isfinite(found).all()
    assert scorer.score([]).shape == (0, 2)
