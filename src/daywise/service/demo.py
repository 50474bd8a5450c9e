"""Fills a store with the built-in festival and a simulated crowd."""

from datetime import datetime, time

from daywise.evaluation.simulate import simulate_crowd
from daywise.formats import example
from daywise.store import Account, Store
from daywise.store.organisers import CONTROLS, Controls

SIMULATED_ATTENDEES = 600
EXPECTED_ATTENDEES = 1500
"""More than use the app, as at a real event, so that the organiser's forecast is scaled up."""
FIRST_MORNING = time(8, 30)
"""When the demo's clock starts, so that "Now" has something to show."""


def stage_demo(store: Store) -> datetime:
    """Stores the demo unless it is there already, and returns the time at which its clock starts."""
    programme = example()
    store.programmes.adopt(programme, simulated=True)
    if not store.accounts.activity()[0]:
        crowd = simulate_crowd(programme, SIMULATED_ATTENDEES, seed=0)
        store.accounts.add(
            Account(interests=attendee.interests, picks={pick.activity: pick for pick in attendee.picks})
            for attendee in crowd
        )
        CONTROLS.put(store.documents, Controls(EXPECTED_ATTENDEES))
    return programme.clock.at(programme.days[0], FIRST_MORNING)
