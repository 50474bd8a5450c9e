"""Synthetic attendees who speak for those not yet known: empirical Bayes shrinkage, in a form that can be planned."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from daywise.guide import Guide
from daywise.insights.demand.wants import wants
from daywise.programme import Attendee, Crowd, Pick

_TINY = 1e-9  # keeps a divisor from zero


def draw_stand_ins(
    guide: Guide, known: Sequence[Attendee], count: int, random: np.random.Generator
) -> tuple[Attendee, ...]:
    """People like the known ones, who swap some of their picks for others that the scorer finds as likely.

    A few people's counts are mostly chance. The less they differ from what the scorer expects, the more picks are
    swapped.
    """
    programme = guide.programme
    picked = np.zeros((len(known), len(programme.ids)), bool)
    for row, person in zip(picked, known, strict=True):
        row[[programme.index[id] for id in wants(person)]] = True
    chances = _chances_of_other_picks(guide, known, picked)
    trust = _trust(counts=picked.sum(axis=0), prior=chances.sum(axis=0))

    def stand_in(number: int, row: int) -> Attendee:
        original = known[row]
        draws = random.random(len(trust))
        dropped = picked[row] & (draws >= trust)
        kept = [pick for pick in original.picks if not dropped[programme.index[pick.activity]]]
        added = [Pick(programme.ids[column]) for column in np.flatnonzero(draws < (1 - trust) * chances[row])]
        return Attendee(f"stand-in {number}", original.interests, (*added, *kept))

    # Drawn with replacement, so that their counts never mirror the real ones exactly.
    rows = random.integers(len(known), size=count)
    return tuple(stand_in(number, row) for number, row in enumerate(rows))


def _chances_of_other_picks(guide: Guide, known: Sequence[Attendee], picked: NDArray[np.bool_]) -> NDArray[np.floating]:
    """For each person, the scores of what they did not pick, scaled to add up to their number of picks."""
    # A scorer that had seen the crowd would hand its chance counts back as the prior.
    scorer = guide.revised(Crowd.of(guide.programme)).scorer
    chances = np.where(picked, 0, scorer.score(known).clip(0, 1))
    chances *= picked.sum(axis=1, keepdims=True) / chances.sum(axis=1, keepdims=True).clip(_TINY)
    return chances


def _trust(counts: NDArray[np.integer], prior: NDArray[np.floating]) -> NDArray[np.floating]:
    """The weight of each activity's count, against its prior, in the posterior mean of a gamma-Poisson model.

    The overdispersion, or how far the counts stray from the prior beyond Poisson noise, is fitted by moments.
    """
    excess_variance = ((counts - prior) ** 2 - prior).sum()
    overdispersion = max(0, excess_variance) / max(_TINY, (prior**2).sum())
    return np.where(prior > 0, 1 - 1 / (1 + overdispersion * prior), 1)
