"""The tables. A change here needs a migration; a test compares the two. Times are Unix seconds unless noted."""

from sqlalchemy import BigInteger, Boolean, Column, ForeignKey, Index, Integer, LargeBinary, MetaData, Table, Text

metadata = MetaData()


def _owner(name: str = "attendee", *, primary_key: bool = False) -> Column[int]:
    return Column(name, ForeignKey("attendees.id", ondelete="CASCADE"), nullable=False, primary_key=primary_key)


event = Table(
    "event",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),  # always 1
    Column("uid", Text, nullable=False),  # tells this event's cookies from those of others on one host
    Column("revision", Integer, nullable=False),
    Column("programme", LargeBinary, nullable=False),  # the last entry of the history, replayed
    Column("simulated", Boolean, nullable=False),
)

cancelled = Table(
    "cancelled",
    metadata,
    Column("activity", Text, primary_key=True),
    Column("title", Text, nullable=False),
    Column("content", LargeBinary),  # JSON of the activity as it last was; the first release kept none
)

versions = Table(
    "versions",
    metadata,
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("programme", LargeBinary, nullable=False),  # the source under lasting ids, as JSON packed by zlib
)

history = Table(
    "history",
    metadata,
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("made", BigInteger, nullable=False),
    Column("version", ForeignKey("versions.number"), nullable=False),
    Column("overlay", LargeBinary, nullable=False),  # JSON
    Column("step", LargeBinary, nullable=False),  # JSON of where the change came from, and what it was
)

documents = Table(
    "documents",
    metadata,
    Column("name", Text, primary_key=True),
    Column("stamp", BigInteger, nullable=False),
    Column("content", LargeBinary, nullable=False),
)

attendees = Table(
    "attendees",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("version", Integer, nullable=False),
    Column("updated", BigInteger, nullable=False),
    Column("name", Text, nullable=False),
    Column("consent", Boolean, nullable=False),
    Column("interests", Text, nullable=False),  # JSON
    Column("wishes", Text, nullable=False),  # JSON
    Column("revision", Integer, nullable=False),  # of the programme that the plan was made for; 0 without a plan
    Column("plan", LargeBinary),  # JSON
    Column("circumstances", Text, nullable=False),  # JSON of the replanning state
    Column("history", Text, nullable=False, server_default="{}"),  # JSON
    sqlite_autoincrement=True,  # a deleted attendee's id is never given to another
)

picks = Table(
    "picks",
    metadata,
    _owner(primary_key=True),
    Column("activity", Text, primary_key=True),
    Column("level", Text, nullable=False),
    Column("start", Text),  # ISO 8601
    Column("daily", Boolean, nullable=False),
    Column("showing", Text),  # its id
    Column("except_days", Text),  # ISO 8601, with spaces between
    sqlite_with_rowid=False,
)

steps = Table(
    "steps",
    metadata,
    _owner(primary_key=True),
    Column("id", Integer, primary_key=True),
    Column("undo", LargeBinary, nullable=False),  # JSON
)

# The ids of those who have deleted their data, so that no restore brings them back.
deleted = Table("deleted", metadata, Column("attendee", Integer, primary_key=True, autoincrement=False))

tokens = Table(
    "tokens",
    metadata,
    Column("digest", Text, primary_key=True),
    _owner(),
    Column("kind", Text, nullable=False),
    Column("created", BigInteger, nullable=False),
    Index("tokens_by_attendee", "attendee"),
)

follows = Table(
    "follows",
    metadata,
    _owner("follower", primary_key=True),
    # Revoking the link ends the following.
    Column("link", ForeignKey("tokens.digest", ondelete="CASCADE"), primary_key=True),
    Index("follows_by_link", "link"),
)

subscriptions = Table(
    "subscriptions",
    metadata,
    # Signing the device out, or deleting its attendee, ends its reminders.
    Column("session", ForeignKey("tokens.digest", ondelete="CASCADE"), primary_key=True),
    Column("endpoint", Text, nullable=False, unique=True),
    Column("p256dh", Text, nullable=False),
    Column("auth", Text, nullable=False),
    Column("language", Text, nullable=False),
    Column("contact", Text, nullable=False),
    Column("sent", Text, nullable=False),  # JSON
    Column("version", Integer),  # of the account that `due` was worked out for
    Column("due", BigInteger),  # the next reminder, on the event's clock
)
