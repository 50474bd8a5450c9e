"""Keeps small groups out of published counts."""

from daywise.programme import DaywiseError

SMALLEST = 5


def check_smallest(smallest: int) -> None:
    if not 1 <= smallest <= 1000:
        raise DaywiseError(f"the smallest group to show must be 1 to 1,000 people, not {smallest}")


def protect(people: int, smallest: int) -> int | None:
    """None for a group below `smallest`, zero included; else the nearest multiple of `smallest`.

    Hiding alone would not do: 12 who want a talk, less 11 who get there, is one person. Apply this before any
    scaling, which can be undone. With 1, counts are exact.
    """
    if smallest > 1 and people < smallest:
        return None
    return (people + smallest // 2) // smallest * smallest
