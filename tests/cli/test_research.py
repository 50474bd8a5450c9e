import csv

import pytest
from lxml import etree

from daywise.evaluation.simulate import simulate_attendance, simulate_crowd, simulate_traces
from daywise.formats import example, read_picks, write_picks
from daywise.programme import Attendee, Crowd
from daywise.scoring.papers import METHODS


@pytest.fixture(scope="module")
def crowd():
    return simulate_crowd(example(), 12)


@pytest.fixture
def picks(crowd, tmp_path):
    write_picks(tmp_path / "picks.csv", crowd)
    return tmp_path / "picks.csv"


def texts(svg):
    return {text.strip() for text in etree.parse(svg).getroot().itertext()}


def test_with_no_options_all_scorers_are_compared(daywise, picks, tmp_path):
    lines = daywise("evaluate", "example", "--picks", picks, "--json", "--charts", tmp_path / "charts").lines
    assert {line["method"] for line in lines} == {"default", *METHODS}
    measured = {line["metric"] for line in lines if line["method"] == "hybrid"}
    assert measured >= {"mae", "rmse", "auc", "precision@k", "similarity/ils", "similarity/ils-tp"}
    assert all(line["low"] <= line["value"] <= line["high"] for line in lines)
    assert {"AUC", "hybrid-day-after-day", "2 days"} <= texts(tmp_path / "charts" / "parts.svg")
    assert {"AUC", "popularity"} <= texts(tmp_path / "charts" / "intervals.svg")


def test_the_tables_show_the_gain_and_the_disagreement(daywise, crowd, picks):
    both = zip(crowd, simulate_attendance(crowd), strict=True)
    write_picks(picks, Crowd.of(crowd.programme, (Attendee(a.id, picks=a.picks + b.picks) for a, b in both)))
    out = daywise("evaluate", "example", "--picks", picks, "--method", "Hybrid").out
    for text in ("precision@k by days of history", "ils-tp over ils", "interested but absent"):
        assert text in out


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (("--protocol", "2018"), "unknown protocol"),
        (("--method", "magic"), "unknown method"),
        (("--solver", "magic"), "unknown solver"),
        (("--protocol", "launch", "--solver", "ils"), "no single day"),
        (("--protocol", "itinerary", "--solver", "none"), "nothing to measure"),
    ],
)
def test_bad_options_exit_2(daywise, picks, words, message):
    ran = daywise("evaluate", "example", "--picks", picks, "--method", "time", *words)
    assert (ran.code, message in ran.err) == (2, True)


def test_from_traces_to_a_drawn_graph(daywise, crowd, tmp_path):
    traces, out, chart = (tmp_path / name for name in ("traces.csv", "attended.csv", "graph.svg"))
    truth = simulate_attendance(crowd)
    with traces.open("w", newline="") as file:
        csv.writer(file).writerows([("attendee", "time", "latitude", "longitude", "floor"), *simulate_traces(truth)])
    assert daywise("attendance", "example", "--traces", traces, "-o", out).code == 0
    assert len(read_picks(out, crowd.programme).who) > 0.7 * len(truth.who)
    assert daywise("attendance", "example", "--traces", traces, "-o", traces).code == 2

    edges = daywise("transitions", "example", "--picks", out, "--chart", chart, "--json").lines
    assert all(edge["probability"] == edge["count"] / edge["in_count"] for edge in edges)
    assert any(text.startswith(edges[0]["to"]) for text in texts(chart))


def test_a_built_data_set_hides_names_and_can_be_evaluated_and_unpacked(daywise, crowd, tmp_path):
    picks, built, unpacked = (tmp_path / name for name in ("export.csv", "devir", "tables"))
    rows = [(f"name{k}", pick.activity, "yes" * (k == 0)) for k, person in enumerate(crowd) for pick in person.picks]
    picks.write_text("attendee,activity,private\n" + "".join(",".join(row) + "\n" for row in rows))
    (tmp_path / "private.csv").write_text("attendee\nname1\n")
    ran = daywise("devir", "build", "example", "--picks", picks, "--private", tmp_path / "private.csv", "-o", built)
    assert "10 attendees" in ran.err and "2 private" in ran.err
    assert not any(f"name{k}" in file.read_text() for file in built.iterdir() for k in range(12))

    lines = daywise("evaluate", built, "--method", "popularity", "--json").lines
    assert {(line["protocol"], line["metric"]) for line in lines} == {("2019", "precision@10")}

    assert daywise("devir", "unpack", built, "-o", unpacked).code == 0
    tables = unpacked / "2027"
    words = tables / "programme.csv", "--picks", tables / "picks.csv", "--timezone", "Europe/London"
    assert daywise("evaluate", *words, "--protocol", "2019", "--method", "popularity", "--json").lines == lines


def test_the_published_figures_are_reproduced(daywise, data):
    folder = data / "conferences" / "chi2013"
    words = folder / "programme.csv", "--picks", folder / "picks.csv", "--timezone", "Europe/Paris"
    lines = daywise("evaluate", *words, "--method", "hybrid", "--solver", "none", "--json").lines
    found = {line["metric"]: line["value"] for line in lines if line["part"] == "all"}
    assert found == pytest.approx({"mae": 0.090, "rmse": 0.196, "auc": 0.726, "precision@k": 0.185}, abs=0.001)
