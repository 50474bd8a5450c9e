"""Measures scorers and solvers against picks that they were not shown.

A protocol (`protocols`) cuts a crowd's picks in two (`splitting`). An `experiment` fits each method to each split,
and applies `metrics` to its scores or to `itineraries` made from them. `results` pools the values, with intervals.
"""

from daywise.evaluation.disagreement import Disagreement, disagreement
from daywise.evaluation.experiment import SIMILARITY, evaluate, transition_gains
from daywise.evaluation.exports import Exports
from daywise.evaluation.metrics import Predictions
from daywise.evaluation.protocols import PROTOCOLS, protocol_named, splits
from daywise.evaluation.results import ALL, Figure, Observations, Results
from daywise.evaluation.splitting import Split

__all__ = [
    "ALL",
    "PROTOCOLS",
    "SIMILARITY",
    "Disagreement",
    "Exports",
    "Figure",
    "Observations",
    "Predictions",
    "Results",
    "Split",
    "disagreement",
    "evaluate",
    "protocol_named",
    "splits",
    "transition_gains",
]
