"""How much each attendee wants each activity, and why."""

from daywise.scoring.methods import method
from daywise.scoring.protocol import Evidence, Method, Scorer
from daywise.scoring.ranker import Ranker
from daywise.scoring.recommending import Recommendation, recommend
from daywise.scoring.weights import Weights

__all__ = ["Evidence", "Method", "Ranker", "Recommendation", "Scorer", "Weights", "method", "recommend"]
