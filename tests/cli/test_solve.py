import pytest

from daywise.solver.heuristic import search

# Vertices 1 and 2 clash; 3 fits after either.
CLASH = """4 1 3 1
0 200
0 0 0 0 0 0 0 0 100
1 3 4 10 7 1 1 1 5 10
2 -3 -4 10 9 1 1 1 5 10
3 0 9 10 2 1 1 1 40 80
"""


@pytest.fixture
def clash(tmp_path):
    (tmp_path / "clash.txt").write_text(CLASH)
    return tmp_path / "clash.txt"


@pytest.mark.parametrize("solver", ["default", "ils"])
def test_one_line_per_file(daywise, clash, solver):
    lines = daywise("solve", clash, clash, "--solver", solver, "--json").lines
    assert [(line["instance"], line["score"], line["route"]) for line in lines] == [("clash", 11, [2, 3])] * 2
    assert all(line["bound"] >= 11 and line["seconds"] >= 0 for line in lines)


@pytest.mark.parametrize("solver", ["default", "ils"])
def test_two_routes_share_what_clashes(daywise, clash, solver):
    (line,) = daywise("solve", clash, "--routes", 2, "--solver", solver, "--json").lines
    assert line["score"] == line["bound"] == 7 + 9 + 2
    assert sorted(vertex for route in line["routes"] for vertex in route) == [1, 2, 3]
    assert [1, 2] not in [sorted(route)[:2] for route in line["routes"]]


def test_prints_the_route_for_people(daywise, clash):
    out = daywise("solve", clash, "--time-limit", 0.01).out
    assert out.startswith("clash: score 11, 2 visits")
    assert out.endswith("\n0 2 3 0\n")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--decimals", 7], "decimals must be between 0 and 6"),
        (["--time-limit", 0], "above zero"),
        (["--routes", 0], "from 1 to 100"),
        (["--solver", "best"], "unknown solver"),
        (["--solver", "ils-tp"], "needs transition probabilities"),
        (["missing.txt"], "missing.txt: No such file"),
    ],
)
def test_bad_input_exits_2(daywise, clash, words, message):
    ran = daywise("solve", *words, clash)
    assert ran.code == 2
    assert message in ran.err


def test_ctrl_c_prints_the_best_route_so_far_and_stops(daywise, clash, monkeypatch):
    def interrupt(meter):
        if meter.seconds:
            raise KeyboardInterrupt
        return real(meter)

    real = search._EffortMeter.spent
    monkeypatch.setattr(search._EffortMeter, "spent", interrupt)
    ran = daywise("solve", clash, clash, "--time-limit", 60)
    assert ran.code == 130
    assert ran.out.count("clash: score") == 1
    assert ran.out.endswith(" 3 0\n")
