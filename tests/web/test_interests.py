import logging
import threading
import time

import numpy as np
import pytest
from builders import activity, programme, showing

from daywise.programme import Attendee
from daywise.scoring.text.models import embeddings
from daywise.service.search_index import Query, SearchIndex
from daywise.web import Event


def test_the_app_is_told_the_subjects_and_the_log_is_not(visitor, caplog):
    caplog.set_level(logging.DEBUG)
    answer = visitor.post("/api/interests/read", json={"texts": ["I love jazz but not drums", "pinao, falconry"]})
    subjects = answer.json()["subjects"]
    assert [subject["interest"] for subject in subjects] == ["jazz", "not drums", "pinao", "falconry"]
    assert subjects[2]["suggestion"] == "piano"
    assert subjects[3]["note"] == "Nothing in the programme matches the interest 'falconry'."
    assert "falconry" not in caplog.text


def test_too_much_text_is_refused(visitor):
    answer = visitor.post("/api/interests/read", json={"texts": ["jazz " * 400] * 3})
    assert answer.status_code == 422
    assert "5000 characters" in answer.text


@pytest.mark.parametrize("text", ["Lovelace, Ada", "don't panic", "“Don’t Panic”", "dont", "lodz", "c++", "node.js."])
def test_search_ignores_punctuation_and_accents(text):
    talk = activity("a", showing("10:00-11:00"), title="Don’t panic: C++, Node.js, Łódź", people=("Ada Lovelace",))
    index = SearchIndex(programme(talk, activity("C for nodes", showing("11:00-12:00"))))
    assert index.by_relevance(Query(text)).tolist() == [0]


def test_a_server_answers_by_words_until_the_model_is_there(event, monkeypatch, tmp_path):
    downloaded = threading.Event()

    class SlowModel:
        def __init__(self, *_):
            downloaded.wait(60)

        def embed(self, text):
            is_food = "bread" in text.lower() or text == "cookery"
            return np.array([is_food, not is_food], np.float32)

    monkeypatch.setenv("DAYWISE_MODEL", "")
    monkeypatch.setenv("DAYWISE_CACHE", str(tmp_path))
    monkeypatch.setattr(embeddings, "files_from_hub", lambda model: ())
    monkeypatch.setattr(embeddings, "Runtime", SlowModel)
    running = Event(event.store)

    def matches(interest):
        return running.snapshot().guide.scorer.interest_matches(Attendee(interests=(interest,))).any()

    with running.polling():
        assert matches("jazz")
        assert not matches("cookery")
        downloaded.set()
        deadline = time.monotonic() + 60
        while not matches("cookery"):
            assert time.monotonic() < deadline
            time.sleep(0.02)
