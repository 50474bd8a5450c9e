"""An attendee's picks in the timetable's terms. Picks of what is not in the programme are left out."""

from daywise.planning.problem.timetable import Timetable
from daywise.programme import Attendee


class Picks:
    """What was said of each activity, and of which of its showings.

    Attributes:
        levels: By position, the level that counts.
        daily: The positions that are wanted every day, in the order in which they were picked.
        named: By position, the only rows that will do, where a pick names a showing. There are none if it is gone.
    """

    def __init__(self, timetable: Timetable, attendee: Attendee) -> None:
        index = timetable.programme.index
        known = [(index[pick.activity], pick) for pick in attendee.picks if pick.activity in index]
        self.levels = {position: pick.level for position, pick in known}
        self.daily = list(dict.fromkeys(position for position, pick in known if pick.daily))
        self.named: dict[int, list[int]] = {}
        for position, pick in known:
            if pick.names_showing and position not in self.daily:
                self.named.setdefault(position, []).extend(timetable.picked_rows(pick))

    def names_lost_showing(self, position: int) -> bool:
        return self.named.get(position) == []
