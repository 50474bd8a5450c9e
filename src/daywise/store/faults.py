"""Why the store refuses something: the messages of its errors. `name` is a database's or a file's."""

from dataclasses import dataclass

from daywise.programme.messages import Message


@dataclass(frozen=True)
class UnusableAddress(Message, kind="unusable-address"):
    template = "the database must be a file's path, sqlite:///PATH or postgresql://USER@HOST/NAME"


@dataclass(frozen=True)
class MissingDriver(Message, kind="missing-driver"):
    template = "PostgreSQL needs its driver: pip install 'psycopg[binary]'"


@dataclass(frozen=True)
class NoSuchDatabase(Message, kind="no-such-database"):
    template = "{name}: there is no such database"
    name: str


@dataclass(frozen=True)
class CannotOpenDatabase(Message, kind="cannot-open-database"):
    template = "{name}: cannot open the database: {cause}"
    name: str
    cause: Message


@dataclass(frozen=True)
class DatabaseFailed(Message, kind="database-failed"):
    template = "{name}: {cause}"
    name: str
    cause: Message


@dataclass(frozen=True)
class DiskUnwritable(Message, kind="disk-unwritable"):
    template = "the disk is full or cannot be written ({detail})"
    detail: str


@dataclass(frozen=True)
class ForeignTables(Message, kind="foreign-tables"):
    template = "{name}: this database holds another program's tables; give an empty one"
    name: str


@dataclass(frozen=True)
class NoEventStored(Message, kind="no-event-stored"):
    template = "{name}: this database holds no event"
    name: str


@dataclass(frozen=True)
class NewerDatabase(Message, kind="newer-database"):
    template = "{name}: this database is from a newer version of Daywise; upgrade Daywise"
    name: str


@dataclass(frozen=True)
class OtherEventStored(Message, kind="other-event-stored"):
    template = "{name} holds a different event ({cause})"
    name: str
    cause: Message


@dataclass(frozen=True)
class EventStoredAlready(Message, kind="event-stored-already"):
    template = "{name}: this database holds an event already"
    name: str


@dataclass(frozen=True)
class BackupExists(Message, kind="backup-exists"):
    template = "{name}: there is such a file already; give a new name"
    name: str


@dataclass(frozen=True)
class NoBackupFolder(Message, kind="no-backup-folder"):
    template = "{name}: there is no such folder"
    name: str


@dataclass(frozen=True)
class NotABackup(Message, kind="not-a-backup"):
    template = "{name}: this is a database in use, not a backup"
    name: str


@dataclass(frozen=True)
class DamagedBackup(Message, kind="damaged-backup"):
    template = "{name}: this backup is damaged"
    name: str


@dataclass(frozen=True)
class BackupOfAnotherEvent(Message, kind="backup-of-another-event"):
    template = "{name} is a backup of another event"
    name: str


@dataclass(frozen=True)
class HoldsManyEvents(Message, kind="holds-many-events"):
    template = "the database is that of a server with many events, and none of them is named"


@dataclass(frozen=True)
class NoEventToCopy(Message, kind="no-event-to-copy"):
    template = "there is no event to copy"


@dataclass(frozen=True)
class RevisedMeanwhile(Message, kind="revised-meanwhile"):
    template = "the programme has changed since this page was opened; reload it and try again"


@dataclass(frozen=True)
class NoLongerPending(Message, kind="no-longer-pending"):
    template = "this has been applied, discarded or replaced; open the preview again"


@dataclass(frozen=True)
class NoSuchState(Message, kind="no-such-state"):
    template = "the history has no entry {number}"
    number: int


@dataclass(frozen=True)
class OldSqlite(Message, kind="old-sqlite"):
    template = "this Python has SQLite {found}, and Daywise needs {needed} or later; use another Python, or PostgreSQL"
    found: str
    needed: str


@dataclass(frozen=True)
class NotUtf8(Message, kind="database-not-utf8"):
    template = (
        "{name}: the database's encoding is {encoding}; make one with: createdb --encoding UTF8 --template template0"
    )
    name: str
    encoding: str


@dataclass(frozen=True)
class MayNotCreateTables(Message, kind="may-not-create-tables"):
    template = "{name}: this user may not create tables; make the database theirs with: createdb --owner USER"
    name: str


@dataclass(frozen=True)
class LinkUsedUp(Message, kind="first-link-used-up"):
    template = "this link has been used, or is too old"


@dataclass(frozen=True)
class SecretTooShort(Message, kind="secret-too-short"):
    template = "the secret needs at least {length} characters"
    length: int


@dataclass(frozen=True)
class EmptyRevision(Message, kind="empty-revision"):
    template = "the new programme has nothing to attend"


@dataclass(frozen=True)
class TooManyLinks(Message, kind="too-many-links"):
    template = "you have {limit} {link_kind} links already; revoke them to make a new one"
    limit: int
    link_kind: str


@dataclass(frozen=True)
class OwnShareLink(Message, kind="own-share-link"):
    template = "this is your own link: send it to a friend"


@dataclass(frozen=True)
class TooManyFriends(Message, kind="too-many-friends"):
    template = "you can follow at most {limit} friends"
    limit: int
