"""What becomes of the programme that a server is started with. A restart must undo nothing that came in meanwhile."""

from dataclasses import replace
from enum import Enum, auto
from importlib.metadata import version

from sqlalchemy import Connection

from daywise.changes.comparison import compare
from daywise.formats.programmes.stored import fingerprint
from daywise.programme import Programme
from daywise.programme.revisions import with_venue
from daywise.store.programmes.history import Head, State, Step, begin, read_state
from daywise.store.programmes.proposals import STARTS, Start, Starts, drop_waiting, needs_preview, put_waiting


class Adoption(Enum):
    TAKEN = auto()
    KNOWN = auto()
    """It is an earlier start's, so the live programme stays."""
    SUPERSEDED = auto()
    """It is an earlier start's file, read differently. A later version is live, so only rooms and walks were taken."""
    WAITS = auto()


def first_start(
    connection: Connection, programme: Programme, name: str, title: str, digest: str, *, simulated: bool
) -> None:
    begin(connection, programme, Step("start", name), title, simulated=simulated)
    STARTS.write(connection, Starts(replace(_start(programme, title, digest), version=1)))


def restart(connection: Connection, programme: Programme, name: str, title: str, digest: str) -> Adoption:
    """Takes a new name at once, and a changed file if it looks right. Raises DaywiseError for another event's."""
    starts = STARTS.read(connection)
    start = _start(programme, title, digest)
    head = Head(connection)
    state = head.state
    if _reads_as(starts.offered, start, programme):  # It still waits, or was discarded.
        adoption = Adoption.KNOWN
        after = replace(starts, offered=start)
    else:
        adoption, state = _judged(head, starts.taken, start, programme)
        if adoption is Adoption.WAITS:
            put_waiting(connection, "start", name, programme)
            after = replace(starts, offered=start)
        else:
            drop_waiting(connection, "start")
            after = Starts(replace(start, version=starts.taken.version))

    previous = starts.offered if starts.offered.reading else starts.taken
    head.publish(_retitled(state, previous, start), "start", name)
    if adoption is Adoption.TAKEN:
        after = Starts(replace(start, version=read_state(connection).version))
    STARTS.write(connection, after)
    return adoption


def _start(programme: Programme, title: str, digest: str) -> Start:
    name = title or programme.title
    timetable = fingerprint(replace(programme, title="", rooms=(), travel={}))
    return Start(
        digests=(timetable, digest) if digest else (timetable,),
        reading=fingerprint(replace(programme, title=name)),
        title=name,
        named=bool(title),
        release=version("daywise"),
    )


def _reads_as(earlier: Start, start: Start, programme: Programme) -> bool:
    """Of the first release's start, the title is known only if it was given apart from the file."""
    title = earlier.title or programme.title
    if title == start.title:
        return earlier.reading == start.reading
    return bool(earlier.reading) and earlier.reading == fingerprint(replace(programme, title=title))


def _judged(head: Head, last: Start, start: Start, programme: Programme) -> tuple[Adoption, State]:
    """What to do with the programme, and the state that is then live."""
    if _reads_as(last, start, programme):
        return Adoption.KNOWN, head.state
    state = head.with_version(programme)
    comparison = compare(head.live, state.replay.programme)
    if not comparison.changes_anything:
        return Adoption.TAKEN, state

    same_file = not set(last.digests).isdisjoint(start.digests)
    superseded = last.version != head.state.version
    if same_file and superseded and not comparison.zones:
        source = head.state.source
        source = with_venue(replace(source, rooms=programme.rooms, travel=programme.travel), source)
        return Adoption.SUPERSEDED, State(source, head.state.overlay)

    # Another release may read one file differently, and must neither bring back an old version nor drop an activity.
    files_compared = len(last.digests) > 1 and len(start.digests) > 1
    may_be_same_file = same_file or (last.release != start.release and not files_compared)
    drops_activities = not set(head.live.ids) <= set(state.replay.programme.ids)
    if needs_preview(head, state, comparison) or (may_be_same_file and (superseded or drops_activities)):
        return Adoption.WAITS, head.state
    return Adoption.TAKEN, state


def _retitled(state: State, previous: Start, start: Start) -> State:
    if (start.title, start.named) == (previous.title or start.title, previous.named):
        return state
    title = start.title if start.named or start.title != state.source.title else ""
    return replace(state, overlay=replace(state.overlay, title=title))
