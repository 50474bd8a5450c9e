import subprocess
import sys

import pytest

from daywise.evaluation.simulate import simulate_crowd
from daywise.formats import example, write_picks, write_programme


@pytest.fixture(scope="module")
def edition(tmp_path_factory):
    folder, festival = tmp_path_factory.mktemp("edition"), example()
    write_programme(folder / "programme.csv", festival)
    (folder / "timezone.txt").write_text(festival.clock.zone)
    write_picks(folder / "picks.csv", crowd := simulate_crowd(festival, 60))
    return folder, crowd


def test_recommend_prints_when_what_and_why(daywise):
    ran = daywise("recommend", "example", "--interest", "astronomy", "--interest", "zzz", "--day", "friday", "--top", 3)
    assert "Fri 10:30  Black Holes" in ran.out
    assert ran.out.count("matches 'astronomy'") == 3
    assert "Nothing in the programme matches the interest 'zzz'" in ran.err


@pytest.mark.parametrize("method", ["default", "hybrid"])
def test_everyone_gets_a_line_without_their_picks(daywise, edition, method):
    folder, crowd = edition
    lines = daywise(
        "recommend", "example", "--picks", folder / "picks.csv", "--everyone", "--method", method, "--json"
    ).lines
    assert [line["attendee"] for line in lines] == list(crowd.attendees)
    for line in lines:
        ids = {entry["activity"] for entry in line["recommendations"]}
        assert len(ids) == 10
        assert ids.isdisjoint(crowd.attendee(line["attendee"]).levels)


def test_typed_wishes_add_to_an_attendees_picks(daywise, edition):
    words = [
        "recommend",
        "example",
        "--picks",
        edition[0] / "picks.csv",
        "--attendee",
        edition[1].attendees[0],
        "--json",
    ]
    best = daywise(*words).lines[0]["recommendations"][0]["activity"]
    assert best not in [entry["activity"] for entry in daywise(*words, "--skip", best).lines[0]["recommendations"]]


def test_a_calendar_of_stars_is_the_askers_own_picks(daywise, tmp_path):
    daywise("plan", "example", "--like", "black-holes", "--day", "friday", "--ics", tmp_path / "stars.ics")
    assert "which you picked" in daywise("recommend", "example", "--picks", tmp_path / "stars.ics").out


def test_ready_made_scores_are_listed_as_they_are(daywise, tmp_path):
    (tmp_path / "s.csv").write_text("attendee,activity,score\na,yoga,2\na,jam,7\n")
    line = daywise("recommend", "example", "--scores", tmp_path / "s.csv", "--everyone", "--top", 2, "--json").lines[0]
    assert [(entry["activity"], entry["score"]) for entry in line["recommendations"]] == [("jam", 7), ("yoga", 2)]


def test_someone_known_only_from_an_earlier_edition(daywise, edition):
    ran = daywise("recommend", "example", "--history", edition[0], "--attendee", edition[1].attendees[0])
    assert "which you picked at an earlier edition" in ran.out


def test_fit_writes_weights_that_recommend_uses(daywise, edition, tmp_path):
    fit, ask = ["fit", edition[0], "-o", tmp_path / "w.toml"], ["recommend", "example", "--like", "yoga", "--json"]
    assert daywise(*fit).code == 0
    assert daywise(*ask, "--weights", tmp_path / "w.toml").lines != daywise(*ask).lines
    assert "exists" in daywise(*fit).err


def test_similar_and_starters(daywise):
    assert "buns" in [
        entry["activity"] for entry in daywise("similar", "example", "sourdough", "--json").lines[0]["similar"]
    ]
    offered = daywise("starters", "example", "--top", 4, "--json").lines[0]
    assert len(offered["topics"]) == len(offered["activities"]) == 4


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("", "say whom this is for"),
        ("--picks PICKS", "say whom this is for"),
        ("--everyone", "need --picks or --scores"),
        ("--picks PICKS --attendee nobody", "no attendee 'nobody'"),
        ("--picks PICKS --attendee x --everyone", "not both"),
        ("--scores PICKS", "needs --attendee"),
        ("--like yoga --skip yoga", "both wanted and skipped"),
        ("--like sourdoug-bread", "Sourdough without Fear"),
        ("--like yoga --weights absent.toml", "absent.toml"),
        ("--history absent --attendee x", "absent: expected a folder"),
        ("--like yoga --day monday", "does not name one day"),
    ],
)
def test_bad_requests_exit_2_with_the_cause(daywise, edition, words, message):
    ran = daywise("recommend", "example", *(edition[0] / "picks.csv" if w == "PICKS" else w for w in words.split()))
    assert ran.code == 2
    assert message in ran.err


def test_scoring_typed_interests_loads_no_heavy_library():
    code = """import sys
from daywise.formats import example
from daywise.programme import Attendee, Crowd
from daywise.scoring import Evidence, Ranker
Ranker(Evidence(Crowd.of(example()))).reasons(Attendee(interests=("jazz",)), [0])
print(*{"sklearn", "numba", "onnxruntime", "huggingface_hub", "scipy.optimize"} & set(sys.modules))"""
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.strip() == ""
