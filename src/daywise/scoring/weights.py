"""The default ranker's weights, and the small TOML file that holds them."""

import os
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from typing import Any, Self

import numpy as np

from daywise.programme import DaywiseError
from daywise.scoring import messages
from daywise.scoring.algebra import Floats32

VERSION = 1
SHIPPED = Path(__file__).with_name("weights.toml")
MAX_WEIGHT = 100
"""Far beyond any fit, and small enough that no sum of signals overflows."""
DECIMALS = 3
_COMMENTS = {
    "base": "Fitted. Log-odds per standard deviation of each signal from the attendee's own picks.",
    "many_picks": "Fitted. Added to `base` as the attendee's picks grow in number.",
    "past_days": "Fitted. Added to `base` for the share of their picks that lie on days that are over.",
    "long_activities": "Fitted. Added to `base` as the programme's usual activity grows from 20 minutes to two hours.",
    "appeal": "Fitted. Log-odds for what makes an activity attractive to anyone.",
    "appetite": "Fitted. Log-odds that the attendee wants something that suits them perfectly.",
    "priors": "Set, not fitted: no public data has typed interests, skips, friends or linked editions.",
    "likeness": "Set, not fitted: the parts of the likeness between two activities.",
}


@dataclass(frozen=True, slots=True)
class Weights:
    """Tables of numbers by name. docs/recommending.md says what each one means.

    Users' files hold these names, so they stay: `appeal` weighs the item bias, `appetite` the user bias, and
    `likeness` the parts of the item similarity.
    """

    base: Mapping[str, float]
    many_picks: Mapping[str, float]
    past_days: Mapping[str, float]
    long_activities: Mapping[str, float]
    appeal: Mapping[str, float]
    appetite: Mapping[str, float]
    priors: Mapping[str, float]
    likeness: Mapping[str, float]

    @classmethod
    def read(cls, path: Path | str | None = None) -> Self:
        """From this file, else the one that DAYWISE_WEIGHTS names, else the shipped one, which also fills any gaps."""
        tables = {name: dict(table) for name, table in _shipped().items()}
        if path := path or os.environ.get("DAYWISE_WEIGHTS"):
            for name, table in _read_tables(Path(path)).items():
                _check_table(str(path), name, table)
                tables[name] |= table
        return cls(**tables)

    def write(self, path: Path | str) -> None:
        lines = ["# Weights for Daywise's default ranker, from `daywise fit`.", f"version = {VERSION}"]
        for name, table in asdict(self).items():
            lines += ["", f"# {_COMMENTS[name]}", f"[{name}]"]
            lines += [f"{key} = {round(value, DECIMALS)}" for key, value in table.items()]
        Path(path).write_text("\n".join(lines) + "\n", "utf-8")

    def vector(self, table: str, keys: Sequence[str]) -> Floats32:
        """Some weights of one table, in this order."""
        weights = getattr(self, table)
        return np.array([weights[key] for key in keys], np.float32)


@cache
def _shipped() -> dict[str, Any]:
    return _read_tables(SHIPPED)


def _read_tables(path: Path) -> dict[str, Any]:
    try:
        tables = tomllib.loads(path.read_text("utf-8-sig"))
    except OSError as error:
        raise DaywiseError(messages.UnreadableWeights(str(path), error.strerror or str(error))) from None
    except (ValueError, RecursionError) as error:
        raise DaywiseError(messages.UnreadableWeights(str(path), str(error))) from None
    if tables.pop("version", None) != VERSION:
        raise DaywiseError(messages.WrongWeightsVersion(str(path), VERSION))
    return tables


def _check_table(path: str, name: str, table: object) -> None:
    shipped = _shipped()
    if name not in shipped or not isinstance(table, dict):
        raise DaywiseError(messages.UnknownWeightsTable(path, name, tuple(shipped)))
    # The parts of the similarity are variances.
    lowest = 0 if name == "likeness" else -MAX_WEIGHT
    for key, value in table.items():
        if key not in shipped[name]:
            raise DaywiseError(messages.UnknownWeight(path, name, key, tuple(shipped[name])))
        if type(value) not in (int, float) or not lowest <= value <= MAX_WEIGHT:
            raise DaywiseError(messages.WeightOutOfRange(path, name, key, lowest, MAX_WEIGHT))
