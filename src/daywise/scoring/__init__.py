"""How much each attendee wants each activity, and why."""

from daywise.programme.plan import NO_REASON
from daywise.scoring.methods import fit_scorer, method
from daywise.scoring.protocol import Evidence, Method, Scorer, SupportsScore, as_scorer
from daywise.scoring.ranker import Ranker
from daywise.scoring.recommending import Recommendation, recommend
from daywise.scoring.text.requests.feedback import read_interests
from daywise.scoring.weights import Weights

__all__ = [
    "NO_REASON",
    "Evidence",
    "Method",
    "Ranker",
    "Recommendation",
    "Scorer",
    "SupportsScore",
    "Weights",
    "as_scorer",
    "fit_scorer",
    "method",
    "read_interests",
    "recommend",
]
