"""Memory grows no faster than the job needs, and what cannot be done at a size is refused."""

import gc
import threading
import tracemalloc
import weakref
from dataclasses import replace

import numpy as np
import pytest
from databases import database, store  # noqa: F401
from fastapi.testclient import TestClient

from daywise import cli
from daywise.evaluation import evaluate
from daywise.evaluation.simulate import simulate_crowd, simulate_programme
from daywise.formats import Upload, devir, example
from daywise.formats.picks import positions
from daywise.guide import Guide
from daywise.programme import Activity, Attendee, Crowd, DaywiseError, Room, fold
from daywise.programme.walking import metres_between
from daywise.scoring import discovery, top_k
from daywise.scoring.papers import transitions
from daywise.scoring.signals.item_features import ItemFeatures
from daywise.scoring.text.term_index import TermIndex, Texts
from daywise.scoring.weights import Weights
from daywise.service.demo import SIMULATED_ATTENDEES, stage_demo
from daywise.service.event import Event
from daywise.service.organising import rooms
from daywise.store import Store
from daywise.web import create_app

MEGABYTE = 10**6


def peak_of(call):
    tracemalloc.start()
    try:
        call()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_topics_need_no_cell_for_each_label_and_activity():
    showings = example().activities[0].showings
    activities = [Activity(str(k), "Talk", showings, tags=("Jazz" if k < 99 else f"t{k // 2}x",)) for k in range(8000)]
    features = ItemFeatures(activities, None)
    factors = np.ones((len(activities), 4), np.float32)
    found = []
    assert peak_of(lambda: found.extend(discovery.topics(features, factors, 2))) < 80 * MEGABYTE
    assert found[0] == "Jazz"


def test_the_index_never_holds_every_word_as_a_string():
    texts = [Texts("Title", "", "", "many words recur here " * 25)] * 1000
    assert peak_of(lambda: TermIndex(texts, ["en"])) < 80 * 100 * len(texts)


def test_an_evaluation_holds_only_a_batch_of_attendees_by_activities(monkeypatch):
    monkeypatch.setattr(top_k, "BATCH_CELLS", 20_000)
    programme = simulate_programme(activities=2000)
    crowd = simulate_crowd(programme, 1000, picks=20)
    assert peak_of(lambda: evaluate(crowd, ["popularity"], "three-likes", folds=2)) < 8 * MEGABYTE


def test_a_change_works_on_the_programme_that_is_served(store):  # noqa: F811
    store.programmes.adopt(example())
    served = store.programmes.current().programme
    seen = []
    store.programmes.operate(lambda live: seen.append(live) or ())
    assert seen[0] is served


def test_a_server_lets_go_of_the_last_revision_by_itself(tmp_path, monkeypatch):
    monkeypatch.setattr("daywise.service.event.POLL_SECONDS", 0.01)
    monkeypatch.setattr("daywise.service.event.RETIRE_SECONDS", 0.2)
    kept = Store(str(tmp_path / "event.db"))
    kept.programmes.adopt(example())
    event = Event(kept)
    freed = threading.Event()
    weakref.finalize(event.snapshot().programme, freed.set)
    gc.disable()
    try:
        kept.programmes.retitle("Revised")
        event.refresh()
        with event.polling():
            assert freed.wait(30)
    finally:
        gc.enable()
        kept.close()


def test_a_refit_leaves_no_timetable_as_garbage():
    guide = Guide(example())
    assert guide.revised(guide.crowd)._timetable is guide._timetable


def test_the_demo_fits_its_crowd_once_and_keeps_the_shipped_weights(store):  # noqa: F811
    stage_demo(store)
    guide = Event(store).snapshot().guide
    assert len(guide.crowd) == SIMULATED_ATTENDEES
    assert guide.scorer.model.weights == Weights.read()


def test_a_request_that_runs_out_of_memory_is_refused(store):  # noqa: F811
    store.programmes.adopt(example())
    app = create_app(Event(store))
    app.get("/greedy")(lambda: np.empty(2**60, np.int8).size)
    answer = TestClient(app).get("/greedy")
    assert (answer.status_code, answer.json()["detail"]) == (503, "The server has too little memory for this.")


def test_a_fix_is_measured_only_against_the_rooms_near_it(monkeypatch):
    programme = replace(example(), rooms=tuple(Room(f"Hut {k}", k / 1000, 0) for k in range(2000)))
    latitude = np.random.default_rng(0).permutation(2000) / 1000
    measured = []

    def counted(*points):
        measured.append((metres := metres_between(*points)).size)
        return metres

    monkeypatch.setattr(positions, "metres_between", counted)
    found = positions.Places(programme, 30)._nearest(latitude, np.zeros(2000), np.zeros(2000))
    assert found.tolist() == (latitude * 1000).round().tolist()
    assert sum(measured) < 2000**2 / 3


def test_an_uploaded_room_is_not_compared_with_every_other(store, monkeypatch):  # noqa: F811
    store.programmes.adopt(replace(example(), rooms=tuple(Room(f"Hut {k}") for k in range(200))))
    folded = []
    monkeypatch.setattr(rooms, "fold", lambda name: folded.append(name) or fold(name))
    table = "room,capacity\n" + "".join(f"HUT {k},{k}\n" for k in range(200))
    rooms.upload_rooms(store, Upload(table.encode(), "rooms.csv"), seen=None)
    assert Room("Hut 7", capacity=7) in store.programmes.current().programme.rooms
    assert len(folded) < 1000


def test_ils_tp_refuses_too_many_pairs(monkeypatch):
    monkeypatch.setattr(transitions, "MAX_ACTIVITIES", 10)
    with pytest.raises(DaywiseError, match="ils-tp takes at most 10 activities"):
        transitions.transition_matrix(example(), Attendee())


def test_devir_refuses_too_many_rooms_and_writes_nothing(tmp_path):
    programme = replace(example(), rooms=tuple(Room(f"Room {k}") for k in range(3001)))
    with pytest.raises(DaywiseError, match="at most 3,000 rooms"):
        devir.write_devir([Crowd.of(programme)], tmp_path / "shared")
    assert not (tmp_path / "shared").exists()


def test_a_command_that_runs_out_of_memory_says_so(monkeypatch, capsys):
    monkeypatch.setattr(cli, "app", lambda **_: np.empty(2**60, np.int8))
    monkeypatch.setattr(cli.logging.getLogger("daywise"), "handlers", [])
    with pytest.raises(SystemExit, match="2"):
        cli.main()
    assert "too little memory" in capsys.readouterr().err
