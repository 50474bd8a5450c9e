"""Limits the processor time that one piece of work, such as a request, spends on planning.

When it is spent, whatever can stop short does, and says so. Without an allowance nothing depends on the clock.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from math import inf, sqrt

import numpy as np

from daywise.compiling import running_seconds
from daywise.solver import Effort, Problem

HURRIED_WORK = 0.1  # of the usual effort, which costs a plan about a thousandth of its score
MAX_DROP_INS = 50  # that get the usual effort. A search's work grows with their root, and it cannot stop short.

_seconds: ContextVar[float] = ContextVar("seconds", default=inf)
_began: ContextVar[float] = ContextVar("began", default=0.0)


class NoAllowanceError(Exception):
    """A plan is needed where none was allowed."""


@contextmanager
def of(seconds: float) -> Iterator[None]:
    """For this thread, while the block runs. With 0, any planning raises NoAllowanceError."""
    with_seconds = _seconds.set(seconds)
    with_began = _began.set(running_seconds())
    try:
        yield
    finally:
        _seconds.reset(with_seconds)
        _began.reset(with_began)


def require(error: type[NoAllowanceError] = NoAllowanceError) -> None:
    if not _seconds.get():
        raise error


def is_spent() -> bool:
    seconds = _seconds.get()
    return 0 < seconds < inf and running_seconds() - _began.get() >= seconds


def capped(effort: Effort, problem: Problem) -> Effort:
    """Such that one solve fits into an allowance. It does not depend on what is left, so a plan can be made again."""
    if _seconds.get() == inf:
        return effort
    useful = (problem.score > 0) | problem.required[problem.group]
    drop_ins = int(np.count_nonzero(useful & (problem.latest > problem.earliest)))
    return effort.part(work=sqrt(MAX_DROP_INS / max(drop_ins, MAX_DROP_INS)))


def affordable(effort: Effort, problem: Problem) -> Effort:
    """Capped, and less once the allowance is spent."""
    effort = capped(effort, problem)
    return effort.part(work=HURRIED_WORK) if is_spent() else effort
