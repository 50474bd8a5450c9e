"""The default ranker's weights, and the small TOML file that holds them."""

import os
import tomllib
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from typing import Any, Self

from daywise.programme import DaywiseError

VERSION = 1
SHIPPED = Path(__file__).with_name("weights.toml")
LARGEST = 100
_COMMENTS = {
    "base": "Fitted. Log-odds per standard deviation of each signal from the attendee's own picks.",
    "many_picks": "Fitted. Added to `base` as the attendee's picks grow in number.",
    "past_days": "Fitted. Added to `base` for the share of their picks that lie on days that are over.",
    "appeal": "Fitted. Log-odds for what makes an activity attractive to anyone.",
    "appetite": "Fitted. Log-odds that the attendee wants something that suits them perfectly.",
    "priors": "Set, not fitted: no public data has typed interests, skips, friends or linked editions.",
    "likeness": "Set, not fitted: the parts of the likeness between two activities.",
}


@dataclass(frozen=True, slots=True)
class Weights:
    """Tables of numbers by name. docs/recommending.md says what each one means."""

    base: Mapping[str, float]
    many_picks: Mapping[str, float]
    past_days: Mapping[str, float]
    appeal: Mapping[str, float]
    appetite: Mapping[str, float]
    priors: Mapping[str, float]
    likeness: Mapping[str, float]

    @classmethod
    def read(cls, path: Path | str | None = None) -> Self:
        """From this file, else the one that DAYWISE_WEIGHTS names, else the shipped one, which also fills any gaps."""
        tables = {name: dict(table) for name, table in _shipped().items()}
        if path := path or os.environ.get("DAYWISE_WEIGHTS"):
            for name, table in _tables(Path(path)).items():
                if name not in tables or not isinstance(table, dict):
                    raise DaywiseError(f"{path}: {name!r} is not one of the tables {', '.join(tables)}")
                for key, value in table.items():
                    least = 0 if name == "likeness" else -LARGEST
                    if key not in tables[name]:
                        raise DaywiseError(f"{path}: [{name}] has no weight {key!r}; it has {', '.join(tables[name])}")
                    if type(value) not in (int, float) or not least <= value <= LARGEST:
                        raise DaywiseError(f"{path}: [{name}] {key} must be a number from {least} to {LARGEST}")
                tables[name] |= table
        return cls(**tables)

    def write(self, path: Path | str) -> None:
        lines = ["# Weights for Daywise's default ranker, from `daywise fit`.", f"version = {VERSION}"]
        for name, table in asdict(self).items():
            lines += [
                "",
                f"# {_COMMENTS[name]}",
                f"[{name}]",
                *(f"{key} = {round(value, 3)}" for key, value in table.items()),
            ]
        Path(path).write_text("\n".join(lines) + "\n", "utf-8")


@cache
def _shipped() -> dict[str, Any]:
    return _tables(SHIPPED)


def _tables(path: Path) -> dict[str, Any]:
    try:
        tables = tomllib.loads(path.read_text("utf-8-sig"))
    except (OSError, ValueError, RecursionError) as error:
        raise DaywiseError(f"{path}: cannot be read as weights: {getattr(error, 'strerror', None) or error}") from None
    if tables.pop("version", None) != VERSION:
        raise DaywiseError(f"{path}: this release reads weights that start with `version = {VERSION}`")
    return tables
