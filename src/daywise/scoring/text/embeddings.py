"""Sentence embeddings on ONNX Runtime, cached on disk by text. The runtime loads only for a text that is new."""

import logging
import os
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from functools import cache, cached_property
from hashlib import blake2b
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from platformdirs import user_cache_path

from daywise.programme import DaywiseError

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
MODEL_FILES = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model.onnx")
LONGEST = 256  # tokens
PATIENCE = 4  # seconds to wait for the hub's first answer
REPORT_EVERY = 5  # seconds
BATCH = 500  # texts to a query of the cache

log = logging.getLogger(__name__)


def encoder() -> "Encoder | None":
    """The model that DAYWISE_MODEL names; None if that is `none`, or if the extra `semantic` is not installed."""
    name = os.environ.get("DAYWISE_MODEL", "")
    if name.lower() == "none":
        return None
    if not all(map(find_spec, ("onnxruntime", "tokenizers", "huggingface_hub"))):
        if name:
            raise DaywiseError(f"DAYWISE_MODEL is {name!r}, which needs the extra: pip install 'daywise[semantic]'")
        return None
    return _encoder(name or DEFAULT_MODEL, Path(os.environ.get("DAYWISE_CACHE") or user_cache_path("daywise")))


class Encoder:
    """A model, by its name on Hugging Face or as a folder, with a folder for its cache."""

    def __init__(self, name: str, folder: Path) -> None:
        self.name, self.file = name, folder / "embeddings-1.sqlite"
        self.identity = name
        if Path(name).is_dir():
            self.identity = " ".join(f"{path.resolve()} {path.stat().st_mtime_ns}" for path in self._files_in_folder())

    def encode(self, texts: Sequence[str], *, keep: bool = True) -> NDArray[np.float32] | None:
        """A unit vector for each text, or None if the model cannot be had. Without `keep`, nothing is written."""
        keys = [blake2b(f"{self.identity}\0{t}".encode(errors="replace"), digest_size=16).digest() for t in texts]
        vectors = self._recall(keys)
        if new := {key: text for key, text in zip(keys, texts, strict=True) if key not in vectors}:
            if self._runtime is None:
                return None
            for batch in self._embed(new):
                vectors |= batch
                if keep:
                    self._keep(batch)
        return np.frombuffer(b"".join(map(vectors.__getitem__, keys)), "<f2").reshape(len(keys), -1).astype(np.float32)

    def _embed(self, texts: dict[bytes, str]) -> Iterator[dict[bytes, bytes]]:
        """One text at a time: no padding is computed, and a quantised model's result depends on no other text."""
        assert self._runtime
        tokenizer, session = self._runtime
        names, batch, reported = [given.name for given in session.get_inputs()], {}, time.monotonic()
        for done, (key, text) in enumerate(texts.items(), 1):
            ids = np.array([tokenizer.encode(text[: 10 * LONGEST].encode(errors="replace").decode()).ids], np.int64)
            inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
            vector = session.run(None, {name: inputs[name] for name in names})[0][0].mean(0)
            batch[key] = (vector / np.linalg.norm(vector)).astype("<f2").tobytes()
            if time.monotonic() > reported + REPORT_EVERY:
                log.warning("Reading the programme for meaning, once: %d of %d texts.", done, len(texts))
                yield batch
                batch, reported = {}, time.monotonic()
        yield batch

    @cached_property
    def _runtime(self) -> tuple[Any, Any] | None:
        files = self._files_in_folder() if Path(self.name).is_dir() else self._files_from_hub()
        if files is None:
            return None
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        options = onnxruntime.SessionOptions()
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        try:
            tokenizer = Tokenizer.from_file(str(files[0]))
            session = onnxruntime.InferenceSession(files[1], options, providers=["CPUExecutionProvider"])
        except Exception as error:  # Neither library has a narrower class.
            raise DaywiseError(f"the model {self.name} cannot be loaded: {error}") from None
        tokenizer.padding, tokenizer.truncation = None, Truncation(max_length=LONGEST)
        return tokenizer.compile(), session

    def _files_in_folder(self) -> tuple[Path, Path]:
        tokenizer = Path(self.name, "tokenizer.json")
        for model in (Path(self.name, file) for file in MODEL_FILES):
            if tokenizer.is_file() and model.is_file():
                return tokenizer, model
        raise DaywiseError(f"{self.name}: a model's folder needs tokenizer.json and one of {', '.join(MODEL_FILES)}")

    def _files_from_hub(self) -> tuple[Path, Path] | None:
        import huggingface_hub as hub

        def fetch(file: str, offline: bool) -> Path:
            return Path(hub.hf_hub_download(self.name, file, local_files_only=offline))

        for file in MODEL_FILES:
            with suppress(OSError, ValueError):
                return fetch("tokenizer.json", True), fetch(file, True)
        cause = "it has no ONNX file"
        try:
            for file in MODEL_FILES:
                try:
                    # A download retries for a long time where there is no network; this question does not.
                    hub.get_hf_file_metadata(hub.hf_hub_url(self.name, file), timeout=PATIENCE)
                except hub.errors.EntryNotFoundError:
                    continue
                log.warning("Downloading the language model %s, once.", self.name)
                return fetch("tokenizer.json", False), fetch(file, False)
        except Exception as error:  # The hub passes on its HTTP client's errors, which share no class with its own.
            cause = str(error).partition("\n")[0] or type(error).__name__
        log.warning("The language model %s cannot be downloaded (%s). Going on by words alone.", self.name, cause)
        return None

    def _recall(self, keys: list[bytes]) -> dict[bytes, bytes]:
        found: dict[bytes, bytes] = {}
        if self.file.exists():
            with suppress(sqlite3.Error), closing(sqlite3.connect(self.file)) as database:
                for some in (keys[first : first + BATCH] for first in range(0, len(keys), BATCH)):
                    marks = ",".join("?" * len(some))
                    found.update(database.execute(f"SELECT key, vector FROM embeddings WHERE key IN ({marks})", some))
        return found

    def _keep(self, vectors: dict[bytes, bytes]) -> None:
        try:
            self.file.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self.file)) as database, database:
                database.execute("CREATE TABLE IF NOT EXISTS embeddings (key BLOB PRIMARY KEY, vector BLOB)")
                database.executemany("INSERT OR REPLACE INTO embeddings VALUES (?, ?)", vectors.items())
        except (OSError, sqlite3.Error) as error:
            log.warning("%s: embeddings cannot be cached (%s). Set DAYWISE_CACHE to another folder.", self.file, error)


_encoder = cache(Encoder)
