"""Takes over what an attendee starred in another app."""

from dataclasses import replace

from daywise.formats import parse_stars
from daywise.programme import DaywiseError, Level, Pick
from daywise.service.attending.plans import PlanService
from daywise.service.messages import NoStarsMatched
from daywise.store import Account


def import_stars(plans: PlanService, content: bytes) -> Account:
    """Adds the stars in a file as picks. The attendee's picks so far are kept."""
    picks: dict[str, Pick] = {}
    for star in parse_stars(content, plans.programme):
        # Stars on several showings of one activity leave the choice to the planner.
        earlier = picks.get(star.activity, star)
        start = star.start if earlier.start == star.start else None
        # As must-gos, one clash would fail the whole file.
        level = Level.LIKE if star.level is Level.MUST else star.level
        picks[star.activity] = replace(star, level=level, start=start)
    if not picks:
        raise DaywiseError(NoStarsMatched())
    return plans.set_picks({id: pick for id, pick in picks.items() if id not in plans.account.picks})
