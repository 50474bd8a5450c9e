"""Keeps small groups out of published counts, by small-cell suppression and rounding."""

from daywise.programme import DaywiseError

SMALLEST_GROUP = 5
"""The fewest people behind a published figure, by default."""
MAX_SMALLEST_GROUP = 1000


def check_smallest(smallest: int) -> None:
    """Raises DaywiseError unless `smallest` can serve as the smallest group to show."""
    if not 1 <= smallest <= MAX_SMALLEST_GROUP:
        raise DaywiseError(f"the smallest group to show must be 1 to {MAX_SMALLEST_GROUP:,} people, not {smallest}")


def protect(people: int, smallest: int) -> int | None:
    """None for a group below `smallest`, zero included; else the nearest multiple of `smallest`.

    Hiding alone would not do: 12 who want a talk, less 11 who get there, is one person. Apply this before any
    scaling, which can be undone. With 1, counts are exact.
    """
    if smallest > 1 and people < smallest:
        return None
    return (people + smallest // 2) // smallest * smallest
