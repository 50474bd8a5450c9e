"""The limits that every reader shares."""

from daywise.programme import DaywiseError

MAX_BYTES = 200_000_000


MAX_CROWD_BYTES = 4_000_000_000  # picks and scores, which are streamed


MAX_SHOWINGS = 100_000


def check_size(size: int, most: int = MAX_BYTES, what: str = "it") -> None:
    if size > most:
        raise DaywiseError(f"{what} is larger than the limit of {most // 10**6:,} MB")


def check_showings(count: int) -> None:
    if count > MAX_SHOWINGS:
        raise DaywiseError(f"it has more than the limit of {MAX_SHOWINGS:,} showings")
