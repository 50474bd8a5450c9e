"""Fills a store with the built-in festival and a simulated crowd."""

from datetime import datetime, time

from daywise.evaluation.simulate import simulate_crowd
from daywise.formats import example
from daywise.store import Account, Store
from daywise.store.organisers import CONTROLS, Controls

CROWD, EXPECTED = 600, 1500


def stage_demo(store: Store) -> datetime:
    """Returns the time at which the demo's clock starts: the first morning, so that "Now" has something to show."""
    programme = example()
    store.programmes.adopt(programme, simulated=True)
    if not store.accounts.activity()[0]:
        crowd = simulate_crowd(programme, CROWD, seed=0)
        store.accounts.add(Account(interests=one.interests, picks={p.activity: p for p in one.picks}) for one in crowd)
        CONTROLS.put(store.shelf, Controls(EXPECTED))
    return programme.clock.at(programme.days[0], time(8, 30))
