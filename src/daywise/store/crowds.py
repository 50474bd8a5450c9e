"""Everyone's picks at once: a packed sample for the workers' models, and the export for research."""

import io
import secrets
from dataclasses import replace

import numpy as np
import orjson

from daywise.programme import Crowd, Programme
from daywise.store.accounts import Accounts
from daywise.store.documents import TRANSIENT, DocumentStore

PACKED = f"{TRANSIENT}crowd-1"
MOST_FITTED = 20_000
"""The model learns from at most about this many people, so that a refit costs no more at a larger event."""


class Crowds:
    def __init__(self, accounts: Accounts, documents: DocumentStore) -> None:
        self._accounts, self._documents = accounts, documents

    def pack(self, programme: Programme) -> int:
        """Reads the sample row by row, which is slow, and shelves it as arrays. Returns its size."""
        crowd, packed = self._accounts.crowd(programme, most=MOST_FITTED), io.BytesIO()
        names = np.frombuffer(orjson.dumps([crowd.attendees, programme.ids]), np.uint8)
        np.savez_compressed(packed, names=names, who=crowd.who, activity=crowd.activity, level=crowd.level)
        self._documents.put({PACKED: packed.getvalue()})
        return len(crowd)

    def unpack(self, programme: Programme) -> Crowd:
        """The last packed sample, whichever revision it was packed under; a fresh one if there is none."""
        if (packed := self._documents.get(PACKED)) is None:
            return self._accounts.crowd(programme, most=MOST_FITTED)
        with np.load(io.BytesIO(packed)) as arrays:
            attendees, ids = orjson.loads(arrays["names"].tobytes())
            activity = np.array([programme.index.get(id, -1) for id in ids], np.int32)[arrays["activity"]]
            kept = activity >= 0
            return Crowd(programme, tuple(attendees), arrays["who"][kept], activity[kept], arrays["level"][kept])

    def for_research(self, programme: Programme) -> Crowd:
        """The picks of those who agreed, under numbers that are drawn afresh each time. Nothing that they typed."""
        crowd = self._accounts.crowd(programme, consenting=True)
        who = np.random.default_rng(secrets.randbits(128)).permutation(len(crowd)).astype(np.int32)[crowd.who]
        order, names = np.lexsort((crowd.activity, who)), tuple(f"p{k + 1}" for k in range(len(crowd)))
        rows = {"who": who[order], "activity": crowd.activity[order], "level": crowd.level[order]}
        return replace(crowd, attendees=names, interests={}, **rows)  # type: ignore[arg-type]
