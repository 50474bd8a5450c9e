import numpy as np
import pytest
from builders import activity, programme, showing

from daywise.evaluation import evaluate
from daywise.formats.picks.editions import read_edition
from daywise.programme import Attendee, Crowd, Pick
from daywise.scoring import Evidence, Ranker, Weights

SUBJECTS = ("jazz", "chess", "bread", "comets", "sailing", "pottery")
LANGUAGES = ("en", "fi", "sv", "de")
EVENT = programme(
    *(
        activity(f"{subject} {language} {k}", showing("10:00-11:00"), title=f"{subject} n{k}x{n}", language=language)
        for subject in SUBJECTS
        for n, language in enumerate(LANGUAGES)
        for k in range(4)
    )
)


def crowd_that_keeps_to(kinds, people=120, picks=6):
    random = np.random.default_rng(0)
    attendees = []
    for number in range(people):
        own = [id for id in EVENT.ids if kinds[number % len(kinds)] in id.split()]
        chosen = random.choice(own, picks, replace=False).tolist()
        attendees.append(Attendee(str(number), picks=tuple(map(Pick, chosen))))
    return Crowd.of(EVENT, attendees)


def learnt(crowd):
    return Ranker(Evidence(crowd)).model.weights


def test_each_event_teaches_what_matters_there():
    by_language = learnt(crowd_that_keeps_to(LANGUAGES))
    by_subject = learnt(crowd_that_keeps_to(SUBJECTS))
    assert by_language.base["language"] > Weights.read().base["language"] > by_subject.base["language"]


def test_the_scores_add_up_to_what_people_pick_here():
    def expected(picks):
        ranker = Ranker(Evidence(crowd_that_keeps_to(LANGUAGES, people=400, picks=picks)))
        return ranker.score([Attendee(picks=tuple(map(Pick, ["jazz en 0", "chess en 0", "bread en 0"])))]).sum()

    assert expected(6) == pytest.approx(6, rel=0.3)
    assert expected(18) == pytest.approx(18, rel=0.3)


def test_a_crowd_that_has_only_begun_changes_nothing():
    assert learnt(crowd_that_keeps_to(LANGUAGES, picks=3)) == Weights.read()


def test_a_few_people_change_nothing_and_the_same_crowd_teaches_the_same():
    assert learnt(crowd_that_keeps_to(LANGUAGES, people=19)) == Weights.read()
    assert learnt(crowd_that_keeps_to(SUBJECTS)) == learnt(crowd_that_keeps_to(SUBJECTS))


def test_a_convention_mends_weights_that_ignore_its_crowd(data):
    shipped = Weights.read()
    tables = {
        name: dict.fromkeys(getattr(shipped, name), 0.0) for name in ("base", "many_picks", "long_activities", "appeal")
    }
    tables["base"]["likeness"] = 1.2
    text_only = Weights(**{name: getattr(shipped, name) for name in Weights.__slots__} | tables)
    methods = {
        "adapted": lambda evidence: Ranker(evidence, text_only),
        "fixed": lambda evidence: Ranker(evidence, text_only, adapt=False),
    }
    results = evaluate(read_edition(data / "conventions" / "ropecon2023"), methods, "three-likes")
    assert results.ratio(("adapted", "precision@10"), ("fixed", "precision@10")).low > 1.3
