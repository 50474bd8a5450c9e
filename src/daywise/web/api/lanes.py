"""Requests that plan have threads of their own, so that reads never wait behind them, and a limit on their work."""

from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from inspect import iscoroutinefunction
from typing import Any

from anyio import CapacityLimiter, to_thread
from anyio.lowlevel import RunVar
from fastapi.routing import APIRoute

from daywise.planning import allowance

PLANNING_THREADS = 4
"""For a worker. While one waits for its commit, another plans; more would only slow the reads."""
PLANNING_SECONDS = 0.35
"""Of processor time for one request: about 50 likes, which leaves room to finish the plan that is under way."""

_lane: RunVar[CapacityLimiter] = RunVar("planning lane")


class PlanningRoute(APIRoute):
    """A GET is first tried as a mere read, and starts again among the others if it needs a plan."""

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
        if may_only_read:
            with suppress(allowance.NoAllowanceError):
                return await to_thread.run_sync(run, 0, arguments)
        return await to_thread.run_sync(run, PLANNING_SECONDS, arguments, limiter=_planning_lane())

    return answer


def _planning_lane() -> CapacityLimiter:
    if _lane.get(None) is None:
        _lane.set(CapacityLimiter(PLANNING_THREADS))
    return _lane.get()
