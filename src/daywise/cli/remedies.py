"""What to type to put a message right. The core never names an option, so the command adds that here."""

from daywise.formats.messages import faults, feeds, places, questions
from daywise.formats.picks.positions import NoRoomCoordinates
from daywise.programme.messages import Message

_NAME_A_COLUMN = "; name a column with an option such as --column title=HEADING"
_ON_ONE_DAY = "; if they are all on one, give --undated same-day"

REMEDIES: dict[type[Message], str] = {
    questions.MissingZone: "; give it with --timezone, such as Europe/Brussels",
    questions.MissingYear: "; give the event's first date with --first-day",
    questions.OnlyWeekdays: "; give the date of the first day with --first-day",
    questions.OnlyDayNumbers: "; give the date of the first day with --first-day",
    questions.ColumnGuessed: " (--column FIELD=HEADING names another)",
    questions.ReadAsGrid: "; if it is a list, name its titles with --column title=HEADING",
    questions.OnlyOpeningHours: "; give the days of the trip with --first-day and --last-day",
    questions.OnlyTimes: "; for an event of one day, give that with --first-day",
    questions.AmbiguousDateOrder: ", or give --date-order day-first or month-first",
    questions.UnnamedColumns: _NAME_A_COLUMN,
    questions.UnknownFormat: _NAME_A_COLUMN,
    questions.UnknownField: " (as in --column title=HEADING)",
    questions.SmallHoursMoved: " (--small-hours as-dated keeps their dates)",
    questions.SmallHoursUnsure: "; if they carry the date of the evening before, give --small-hours next-day",
    questions.RoomsNotFound: "; if the file has them, name their column with --column room=HEADING",
    questions.AfternoonsGuessed: " (--bare-hours as-written keeps them)",
    questions.DaysInOrder: _ON_ONE_DAY,
    feeds.DaysByOrder: _ON_ONE_DAY + ", or name their days with --column date=KEY",
    feeds.RoomsOnlyById: " (--column room=KEY names another key)",
    places.EntriesSkipped: " (see daywise inspect)",
    faults.CopyNotKept: "; set DAYWISE_CACHE to another folder",
    NoRoomCoordinates: ": add a rooms table with --rooms",
}
"""By kind of message. Each continues the message's own sentence."""

STORE_REMEDIES = {
    "no-such-database": "; name it with --database",
    "other-event-stored": "; give another --database",
    "event-stored-already": "; --replace overwrites it",
    "holds-many-events": "; name one with --event",
    "not-a-backup": "; make one with daywise backup",
}
"""By the names of their kinds, since importing the store would make every warning wait for SQLAlchemy."""


def with_remedy(message: Message | str) -> str:
    """The message in words, followed by the remedies for it and for its causes, the innermost first."""
    if isinstance(message, str):
        return message
    remedies = [REMEDIES.get(type(cause)) or STORE_REMEDIES.get(cause.kind, "") for cause in places.causes(message)]
    return str(message) + "".join(reversed(remedies))
