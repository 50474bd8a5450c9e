"""Everyone's picks at once: a packed sample for the workers' models, and the export for research."""

import io

import numpy as np
import orjson

from daywise.programme import Crowd, Programme
from daywise.store.accounts import Accounts
from daywise.store.documents import TRANSIENT, DocumentStore

PACKED = f"{TRANSIENT}crowd-1"
MAX_FITTED = 20_000
"""The model learns from at most about this many people, so that a refit costs no more at a larger event."""
CANCELLED = -1


class Crowds:
    """Crowds as the scorer takes them, from the stored accounts."""

    def __init__(self, accounts: Accounts, documents: DocumentStore) -> None:
        self._accounts = accounts
        self._documents = documents

    def pack(self, programme: Programme) -> int:
        """Reads the sample row by row, which is slow, and stores it as arrays. Returns its size."""
        crowd = self._accounts.crowd(programme, limit=MAX_FITTED)
        names = np.frombuffer(orjson.dumps([crowd.attendees, programme.ids]), np.uint8)
        packed = io.BytesIO()
        np.savez_compressed(packed, names=names, who=crowd.who, activity=crowd.activity, level=crowd.level)
        self._documents.put({PACKED: packed.getvalue()})
        return len(crowd)

    def unpack(self, programme: Programme) -> Crowd:
        """The last packed sample, whichever revision it was packed under; a fresh one if there is none."""
        packed = self._documents.get(PACKED)
        if packed is None:
            return self._accounts.crowd(programme, limit=MAX_FITTED)
        with np.load(io.BytesIO(packed)) as arrays:
            attendees, activity_ids = orjson.loads(arrays["names"].tobytes())
            positions = np.array([programme.index.get(id, CANCELLED) for id in activity_ids], np.int32)
            activity = positions[arrays["activity"]]
            kept = activity != CANCELLED
            return Crowd(programme, tuple(attendees), arrays["who"][kept], activity[kept], arrays["level"][kept])

    def for_research(self, programme: Programme) -> Crowd:
        """The picks of those who agreed, under numbers that are drawn afresh each time. Nothing that they typed."""
        crowd = self._accounts.crowd(programme, consenting=True)
        numbers = np.random.default_rng().permutation(len(crowd)).astype(np.int32)
        who = numbers[crowd.who]
        order = np.lexsort((crowd.activity, who))  # The rows' old order would tell who came first.
        names = tuple(f"p{number + 1}" for number in range(len(crowd)))
        return Crowd(programme, names, who[order], crowd.activity[order], crowd.level[order])
