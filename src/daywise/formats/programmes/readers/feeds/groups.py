"""Tells apart groups of sessions whose hours overlap: they must be on different days, or in different rooms."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from daywise.formats.programmes.readers.feeds.cells import has_day
from daywise.formats.programmes.readers.feeds.keys import PARTS, stem
from daywise.formats.programmes.readers.feeds.objects import Session

_HOUR_AND_MINUTE = re.compile(r"(?:^|[T ])(\d\d?)(?:[:.h]|(?=\d\d$))(\d\d)(?!\.?\d)")
_NUMBERED_OR_NOT_AT_ALL = re.compile(r"(?:[a-z]{0,3}\d\d?)?")  # "", "23" or "d2", but not "room2"


class Group(NamedTuple):
    """The sessions under one key or in one item of a list, with the key or the item's name."""

    label: str
    sessions: list[Session]


def tell_apart(groups: Sequence[Group], may_number_days: bool) -> bool:
    """Gives the sessions their group's room, or its number as their day. True if it numbered days."""
    groups = [group for group in groups if group.sessions]
    if len(groups) < 2 or all(map(_is_one_object, groups)) or not _overlap(groups):
        return False
    rows = [session.row for group in groups for session in group.sessions]
    rooms = [{session.row.get("room") or session.row.get("block") for session in group.sessions} for group in groups]
    differ_in_place = all(len(named) == 1 for named in rooms) and len(set().union(*rooms)) > 1
    undated = may_number_days and not any(has_day(row.get("date", "")) or has_day(row.get("start", "")) for row in rows)
    if undated and not differ_in_place and all(_NUMBERED_OR_NOT_AT_ALL.fullmatch(group.label) for group in groups):
        for number, group in enumerate(groups, 1):
            for session in group.sessions:
                session.row["date"] = f"Day {number}"
        return True
    are_named = all(group.label and stem(group.label) not in PARTS for group in groups)
    if are_named and not any("room" in row for row in rows) and _share_a_day(groups):
        for group in groups:
            for session in group.sessions:
                session.row["room"] = group.label
    return False


def _is_one_object(group: Group) -> bool:
    """An item of a list or a map by id, rather than a group that happens to hold one session."""
    return len(group.sessions) == 1 and (not group.label or group.label == group.sessions[0].under)


def _overlap(groups: Sequence[Group]) -> bool:
    """Whether a group begins before another's last session, and none is a single time slot."""
    spans = []
    for group in groups:
        clocks = (_HOUR_AND_MINUTE.search(session.row.get("start", "")) for session in group.sessions)
        if starts := [(int(clock[1]), int(clock[2])) for clock in clocks if clock]:
            spans.append((min(starts), max(starts)))
    if any(first == last for first, last in spans) and not all(group.label for group in groups):
        return False
    return any(later[0] <= earlier[1] for earlier, later in pairwise(sorted(spans)))


def _share_a_day(groups: Sequence[Group]) -> bool:
    def day(session: Session) -> str:
        start = session.row.get("start", "")
        return start[: len("2027-07-23")] if has_day(start) else session.row.get("date", "")

    days = [set(map(day, group.sessions)) for group in groups]
    return len(set().union(*days)) < sum(map(len, days))
