"""Everything behind an evaluation's figures, as tables that another program can check or test."""

from collections.abc import Iterable, Sequence
from datetime import date
from os import PathLike
from pathlib import Path

import numpy as np

from daywise.evaluation.splitting import Split
from daywise.formats import write_csv
from daywise.programme import Attendee
from daywise.scoring import Scorer
from daywise.solver import Floats, Ints

_HEADERS = {
    "splits": ("split", "part", "attendee", "tested", "activity", "role", "level", "day"),
    "values": ("split", "part", "day", "method", "metric", "attendee", "value"),
    "plans": ("split", "part", "day", "method", "solver", "attendee", "step", "activity"),
    "weights": ("split", "part", "method", "attendee", "weight", "value"),
}


class Exports:
    """Give one to `evaluate`, which fills `tables` with rows. Splits are numbered from 1."""

    def __init__(self) -> None:
        self.tables: dict[str, list[tuple[object, ...]]] = {name: [] for name in _HEADERS}
        self._number = 0
        self._part = ""
        self._ids: Sequence[str] = ()

    def write(self, folder: str | PathLike[str]) -> None:
        """A CSV file for each table."""
        Path(folder).mkdir(parents=True, exist_ok=True)
        for name, header in _HEADERS.items():
            write_csv(Path(folder, f"{name}.csv"), header, self.tables[name])

    def start_split(self, split: Split) -> None:
        """Notes what was shown and hidden. What is added next belongs to this split."""
        self._number += 1
        self._part = split.part
        self._ids = split.evidence.programme.ids
        tested = set(split.tested)
        for person in split.evidence.crowd:
            is_tested = "yes" if person.id in tested else "no"
            shown = person.levels.items()
            self._add("splits", ((person.id, is_tested, id, "shown", level.value, None) for id, level in shown))
        for day, truth in split.truths.items():
            cells = zip(*truth.nonzero(), strict=True)
            self._add("splits", ((split.tested[row], "yes", self._ids[k], "hidden", None, day) for row, k in cells))

    def add_weights(self, method: str, scorer: Scorer, attendees: Sequence[Attendee]) -> None:
        self._add("weights", ((method, *weight) for weight in scorer.fitted_weights(attendees)))

    def add_values(self, day: date | None, method: str, metric: str, attendees: Sequence[str], values: Floats) -> None:
        pairs = zip(attendees, values.tolist(), strict=True)
        self._add("values", ((day, method, metric, id, value) for id, value in pairs if not np.isnan(value)))

    def add_plan(self, day: date | None, method: str, solver: str, attendee: str, positions: Ints) -> None:
        steps = enumerate(positions.tolist(), 1)
        self._add("plans", ((day, method, solver, attendee, step, self._ids[k]) for step, k in steps))

    def _add(self, table: str, rows: Iterable[tuple[object, ...]]) -> None:
        self.tables[table] += [(self._number, self._part, *row) for row in rows]
