import gc
import pickle
import weakref
from dataclasses import replace

import numpy as np
import pytest
from builders import DAY, activity, programme, showing
from hypothesis import given
from hypothesis import strategies as st

from daywise.formats import example
from daywise.programme import LEVELS, Attendee, Crowd, DaywiseError, Level, Pick, State
from daywise.scoring import Evidence, Ranker, Weights, method, recommend
from daywise.scoring.messages import PickedByFriends
from daywise.scoring.profiles import Profiles
from daywise.scoring.signals.user_factors import PICK_SIGNALS

FESTIVAL = example()
AT = FESTIVAL.index


def fan(id, *likes, **fields):
    return Attendee(id, picks=tuple(map(Pick, likes)), **fields)


def ranker(*people, event=FESTIVAL, **evidence):
    return Ranker(Evidence(Crowd.of(event, people), **evidence))


def top(scorer, attendee, **options):
    return next(recommend(scorer, scorer.programme, [attendee], **options))


def background(count=60):
    random = np.random.default_rng(0)
    return [fan(f"b{k}", *random.choice(FESTIVAL.ids, 6, replace=False).tolist()) for k in range(count)]


@pytest.fixture(scope="module")
def alone():
    return ranker()


@pytest.fixture(scope="module")
def crowded():
    """Twenty people tie two activities together that have nothing else in common."""
    return ranker(*background(), *(fan(f"f{k}", "sourdough", "black-holes") for k in range(20)))


def test_a_like_brings_its_kind_forward(alone):
    found = top(alone, fan("me", "black-holes"), top=3)
    assert all("astronomy" in line.activity.tags or "Science" in str(line.activity.categories) for line in found)
    assert all("'Black Holes: A Visitor's Guide', which you picked" in str(line.reason) for line in found)
    assert found[0].score > 5 * np.median(alone.score([fan("me", "black-holes")]))


def test_a_skip_pushes_its_kind_back(alone):
    keen = Attendee(interests=("astronomy",))
    before, after = alone.score([keen, replace(keen, picks=(Pick("black-holes", Level.SKIP),))])
    assert after[AT["black-holes"]] == 0
    assert after[AT["planetarium"]] < before[AT["planetarium"]] - 0.03
    assert after[AT["sourdough"]] == pytest.approx(before[AT["sourdough"]], rel=0.1)


def test_the_last_pick_of_an_activity_counts(alone):
    changed = Attendee(picks=(Pick("yoga", Level.SKIP), Pick("yoga")))
    np.testing.assert_array_equal(alone.score([changed]), alone.score([fan("you", "yoga")]))


def test_the_crowd_links_what_the_text_does_not(alone, crowded):
    me = fan("me", "sourdough")
    assert "black-holes" not in [line.activity.id for line in top(alone, me)]
    reasons = {line.activity.id: str(line.reason) for line in top(crowded, me, top=3)}
    assert reasons["black-holes"] == "popular with people who picked 'Sourdough without Fear'"


def test_a_newcomer_gets_what_is_popular(crowded):
    found = top(crowded, Attendee("new"), top=2)
    assert {line.activity.id for line in found} == {"sourdough", "black-holes"}
    assert {str(line.reason) for line in found} == {"popular with other attendees"}


@pytest.mark.parametrize("own_id", ["new", "a"])
def test_no_reason_speaks_of_fewer_than_three_others(own_id):
    people = [fan(id, "sourdough", "black-holes") for id in ("a", "b", "c")[: 2 + (own_id == "a")]]
    me = fan(own_id, "sourdough", friends=("a", "b", "c"))
    reasons = map(str, ranker(*people).reasons(me, range(len(AT))))
    assert not [reason for reason in reasons if "popular" in reason or "friend" in reason]


def test_own_picks_in_the_crowd_do_not_come_back():
    stored, now = fan("me", "sourdough", "cabaret", "yoga"), fan("me", "sourdough", "yoga")
    inside, outside = (ranker(*background(), *more).score([now])[0] for more in ([stored], []))
    assert inside[AT["cabaret"]] < 1.2 * outside[AT["cabaret"]]
    assert abs(inside - outside).mean() < 0.1 * outside.mean()


def test_friends_picks_count():
    scorer = ranker(*background(), *(fan(id, "cabaret") for id in "abc"))
    lonely, friendly = Attendee("me"), Attendee("me", friends=("a", "b", "c", "gone"))
    without, with_friends = scorer.score([lonely, friendly])
    assert np.flatnonzero(with_friends > without).tolist() == [AT["cabaret"]]
    assert scorer.reasons(friendly, [AT["cabaret"]]) == [PickedByFriends()]
    assert "friends" not in str(scorer.reasons(Attendee("me", friends=("a", "b", "c")), [AT["cabaret"]])[0])


