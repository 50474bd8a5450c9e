"""What the solver refuses, in its own terms. A caller that knows what the stops stand for can say more."""

from daywise.programme import DaywiseError


class InfeasibleError(DaywiseError):
    """The mandatory stops and the side constraints cannot all be kept."""

    def __init__(self) -> None:
        super().__init__("no route keeps all that is required")


class UndecidedError(DaywiseError):
    """The work ran out before a route of the mandatory stops was found, or was proved not to exist."""

    def __init__(self) -> None:
        super().__init__("no route that keeps all that is required was found, though there may be one")


class TooManyBreaksError(DaywiseError):
    """The breaks can be taken in more orders than the solver keeps track of."""

    def __init__(self) -> None:
        super().__init__("there are too many breaks, or too many whose windows overlap")


class MissingTransitionsError(DaywiseError):
    """ILS_TP was asked for without the probabilities that guide it."""

    def __init__(self) -> None:
        super().__init__("ils-tp needs transition probabilities")
