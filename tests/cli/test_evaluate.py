import csv
from collections import defaultdict
from importlib.metadata import version

import numpy as np
import pytest
from pytest import approx

from daywise.evaluation.simulate import simulate_crowd
from daywise.formats import example, write_picks

PLUGINS = """
import numpy as np

class Longest:
    def __init__(self, evidence):
        self.lengths = [len(activity.title) for activity in evidence.programme.activities]

    def score(self, attendees):
        return np.tile(self.lengths, (len(attendees), 1))

def best_only(problem):
    return [np.argmax(problem.score * (problem.earliest <= problem.latest))]

def picks(predictions):
    return predictions.truth.sum(axis=1)
"""


@pytest.fixture
def evaluate(daywise, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path / "elsewhere")  # so that the path is put back afterwards
    write_picks("picks.csv", simulate_crowd(example(), 30, picks=12))
    return lambda *words: daywise("evaluate", "example", "--picks", "picks.csv", "--protocol", "unseen-day", *words)


def rows(path):
    with path.open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def test_two_methods_are_compared_pairwise(evaluate):
    lines = evaluate("--method", "EASE", "--baseline", "content", "--metric", "ndcg@5", "--seed", 3, "--json").lines
    value = {line["method"]: line["value"] for line in lines if line["part"] == "all"}
    assert value["ease over content"] == approx(value["ease"] / value["content"])
    assert {(line["seed"], line["folds"], line["version"]) for line in lines} == {(3, 5, version("daywise"))}
    assert "Paired with content" in evaluate("--method", "time", "--baseline", "content").out


def test_the_exports_give_the_figures_back(evaluate, tmp_path):
    words = ("--method", "hybrid", "--method", "default", "--solver", "ils", "--export", "out", "--json")
    figures = {(f["method"], f["metric"]): f["value"] for f in evaluate(*words).lines if f["part"] == "all"}
    values = defaultdict(list)
    for row in rows(tmp_path / "out/values.csv"):
        values[row["method"], row["metric"]].append(float(row["value"]))
    assert {key: np.mean(own) for key, own in values.items()} == approx(figures)

    hidden = defaultdict(set)
    for row in rows(tmp_path / "out/splits.csv"):
        if row["role"] == "hidden":
            hidden[row["split"], row["attendee"]].add(row["activity"])
    planned = defaultdict(set)
    for row in rows(tmp_path / "out/plans.csv"):
        if row["method"] == "hybrid":
            planned[row["split"], row["attendee"]].add(row["activity"])
    similarity = np.mean([len(truth & planned[key]) / len(truth) for key, truth in hidden.items()])
    assert similarity == approx(figures["hybrid", "similarity/ils"])
    assert {"alpha", "delta", "base.taste"} <= {row["weight"] for row in rows(tmp_path / "out/weights.csv")}


def test_a_scorer_a_solver_and_a_metric_by_import_path(evaluate, tmp_path):
    (tmp_path / "my_parts.py").write_text(PLUGINS)
    own = ("--method", "my_parts:Longest", "--solver", "my_parts:best_only", "--metric", "my_parts:picks")
    lines = evaluate(*own, "--solver", "default", "--json").lines
    value = {line["metric"]: line["value"] for line in lines if line["part"] == "all"}
    assert value["my_parts:picks"] > 1
    assert value["similarity/my_parts:best_only"] < value["similarity/default"]


@pytest.mark.parametrize("option", ["--method", "--solver", "--metric"])
def test_an_import_path_that_leads_nowhere_is_named(evaluate, option):
    ran = evaluate(option, "no_such_module:Thing")
    assert ran.code == 2 and "no_such_module" in ran.err


def test_typed_interests_need_no_picks(daywise):
    lines = daywise("evaluate", "example", "--protocol", "interests", "--baseline", "popularity", "--json").lines
    assert next(line["low"] for line in lines if line["method"] == "default over popularity") > 1.5