def test_earlier_editions_count_and_fade():
    def edition(days_ago, title, description):
        old = programme(activity("old", showing("10:00-11:00", day=-days_ago), title=title, description=description))
        return Crowd.of(old, [fan("me", "old")])

    stars, bread = ("Stars and Planets", "Astronomy: the night sky."), ("Bread", "Baking with sourdough and flour.")
    recent_stars = ranker(history=(edition(700, *bread), edition(350, *stars)))
    recent_bread = ranker(history=(edition(350, *bread), edition(700, *stars)))
    (one, stranger), (other, _) = (r.score([Attendee("me"), Attendee("x")]) for r in (recent_stars, recent_bread))
    assert one[AT["planetarium"]] > other[AT["planetarium"]] > stranger[AT["planetarium"]]
    assert other[AT["sourdough"]] > one[AT["sourdough"]]
    assert (
        str(top(recent_stars, Attendee("me"))[0].reason)
        == "like 'Stars and Planets', which you picked at an earlier edition"
    )


def test_the_same_speaker_is_named_as_the_reason():
    talks = [activity(f"t{k}", showing("10:00-11:00"), title=f"Subject{k}", people=(f"Person{k}",)) for k in range(12)]
    encore = activity("encore", showing("12:00-13:00"), people=("PERSON0",))
    best = top(ranker(event=programme(*talks, encore)), fan("me", "t0"))[0]
    assert (best.activity, str(best.reason)) == (encore, "same speaker as 'Subject0', which you picked")


def test_a_large_track_is_no_subject():
    def talk(k, title, block):
        return activity(f"t{k}", showing("10:00-11:00"), title=title, block=block, tags=("Main Track",) * (k < 30))

    talks = [talk(k, f"Subject{k}", "Auditorium" if k < 30 else f"Block{k // 3}") for k in range(2, 60)]
    event = programme(talk(0, "Scaling Postgres", "Auditorium"), *talks, talk(99, "Postgres Backups", "Databases"))
    assert [a.id for a in ranker(event=event).similar("t0")] == ["t99"]


def test_what_was_passed_over_counts_against_its_kind():
    def talks(day, subjects):
        return [
            activity(f"{s}{day}{k}", showing("10:00-11:00", day=day), title=f"{s} n{day}x{k}")
            for s in subjects
            for k in range(4)
        ]

    subjects = ["chess opening", "chess boxing", "opening night", "pottery", "sailing"]
    event = programme(*talks(0, subjects[:2] + subjects[3:]), *talks(1, subjects[1:]))
    me = fan("me", *(f"chess opening0{k}" for k in range(4)))

    def odds(day):
        scores = ranker(event=event, day=day).score([me])[0]
        return scores[event.index["opening night10"]] / scores[event.index["chess boxing10"]]

    assert odds(event.days[1]) > 1.15 * max(odds(None), 1)


def test_one_series_does_not_fill_the_list():
    quests = [activity(f"q{k}", showing("10:00-11:00"), title=f"Dragon Quest {k}: Dragon Caves") for k in range(9)]
    twins = [activity(f"t{k}", showing("10:00-11:00"), title="Dragon Chess") for k in range(5)]
    others = [
        activity(f"o{k}", showing("10:00-11:00"), title=f"{verb} a Dragon")
        for k, verb in enumerate(["Paint", "Sew", "Draw"])
    ]
    found = top(ranker(event=programme(*quests, *twins, *others)), Attendee(interests=("dragon",)), top=7)
    kinds = [line.activity.id[0] for line in found]
    assert (kinds.count("q"), kinds.count("t"), kinds.count("o")) == (3, 1, 3)


def test_more_like_this(alone):
    assert "planetarium" in [a.id for a in alone.similar("stargazing", 3)]
    assert alone.similar("stargazing", 0) == []
    with pytest.raises(DaywiseError, match="no activity"):
        alone.similar("nothing")


def test_a_newcomer_is_offered_variety(alone):
    found = alone.starters(fan("me", "yoga"), 8)
    assert len({a.categories[0].split(" > ")[0] for a in found}) >= 6
    assert "yoga" not in [a.id for a in found]
    topics = alone.topics(10)
    matches = alone.interest_matches(Attendee(interests=tuple(topics)))
    assert len(set(topics)) == 10
    assert matches.max(1).min() > 0.5
    assert (matches > 0.1).any(0).mean() > 0.6


def test_topics_are_subjects_without_their_codes_and_never_formats():
    labels = ["SEM - Seminar", "WKS – Workshop", "Q&A / Panel", "BGM - Board Game > Chess", "AI", "DJ-Set"]
    event = programme(
        *(activity(str(k), showing("10:00-11:00"), categories=(label,)) for k, label in enumerate(labels * 3))
    )
    assert set(ranker(event=event).topics(12)) == {"Board Game", "Chess", "AI", "DJ-Set"}


def test_a_refit_reuses_the_programmes_part_and_lets_it_go():
    event = replace(FESTIVAL)
    first, second = ranker(fan("a", "yoga"), event=event), ranker(fan("b", "jam"), event=event)
    assert first.model.item_similarity is second.model.item_similarity
    kept = weakref.ref(first.model.item_similarity)
    del event, first, second
    gc.collect()
    assert kept() is None


