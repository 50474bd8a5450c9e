"""The feasibility checker. It reads only the plan and the model, and shares no arithmetic with the planner.

What it finds is a bug in whatever made the plan, so it is said in plain text, for a programmer.
"""

from daywise.planning.check.schedule import faults

__all__ = ["faults"]
