"""Fills a store with the built-in festival and a simulated crowd."""

import subprocess
import sys
from datetime import datetime, time

from daywise.compiling import interpret_while
from daywise.evaluation.simulate import simulate_crowd
from daywise.formats import example
from daywise.guide import Guide
from daywise.process import lower_priority
from daywise.scoring.signals.item_features import defer_meaning
from daywise.store import Account, Store
from daywise.store.organisers import CONTROLS, Controls

SIMULATED_ATTENDEES = 600
EXPECTED_ATTENDEES = 1500
"""More than use the app, as at a real event, so that the organiser's forecast is scaled up."""
FIRST_MORNING = time(8, 30)
"""When the demo's clock starts, so that "Now" has something to show."""
LIGHT_LOOPS = ("daywise.scoring", "daywise.planning", "daywise.solver.exact", "daywise.solver.side_constraints")
"""Those that plan this small festival within a second even as plain Python. The heuristic search would not."""
WARM_UP_ATTENDEES = 30
"""Enough for a crowd, and for every kind of reason."""


def skip_first_compile() -> None:
    """On a fresh install, lets this process plan the demo at once, while another compiles."""
    interpret_while(_compile_in_background, LIGHT_LOOPS)


def _compile_in_background() -> None:
    with subprocess.Popen([sys.executable, "-P", "-m", __name__], stderr=subprocess.DEVNULL) as process:
        lower_priority(process.pid)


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


def _warm_up() -> None:
    programme = example()
    defer_meaning(programme)
    crowd = simulate_crowd(programme, WARM_UP_ATTENDEES, seed=0)
    guide = Guide(programme, crowd)
    for attendee in crowd:
        guide.plan(attendee)


if __name__ == "__main__":
    _warm_up()
