"""Seeded, invented programmes, crowds, editions and traces, for benchmarks and demonstrations.

Titles and attendees' ids say "simulated". Such data shows how fast a method is, never how accurate.
"""

from daywise.evaluation.simulate.crowds import is_simulated, simulate_crowd, simulate_editions
from daywise.evaluation.simulate.programmes import PRESETS, Preset, simulate_programme
from daywise.evaluation.simulate.traces import Fix, simulate_attendance, simulate_traces

__all__ = [
    "PRESETS", "Fix", "Preset", "is_simulated", "simulate_attendance", "simulate_crowd", "simulate_editions",
    "simulate_programme", "simulate_traces",
]  # fmt: skip
