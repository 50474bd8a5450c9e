"""The limits that every reader shares. docs/formats.md lists them, with those of single formats."""

from daywise.formats.messages.faults import FileTooLarge, TooManyShowings
from daywise.programme import DaywiseError

MEGABYTE = 10**6
MAX_BYTES = 200 * MEGABYTE  # of a file that is held in memory
MAX_CROWD_BYTES = 4000 * MEGABYTE  # of picks and scores, which are streamed
MAX_SHOWINGS = 100_000  # several times what the largest conventions have


def check_size(size: int, limit: int = MAX_BYTES) -> None:
    if size > limit:
        raise DaywiseError(FileTooLarge(limit // MEGABYTE))


def check_showings(count: int) -> None:
    if count > MAX_SHOWINGS:
        raise DaywiseError(TooManyShowings(MAX_SHOWINGS))
