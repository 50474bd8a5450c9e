"""Runs the guesses, each after those that it builds on."""

from collections.abc import Callable, Sequence

from daywise.formats.programmes.guessing.admission import guess_ages, settle_states
from daywise.formats.programmes.guessing.alternatives import guess_cohorts, guess_meals, guess_reruns, shorten_meals
from daywise.formats.programmes.guessing.drafts import Booking, Draft
from daywise.formats.programmes.guessing.fillers import is_filler
from daywise.formats.programmes.guessing.plenaries import guess_plenaries
from daywise.formats.programmes.guessing.repeats import group_repeats, merged
from daywise.formats.programmes.guessing.series import guess_series
from daywise.formats.programmes.guessing.sharing import guess_sittings, mend_slips, shorten_stalls
from daywise.formats.programmes.guessing.stays import settle_stays
from daywise.formats.programmes.raw import RawProgramme

Guess = Callable[[Sequence[Draft]], None]


def drafted(bookings: Sequence[Booking], raw: RawProgramme) -> list[Draft]:
    """The activities that the bookings make, with all that is stated or can be guessed of them."""
    groups = group_repeats(bookings, raw.literal)
    drafts = [Draft(merged([booking.entry for booking in group]), group) for group in groups]
    for draft in drafts:
        if draft.entry.filler is None:
            draft.filler = is_filler(draft)
    offered = [draft for draft in drafts if not draft.filler]

    def unless_stated(column: str, guess: Guess, among: Sequence[Draft] = offered) -> None:
        if column not in raw.stated:
            guess(among)

    unless_stated("duration", mend_slips, drafts)
    settle_stays(drafts, raw.literal)
    settle_states(drafts)
    unless_stated("max_age", guess_ages)
    unless_stated("cohort", guess_cohorts)
    unless_stated("meal", guess_meals, drafts)
    unless_stated("duration", shorten_meals)
    unless_stated("duration", shorten_stalls)
    unless_stated("series", guess_series)
    unless_stated("one_of", guess_reruns)
    unless_stated("sitting", guess_sittings)
    unless_stated("plenary", lambda among: guess_plenaries(among, raw.title))
    return drafts
