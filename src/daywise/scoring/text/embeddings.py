"""Sentence embeddings on ONNX Runtime, cached on disk by text. The runtime loads only for a text that is new."""

import logging
import os
import sqlite3
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, suppress
from functools import cache, cached_property
from hashlib import blake2b
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from daywise.machine import batched, cache_folder
from daywise.programme import DaywiseError
from daywise.scoring.algebra import Floats32
from daywise.scoring.messages import ModelNeedsExtra, UnloadableModel
from daywise.scoring.text.model_files import ModelFiles, files_from_hub, files_in_folder

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
MAX_TOKENS = 256
"""The default model's own limit."""
MAX_CHARACTERS = 10 * MAX_TOKENS
"""Spares the tokenizer the rest of a huge text, which would be cut anyway."""
REPORT_SECONDS = 5
KEYS_PER_QUERY = 500
"""Below the limit of every SQLite on the parameters of a query."""
STORED_TYPE = "<f2"
"""Half precision is finer than a quantised model's own error."""

Vectors = dict[bytes, bytes]
"""Embeddings as they are stored, by the keys of their texts."""

log = logging.getLogger(__name__)


def configured_encoder() -> "Encoder | None":
    """The model that DAYWISE_MODEL names; None if that is `none`, or if the extra `semantic` is not installed."""
    name = os.environ.get("DAYWISE_MODEL", "")
    if name.lower() == "none":
        return None
    if not all(map(find_spec, ("onnxruntime", "tokenizers", "huggingface_hub"))):
        if name:
            raise DaywiseError(ModelNeedsExtra(name))
        return None
    return _shared_encoder(name or DEFAULT_MODEL, cache_folder())


class Encoder:
    """A model, by its name on Hugging Face or as a folder, with a folder for its cache."""

    def __init__(self, name: str, folder: Path) -> None:
        self.name = name
        self.cache_file = folder / "embeddings-1.sqlite"
        self._local_files = files_in_folder(name) if Path(name).is_dir() else None
        self._identity = name
        if self._local_files:
            self._identity = " ".join(f"{path.resolve()} {path.stat().st_mtime_ns}" for path in self._local_files)

    def encode(self, texts: Sequence[str]) -> Floats32 | None:
        """A unit vector for each text, or None if the model cannot be had."""
        keys = list(map(self._key, texts))
        vectors = self._read_cache(keys)
        new_texts = {key: text for key, text in zip(keys, texts, strict=True) if key not in vectors}
        if new_texts:
            if self._runtime is None:
                return None
            for batch in _embed_in_batches(self._runtime, new_texts):
                vectors |= batch
                self._write_cache(batch)
        stored = np.frombuffer(b"".join(vectors[key] for key in keys), STORED_TYPE)
        return stored.reshape(len(keys), -1).astype(np.float32)

    def _key(self, text: str) -> bytes:
        return blake2b(f"{self._identity}\0{text}".encode(errors="replace"), digest_size=16).digest()

    @cached_property
    def _runtime(self) -> "_Runtime | None":
        files = self._local_files or files_from_hub(self.name)
        return None if files is None else _Runtime(self.name, files)

    def _read_cache(self, keys: Iterable[bytes]) -> Vectors:
        vectors: Vectors = {}
        if self.cache_file.exists():
            with suppress(sqlite3.Error), closing(sqlite3.connect(self.cache_file)) as database:
                for some in batched(keys, KEYS_PER_QUERY):
                    marks = ",".join("?" * len(some))
                    vectors.update(database.execute(f"SELECT key, vector FROM embeddings WHERE key IN ({marks})", some))
        return vectors

    def _write_cache(self, vectors: Vectors) -> None:
        try:
            self.cache_file.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self.cache_file)) as database, database:
                database.execute("CREATE TABLE IF NOT EXISTS embeddings (key BLOB PRIMARY KEY, vector BLOB)")
                database.executemany("INSERT OR REPLACE INTO embeddings VALUES (?, ?)", vectors.items())
        except (OSError, sqlite3.Error) as error:
            log.warning(
                "%s: embeddings cannot be cached (%s). Set DAYWISE_CACHE to another folder.", self.cache_file, error
            )


_shared_encoder = cache(Encoder)


class _Runtime:
    """A model that has been loaded."""

    def __init__(self, name: str, files: ModelFiles) -> None:
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        options = onnxruntime.SessionOptions()
        # Idle threads would otherwise keep the cores busy between texts.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        try:
            tokenizer = Tokenizer.from_file(str(files.tokenizer))
            self._session = onnxruntime.InferenceSession(files.network, options, providers=["CPUExecutionProvider"])
        except Exception as error:  # Neither library has a narrower class.
            raise DaywiseError(UnloadableModel(name, str(error))) from None
        tokenizer.padding = None
        tokenizer.truncation = Truncation(max_length=MAX_TOKENS)
        self._tokenizer = tokenizer.compile()
        self._input_names = [given.name for given in self._session.get_inputs()]

    def embed(self, text: str) -> Floats32:
        """One text at a time: no padding is computed, and a quantised model's result depends on no other text."""
        # The tokenizer refuses lone surrogates.
        valid_text = text[:MAX_CHARACTERS].encode(errors="replace").decode()
        ids = np.array([self._tokenizer.encode(valid_text).ids], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        outputs = self._session.run(None, {name: inputs[name] for name in self._input_names})
        mean_token = outputs[0][0].mean(0)
        return mean_token / np.linalg.norm(mean_token)


def _embed_in_batches(runtime: _Runtime, texts: dict[bytes, str]) -> Iterator[Vectors]:
    """A batch every few seconds, so that an interrupted run loses little."""
    batch: Vectors = {}
    reported = time.monotonic()
    for done, (key, text) in enumerate(texts.items(), 1):
        batch[key] = runtime.embed(text).astype(STORED_TYPE).tobytes()
        if time.monotonic() > reported + REPORT_SECONDS:
            log.warning("Reading the programme for meaning, once: %d of %d texts.", done, len(texts))
            yield batch
            batch = {}
            reported = time.monotonic()
    yield batch
