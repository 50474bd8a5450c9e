"""A table of scores that were worked out elsewhere."""

from array import array

import numpy as np

from daywise.formats.files import Location, name_of, opened
from daywise.formats.limits import MAX_CROWD_BYTES
from daywise.formats.picks.pairs import Pairs
from daywise.programme import DaywiseError, Programme, Scores


def read_scores(location: Location, programme: Programme) -> Scores:
    """A table of attendee, activity and score. An activity is given by its id, or by a title that is its alone."""
    pairs = Pairs(name_of(location), programme)
    values = array("d")
    with opened(location, MAX_CROWD_BYTES) as stream:
        for table in pairs.read(stream, required=("score",)):
            values.frombytes(table.numbers("score").tobytes())
        rows = pairs.known_rows()
        scores = Scores(
            programme,
            tuple(pairs.attendees),
            who=pairs.who.array()[rows],
            activity=pairs.activity.array()[rows],
            value=np.frombuffer(values)[rows],
        )
        _check_one_score_each(scores)
    return scores


def _check_one_score_each(scores: Scores) -> None:
    keys = scores.who.astype(np.int64) * len(scores.programme.activities) + scores.activity
    if (keys[1:] > keys[:-1]).all():  # as programs write it, which spares the sort
        return
    order = np.argsort(keys, kind="stable")
    contradicts = (np.diff(keys[order]) == 0) & (np.diff(scores.value[order]) != 0)
    if contradicts.any():
        row = order[1 + contradicts.argmax()]
        attendee = scores.attendees[scores.who[row]]
        activity = scores.programme.ids[scores.activity[row]]
        raise DaywiseError(f"attendee {attendee!r} has two different scores for {activity!r}")
