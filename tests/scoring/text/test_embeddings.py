import os
import socket
import subprocess
import sys

import huggingface_hub as hub
import numpy as np
import pytest
from builders import activity, programme, showing

from daywise.programme import Attendee, Crowd, DaywiseError
from daywise.scoring import Evidence, Ranker
from daywise.scoring.text.languages import languages_of
from daywise.scoring.text.models.embeddings import Encoder, configured_encoder
from daywise.scoring.text.models.model_files import ENGLISH, MULTILINGUAL, Model

TITLES = ["Training neural networks", "Washing machine repair", "Sourdough bread", "Jazz piano", "Birds of the marsh"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Where the default model has been downloaded to."""
    if Encoder(ENGLISH, tmp_path_factory.mktemp("cache")).encode(["hello"]) is None:
        pytest.skip("the language model cannot be downloaded")
    return hub.hf_hub_download(ENGLISH.name, "tokenizer.json", local_files_only=True).removesuffix("tokenizer.json")


def scores(interest):
    event = programme(*(activity(title, showing("10:00-11:00")) for title in TITLES))
    return Ranker(Evidence(Crowd.of(event))).score([Attendee(interests=(interest,))])[0]


@pytest.mark.parametrize("by_name", [True, False])
def test_an_interest_matches_by_meaning(folder, by_name, monkeypatch, tmp_path):
    assert scores("machine learning")[0] < 0.05
    monkeypatch.setenv("DAYWISE_MODEL", ENGLISH.name if by_name else folder)
    monkeypatch.setenv("DAYWISE_CACHE", str(tmp_path))
    found = scores("machine learning")
    assert found.argmax() == 0
    assert found[0] > 0.25
    assert found[2:].max() < 0.05


def test_a_cached_text_needs_no_model(folder, tmp_path):
    first = Encoder(ENGLISH, tmp_path).encode(TITLES)
    again = Encoder(ENGLISH, tmp_path)
    np.testing.assert_array_equal(again.encode(TITLES[::-1]), first[::-1])
    assert "_runtime" not in vars(again)


def test_a_broken_cache_is_reported_and_does_no_harm(folder, tmp_path, caplog):
    encoder = Encoder(Model(folder), tmp_path)
    encoder.cache_file.write_text("not a database, and long enough to be taken for one")
    assert np.linalg.norm(encoder.encode(["jazz"])) == pytest.approx(1, abs=0.01)
    assert "cannot be cached" in caplog.text


def test_without_a_network_it_says_so_and_goes_by_words(monkeypatch, tmp_path, caplog):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setattr(hub, "hf_hub_url", lambda *_: f"http://127.0.0.1:{closed.getsockname()[1]}/model")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("DAYWISE_MODEL", "daywise-test/absent")
        monkeypatch.setenv("DAYWISE_CACHE", str(tmp_path))
        assert scores("jazz").argmax() == 3
    assert caplog.text.count("Going on by words alone") == 1


def test_a_folder_without_a_model_is_an_error(tmp_path):
    with pytest.raises(DaywiseError, match=r"needs tokenizer\.json"):
        Encoder(Model(str(tmp_path)), tmp_path)
    for name in ("tokenizer.json", "model.onnx"):
        (tmp_path / name).write_text("{}")
    with pytest.raises(DaywiseError, match="cannot be loaded"):
        Encoder(Model(str(tmp_path)), tmp_path).encode(["jazz"])


def test_telemetry_is_off_and_typed_text_is_not_kept(folder, tmp_path):
    script = f"""
from pathlib import Path
from daywise.scoring.text.models.embeddings import Encoder, Model
assert Encoder(Model({folder!r}), Path.home()).encode_typed("a secret") is not None
from huggingface_hub import constants
assert constants.HF_HUB_DISABLE_TELEMETRY
"""
    environment = {name: value for name, value in os.environ.items() if "TELEMETRY" not in name}
    environment |= {"HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path)}
    subprocess.run([sys.executable, "-c", script], env=environment, check=True)
    assert not list(tmp_path.iterdir()), "ONNX Runtime's telemetry writes a device id here"


@pytest.mark.parametrize(
    ("text", "model"),
    [
        ("This is a talk about the birds of the marsh", ENGLISH),
        ("Wir sprechen über die Vögel, und was sie fressen", MULTILINGUAL),
        ("はじめての機械学習", MULTILINGUAL),
    ],
)
def test_the_model_follows_the_language(text, model, monkeypatch):
    monkeypatch.delenv("DAYWISE_MODEL")
    assert configured_encoder(languages_of([*TITLES, text])).model == model


@pytest.mark.usefixtures("data")  # Only full runs download 470 MB.
def test_the_multilingual_model_is_built_from_its_weights(tmp_path):
    vectors = Encoder(MULTILINGUAL, tmp_path).encode(["data protection", "Datenschutz", "tietosuoja", "Sauerteigbrot"])
    if vectors is None:
        pytest.skip("the language model cannot be downloaded")
    german, finnish, unrelated = vectors[1:] @ vectors[0]
    assert min(german, finnish) > 0.7
    assert unrelated < 0.4
