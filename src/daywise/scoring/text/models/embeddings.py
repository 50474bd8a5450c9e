"""Sentence embeddings. Those of a programme are cached on disk by text; those of what people type never are."""

import logging
import os
import sqlite3
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, suppress
from functools import cache, cached_property
from hashlib import blake2b
from pathlib import Path

import numpy as np

from daywise.machine import batched, cache_folder, map_on_cores
from daywise.scoring.algebra import Floats32
from daywise.scoring.text.models.model_files import ENGLISH, MULTILINGUAL, Model, files_from_hub, files_in_folder
from daywise.scoring.text.models.runtime import Runtime

REPORT_SECONDS = 5
TEXTS_PER_BATCH = 64
"""Each batch is cached at once, so that an interrupted run loses little, and other processes need not repeat it."""
KEYS_PER_QUERY = 500
"""Below the limit of every SQLite on the parameters of a query."""
STORED_TYPE = "<f2"
"""Half precision is finer than a quantised model's own error."""

Vectors = dict[bytes, bytes]
"""Embeddings as they are stored, by the keys of their texts."""

log = logging.getLogger(__name__)


def configured_encoder(languages: Sequence[str]) -> "Encoder | None":
    """The model that DAYWISE_MODEL names, else the one for text in these languages. None if it names `none`."""
    name = os.environ.get("DAYWISE_MODEL", "")
    if name.lower() == "none":
        return None
    if name:
        model = {ENGLISH.name: ENGLISH, MULTILINGUAL.name: MULTILINGUAL}.get(name, Model(name))
    else:
        model = ENGLISH if set(languages) <= {"en"} else MULTILINGUAL
    return _shared_encoder(model, cache_folder())


class Encoder:
    """A model, with a folder for its cache. It is downloaded and loaded only for a text that is new."""

    def __init__(self, model: Model, folder: Path) -> None:
        self.model = model
        self.cache_file = folder / "embeddings-1.sqlite"
        self._loading = threading.Lock()
        self._local_files = files_in_folder(model) if Path(model.name).is_dir() else None
        self._identity = model.name
        if self._local_files:
            paths = filter(None, self._local_files)
            self._identity = " ".join(f"{path.resolve()} {path.stat().st_mtime_ns}" for path in paths)

    def load(self) -> Runtime | None:
        """None if the model cannot be had."""
        with self._loading:
            return self._runtime

    def is_ready_for(self, texts: Sequence[str]) -> bool:
        """Whether `encode` would take no more than a moment."""
        keys = set(map(self._key, texts))
        missing = len(keys) - len(self._read_cache(keys))
        return missing <= (TEXTS_PER_BATCH if "_runtime" in vars(self) else 0)

    def encode_typed(self, text: str) -> Floats32 | None:
        """A unit vector, of which nothing is kept. None if the model cannot be had."""
        runtime = self.load()
        return None if runtime is None else runtime.embed(text)

    def encode(self, texts: Sequence[str]) -> Floats32 | None:
        """A unit vector for each text, or None if the model cannot be had."""
        keys = list(map(self._key, texts))
        vectors = self._read_cache(keys)
        new_texts = {key: text for key, text in zip(keys, texts, strict=True) if key not in vectors}
        if new_texts:
            runtime = self.load()
            if runtime is None:
                return None
            for batch in _reported_batches(list(new_texts)):
                vectors |= self._embed(runtime, {key: new_texts[key] for key in batch})
        stored = np.frombuffer(b"".join(vectors[key] for key in keys), STORED_TYPE)
        return stored.reshape(len(keys), -1).astype(np.float32)

    def _embed(self, runtime: Runtime, texts: dict[bytes, str]) -> Vectors:
        vectors = self._read_cache(texts)  # Another process may have got here first.
        missing = [key for key in texts if key not in vectors]
        embedded = map_on_cores(runtime.embed, map(texts.__getitem__, missing))
        vectors |= {key: vector.astype(STORED_TYPE).tobytes() for key, vector in zip(missing, embedded, strict=True)}
        self._write_cache(vectors)
        return vectors

    def _key(self, text: str) -> bytes:
        return blake2b(f"{self._identity}\0{text}".encode(errors="replace"), digest_size=16).digest()

    @cached_property
    def _runtime(self) -> Runtime | None:
        files = self._local_files or files_from_hub(self.model)
        return None if files is None else Runtime(self.model, files, self.cache_file.parent)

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
                database.executemany("INSERT OR IGNORE INTO embeddings VALUES (?, ?)", vectors.items())
        except (OSError, sqlite3.Error) as error:
            _warn_once(f"{self.cache_file}: embeddings cannot be cached ({error}). Choose another DAYWISE_CACHE.")


_shared_encoder = cache(Encoder)
_warn_once = cache(log.warning)


def _reported_batches(keys: list[bytes]) -> Iterator[list[bytes]]:
    """Says how far the work has got every few seconds."""
    reported = time.monotonic()
    for first in range(0, len(keys), TEXTS_PER_BATCH):
        if time.monotonic() > reported + REPORT_SECONDS:
            log.warning("Reading the programme for meaning, once: %d of %d texts.", first, len(keys))
            reported = time.monotonic()
        yield keys[first : first + TEXTS_PER_BATCH]
