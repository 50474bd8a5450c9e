"""Measures scorers and solvers against picks that they were not shown."""

from daywise.evaluation.disagreement import Disagreement, disagreement
from daywise.evaluation.experiment import SIMILARITY, evaluate, transition_gains
from daywise.evaluation.protocols import PROTOCOLS, Case, cases, protocol_named
from daywise.evaluation.results import ALL, Figure, Observations, Results

__all__ = [
    "ALL", "PROTOCOLS", "SIMILARITY", "Case", "Disagreement", "Figure", "Observations", "Results", "cases",
    "disagreement", "evaluate", "protocol_named", "transition_gains",
]  # fmt: skip
