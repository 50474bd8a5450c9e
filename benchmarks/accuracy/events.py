"""The real events, each with the default's weights fitted only on the others; and how figures are written."""

import os
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from daywise.formats.picks.editions import read_edition
from daywise.programme import Crowd
from daywise.scoring import method
from daywise.scoring.training import fit_weights

FOLDERS = {
    "CHI 2013": "conferences/chi2013",
    "CHI 2014": "conferences/chi2014",
    "Ropecon 2023": "conventions/ropecon2023",
    "Ropecon 2024": "conventions/ropecon2024",
}


@dataclass(frozen=True, eq=False)
class Event:
    name: str
    crowd: Crowd

    @property
    def others(self):
        return [event.crowd for event in events() if event is not self]

    @cached_property
    def weights(self):
        return fit_weights(self.others)

    @property
    def default(self):
        return method("default", self.weights)


@cache
def events():
    return [Event(name, read_edition(Path(os.environ["DAYWISE_DATA"], folder))) for name, folder in FOLDERS.items()]


def mean(figure):
    return f"{figure.value:.3f} ±{(figure.high - figure.low) / 2:.3f}"


def times(ratio):
    return f"{ratio.value:.2f} ({ratio.low:.2f}–{ratio.high:.2f})"


def gain(ratio):
    return f"{ratio.value - 1:+.1%} ({ratio.low - 1:+.1%} to {ratio.high - 1:+.1%})".replace("-", "−")
