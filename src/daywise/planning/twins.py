"""Near twins: a second beginners' class, or a tenth talk on one narrow subject, is worth less than the first.

The discount is settled before solving, in order of score, so that the solver still sees a plain sum.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from daywise.compiling import compiled
from daywise.planning.problem.builder import ProblemBuilder
from daywise.planning.problem.timetable import NONE
from daywise.solver import Floats, Ints

# Judgements. By the default scorer, two talks of one track are about RELATED, and two classes in one skill TWINS.
RELATED = 0.25
TWINS = 0.6
MAX_DISCOUNT = 0.6  # however many came before, a good match stays worth the walk
HALF_WAY = 0.5  # so many better twins bring half of that discount
MAX_COMPARED = 300  # of the best activities; the rest are seldom planned

Similarities = Callable[[Ints], NDArray[np.floating] | None]
"""How alike each two of the activities at these positions are, from 0 to 1; None if nobody can say."""


def novelty(builder: ProblemBuilder, scores: Floats, bar: float, similarities: Similarities) -> Floats:
    """By position, the share of its score that is left once the better activities like it are taken for granted."""
    shares = np.ones(len(scores))
    positions = (builder.possible() & (scores > bar)).nonzero()[0]
    positions = positions[np.argsort(-scores[positions], kind="stable")[:MAX_COMPARED]]
    alike = similarities(positions) if len(positions) > 1 else None
    if alike is None:
        return shares
    better_twins = _better_twins(np.ascontiguousarray(alike, np.float32), builder.timetable.family[positions])
    shares[positions] = 1 - MAX_DISCOUNT * better_twins / (better_twins + HALF_WAY)
    return shares


@compiled
def _better_twins(alike: NDArray[np.float32], families: Ints) -> Floats:
    """For each, how many of those before it are its twins. One that is only related counts for a part."""
    twins = np.zeros(len(families))
    for own, family in enumerate(families):
        for better in range(own):
            # Only one of a set is planned anyway, and the parts of a series are meant to be alike.
            if alike[own, better] > RELATED and (family == NONE or family != families[better]):
                twins[own] += min((alike[own, better] - RELATED) / (TWINS - RELATED), 1) ** 2
    return twins
