"""Requests that plan have threads of their own, so that reads never wait behind them, and a limit on their work."""

from collections.abc import Callable
from functools import wraps
from inspect import iscoroutinefunction
from typing import Any

from anyio import CapacityLimiter, to_thread
from anyio.lowlevel import RunVar
from fastapi.routing import APIRoute

from daywise.planning import allowance
from daywise.service.attending.plans import OutdatedPlanError

PLANNING_THREADS = 4
"""For each lane of a worker. While one waits for its commit, another plans; more would only slow the reads."""
PLANNING_SECONDS = 0.25
"""Of processor time for one request: about 50 likes, which leaves room to finish the plan that is under way."""

Lane = RunVar[CapacityLimiter]
_PLANNING: Lane = RunVar("planning")
_CATCHING_UP: Lane = RunVar("catching up")
"""After a revision every stored plan is made again as it is read, and no queue of sign-ups may hold that up."""


class PlanningRoute(APIRoute):
    """A GET is first tried as a mere read, and starts again in a lane if it needs a plan."""

    def __init__(self, path: str, endpoint: Callable[..., Any], **options: Any) -> None:
        if not iscoroutinefunction(endpoint):
            endpoint = _in_lanes(endpoint, may_only_read="GET" in options["methods"])
        super().__init__(path, endpoint, **options)


def _in_lanes(endpoint: Callable[..., Any], *, may_only_read: bool) -> Callable[..., Any]:
    def run(seconds: float, arguments: dict[str, Any]) -> Any:
        with allowance.of(seconds):
            return endpoint(**arguments)

    @wraps(endpoint)
    async def answer(**arguments: Any) -> Any:
        lane = _PLANNING
        if may_only_read:
            try:
                return await to_thread.run_sync(run, 0, arguments)
            except allowance.NoAllowanceError as refusal:
                lane = _CATCHING_UP if isinstance(refusal, OutdatedPlanError) else _PLANNING
        return await to_thread.run_sync(run, PLANNING_SECONDS, arguments, limiter=_limiter(lane))

    return answer


def _limiter(lane: Lane) -> CapacityLimiter:
    if lane.get(None) is None:
        lane.set(CapacityLimiter(PLANNING_THREADS))
    return lane.get()
