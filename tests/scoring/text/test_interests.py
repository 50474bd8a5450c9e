import numpy as np
import pytest
from builders import activity, programme, showing

from daywise.formats import example, read_programme
from daywise.programme import Attendee, Crowd
from daywise.scoring import Evidence, Ranker, read_interests, recommend
from daywise.scoring.text.words import terms

TALKS = {
    "pg": ("Tuning PostgreSQL", "Indexes and vacuum."),
    "pg-fast": ("Postgres performance", "Faster queries."),
    "kernel": ("Kernel performance", "Performance of the scheduler."),
    "web": ("Web performance", "Let it go, and go faster."),
    "gpu": ("GPU performance", "Performance counters from Intel(R), and R&D."),
    "jit": ("JIT performance", "Warm-up."),
    "go": ("Generics in Go", ""),
    "r": ("Plotting with R", ""),
    "c": ("Safer C", ""),
    "cpp": ("Modules in C++", ""),
    "sharp": ("Records in C#", ""),
    "bake": ("Bake a loaf", ""),
    "de": ("Massenüberwachung stoppen", ""),
    "ru": ("Машинное обучение", ""),
    "ja": ("はじめての機械学習", ""),
    "school": ("学校の習字と機会", ""),
    "ai": ("Artificial intelligence", "What AI is."),
    "agents": ("AI agents", ""),
    "ha": ("HA clusters", ""),
    "home": ("Home automation", ""),
    "techno": ("Techno night", ""),
    "tech": ("Technology", "Technologies. " * 25),
    "hi": ("हिन्दी कविता", ""),
}


@pytest.fixture(scope="module")
def ranker():
    talks = [
        activity(id, showing("10:00-11:00"), title=title, description=text, people=("Ann R. Lee",))
        for id, (title, text) in TALKS.items()
    ]
    return Ranker(Evidence(Crowd.of(programme(*talks, activity("Coffee", showing("09:00-10:00"), filler=True)))))


def found(ranker, interest):
    scores = ranker.score([Attendee(interests=(interest,))])[0]
    return {ranker.programme.ids[k] for k in np.flatnonzero(scores > 0.15)}


@pytest.mark.parametrize(
    ("interest", "expected"),
    [
        ("postgres performance", "pg pg-fast"),
        ("PostgreSQL", "pg pg-fast"),
        ("Go", "go"),
        ("go", "go"),
        ("R", "r"),
        ("c++", "cpp"),
        ("C#", "sharp"),
        ("C", "c"),
        ("baking", "bake"),
        ("uberwachung", "de"),
        ("ОБУЧЕНИЕ", "ru"),
        ("機械学習", "ja"),
        ("कविता", "hi"),
        ("artificial intelligence", "ai agents"),
        ("home automation", "home"),
        ("techno", "techno"),
        ("go, baking", "go bake"),
    ],
)
def test_an_interest_finds_its_activities_and_no_others(ranker, interest, expected):
    assert found(ranker, interest) == set(expected.split())


@pytest.mark.parametrize("interest", ["football", "", "the", "(*", "coffee", "x" * 10**6], ids=lambda text: text[:10])
def test_an_interest_that_matches_nothing_says_so(ranker, interest, caplog):
    assert not ranker.interest_matches(Attendee(interests=(interest,))).any()
    assert read_interests(ranker.programme, [interest]).all_notes
    assert not caplog.text


@pytest.mark.parametrize("words", ["game games gaming", "run running", "story stories", "paint painted paintings"])
def test_forms_of_a_word_are_one_term(words):
    assert len(set(terms(words))) == 1


def test_a_broad_interest_does_not_bury_a_narrow_one():
    festival = example()
    attendee = Attendee(interests=("music", "baking"))
    ranker = Ranker(Evidence(Crowd.of(festival)))
    best = next(recommend(ranker, festival, [attendee]))
    assert {str(line.reason) for line in best} == {"matches 'music'", "matches 'baking'"}
    assert best[-1].score > 0.4
    assert np.median(ranker.score([attendee])) < 0.03


def test_postgres_performance_at_fosdem_is_about_postgres(data):
    fosdem = read_programme(data / "programmes/fosdem-2026.xml")
    best = next(recommend(Ranker(Evidence(Crowd.of(fosdem))), fosdem, [Attendee(interests=("postgres performance",))]))
    assert all("postgres" in (line.activity.title + line.activity.description).lower() for line in best)
