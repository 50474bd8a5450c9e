"""Quotas: linear limits on what the stops of a route use up together, such as money, or one dinner a day."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from daywise.solver.problem import Ints


class Quota(NamedTuple):
    """At no point of a route may the `amounts` of its `stops` so far add up to more than `limit`.

    A negative amount makes room, so with a limit of 0 some stops can only follow others. An `exact` quota has that
    limit, and its amounts must cancel out by the end, so that they also have to.
    """

    stops: Ints
    amounts: Ints
    limit: int
    exact: bool = False


class Quotas(NamedTuple):
    """Quotas as a sparse matrix, for compiled code.

    Attributes:
        first: The entries of stop s are numbered from `first[s]` up to `first[s + 1]`.
        stop, quota, amount: By entry.
        limit, exact: By quota.
    """

    first: Ints
    stop: Ints
    quota: Ints
    amount: Ints
    limit: Ints
    exact: NDArray[np.bool_]

    @staticmethod
    def of(quotas: Sequence[Quota], stop_count: int) -> "Quotas":
        nothing = np.empty(0, np.int64)
        first = np.zeros(stop_count + 1, np.int64)
        if not quotas:
            return Quotas(first, nothing, nothing, nothing, nothing, np.empty(0, np.bool_))
        stop = np.concatenate([quota.stops for quota in quotas])
        amount = np.concatenate([quota.amounts for quota in quotas])
        number = np.arange(len(quotas)).repeat([len(quota.stops) for quota in quotas])
        order = stop.argsort(kind="stable")
        np.bincount(stop, minlength=stop_count).cumsum(out=first[1:])
        return Quotas(
            first=first,
            stop=stop[order],
            quota=number[order],
            amount=amount[order],
            limit=np.array([quota.limit for quota in quotas], np.int64),
            exact=np.array([quota.exact for quota in quotas], np.bool_),
        )

    def have_dependence(self) -> bool:
        """Whether a stop can depend on another."""
        return bool(len(self.amount) and (self.amount.min() < 0 or self.exact.any()))


def with_enablers(quotas: Quotas, useful: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """By stop, the `useful` ones and those that a route may have to make for their sake."""
    useful = useful.copy()
    while True:
        in_use = np.zeros(len(quotas.limit), bool)
        in_use[quotas.quota[useful[quotas.stop]]] = True
        enables = in_use[quotas.quota] & ((quotas.amount < 0) | quotas.exact[quotas.quota])
        if useful[quotas.stop[enables]].all():
            return useful
        useful[quotas.stop[enables]] = True