def test_a_programme_that_has_been_scored_can_still_be_pickled(alone):
    before = alone.score([Attendee(interests=("jazz",))])
    copy = pickle.loads(pickle.dumps(FESTIVAL))
    np.testing.assert_array_equal(ranker(event=copy).score([Attendee(interests=("jazz",))]), before)


def test_everyone_at_once_gets_what_each_would_alone(crowded, monkeypatch):
    monkeypatch.setattr("daywise.scoring.top_k.BATCH_CELLS", 3 * len(AT))
    crowd = crowded.model.evidence.crowd
    together = list(recommend(crowded, FESTIVAL, crowd, day=DAY))
    assert len(together) == len(crowd)
    for attendee, found in zip(crowd, together, strict=True):
        single = top(crowded, attendee, day=DAY)
        assert [(line.activity, line.reason) for line in found] == [(line.activity, line.reason) for line in single]
        assert [line.score for line in found] == pytest.approx([line.score for line in single], rel=1e-3)


def test_a_blend_standardises_each_signal(crowded):
    picks = Profiles.of(FESTIVAL, background(5)).wanted
    signals = crowded.model.user_factors.signals(picks)
    for unit in np.eye(len(PICK_SIGNALS), dtype=np.float32)[:4]:
        assert np.sqrt((signals.blend(np.tile(unit, (5, 1))) ** 2).mean(1)) == pytest.approx(1, abs=0.1)


def test_a_fit_sees_the_signals_that_a_blend_adds_up(crowded):
    signals = crowded.model.user_factors.signals(Profiles.of(FESTIVAL, background(5)).wanted)
    weights = np.random.default_rng(0).standard_normal((5, len(PICK_SIGNALS)), np.float32)
    rows, activities = np.nonzero(np.ones((5, len(AT))))
    by_cell = (signals.at(rows, activities) * weights[rows]).sum(1)
    assert by_cell == pytest.approx(signals.blend(weights).ravel(), abs=1e-3)


def test_the_crowd_counts_only_from_five_people(alone):
    me = fan("me", "black-holes")
    others = [fan(f"o{k}", "black-holes", "sourdough") for k in range(5)]
    assert (ranker(*others[:4]).score([me]) == alone.score([me])).all()
    assert ranker(*others).score([me])[0, AT["sourdough"]] > 1.2 * alone.score([me])[0, AT["sourdough"]]


def test_likeness_may_have_no_parts():
    weights = Weights.read()
    scorer = Ranker(Evidence(Crowd.of(FESTIVAL)), replace(weights, likeness=dict.fromkeys(weights.likeness, 0)))
    assert np.isfinite(scorer.score([fan("me", "yoga")])).all()


def test_an_unknown_method_lists_the_known_ones():
    with pytest.raises(DaywiseError, match=r"default, .*hybrid"):
        method("magic")


TEXTS = st.sampled_from(["", "the", "jazz", "Jazz night", "C++", "音楽", "!!!", "a b c"])
IDS = st.sampled_from(["0", "1", "2", "3", "4", "gone"])
PICKS = st.lists(st.builds(Pick, IDS, st.sampled_from(LEVELS)), max_size=4).map(tuple)


@given(
    st.lists(st.tuples(TEXTS, TEXTS, st.integers(0, 1), st.booleans()), min_size=1, max_size=5),
    st.lists(st.tuples(st.lists(TEXTS, max_size=2).map(tuple), PICKS), min_size=1, max_size=4),
    st.booleans(),
)
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_any_small_event_gets_probabilities_and_sound_lists(entries, said, with_day):
    event = programme(
        *(
            activity(
                str(k), showing("10:00-11:00", day=day), title=title or "x", description=text, block=text, filler=filler
            )
            for k, (title, text, day, filler) in enumerate(entries)
        )
    )
    people = [Attendee(f"p{k}", interests, picks, ("p0",)) for k, (interests, picks) in enumerate(said)]
    scorer = ranker(*people[1:], event=event, day=event.days[-1] if with_day else None)
    scores = scorer.score(people)
    assert ((scores >= 0) & (scores <= 1)).all()
    assert not scores[:, [a.filler for a in event.activities]].any()
    assert scorer.score([]).shape == (0, len(entries))
    for attendee, found in zip(people, recommend(scorer, event, people), strict=True):
        open_ = {a.title.casefold() for a in event.activities if not a.filler and a.id not in attendee.levels}
        assert sorted(line.activity.title.casefold() for line in found) == sorted(open_)
        assert [line.score for line in found] == sorted((line.score for line in found), reverse=True)
        assert all(str(line.reason) for line in found)
    assert scorer.reasons(people[0], []) == []
    assert not any(a.filler for a in scorer.starters(people[0]) + scorer.similar("0"))
    assert len(scorer.topics(3)) <= 3


def test_what_cannot_be_had_is_not_recommended():
    sold_out = replace(showing("11:00-12:00"), state=State.SOLD_OUT)
    event = programme(
        activity("trio", showing("10:00-11:00"), title="Jazz trio"), activity("band", sold_out, title="Jazz band")
    )
    assert [line.activity.id for line in top(ranker(event=event), Attendee(interests=("jazz",)))] == ["trio"]
