from dataclasses import replace

from builders import activity, programme, showing

from daywise.store import Account
from daywise.store.attendees.replanning import FoundFull, ReplanningState


def test_a_showing_that_was_found_full_opens_again_once_it_is_retimed(store):
    talk = activity("talk", showing("10:00-11:00"))
    [first] = talk.showings
    [id] = store.accounts.add([Account(replanning=ReplanningState(full=(FoundFull(first.id, first.opens),)))])
    state = store.accounts.get(id).replanning
    assert state.full_showings(programme(talk)) == {first}
    later = activity("talk", replace(showing("15:00-16:00"), id=first.id))
    assert state.full_showings(programme(later)) == set()
