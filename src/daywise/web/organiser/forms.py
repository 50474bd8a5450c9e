"""Reads the fields of a posted form. What cannot be read raises DaywiseError."""

import re
from datetime import date, datetime, time

from starlette.datastructures import FormData, UploadFile

from daywise.formats import Upload
from daywise.formats.values.dates import YEARS
from daywise.programme import DaywiseError

MINUTES_IN_A_DAY = 24 * 60
MAX_QUOTED = 40
"""Characters of a mistyped field that a message repeats."""
MAX_FILE_NAME = 200
_WHOLE_NUMBER = re.compile(r"[0-9]{1,9}|[0-9]{1,3}([,.'\s][0-9]{3}){1,2}")

_FIELD_NAMES = {
    "filler": "Never suggested, like a break",
    "plenary": "Meant for everybody",
    "min_age": "Lowest age",
    "max_age": "Highest age",
    "one_a_day": "One a day of the set",
    "one_of": "One in all of the set",
    "cohort": "Only for the team or group",
    "part": "Part of the series",
    "all_parts": "The series is taken whole",
    "sitting": "Shares the sitting",
    "spot": "Table or spot",
}


def field_name(field: str) -> str:
    """What the pages call a field that can be corrected."""
    return _FIELD_NAMES.get(field, field.capitalize())


def text(form: FormData, name: str) -> str:
    """Empty if the form lacks the field."""
    return next(iter(_texts(form, name)), "")


def rows(form: FormData, *names: str) -> list[dict[str, str]]:
    """The rows of a form that repeats these fields."""
    columns = [_texts(form, name) for name in names]
    if len({len(column) for column in columns}) > 1:
        raise DaywiseError(f"each row needs all of {', '.join(names)}")
    return [dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True)]


def upload(form: FormData) -> Upload:
    file = form.get("file")
    if not (isinstance(file, UploadFile) and file.filename):
        raise DaywiseError("choose a file first")
    return Upload(file.file.read(), file.filename[-MAX_FILE_NAME:])


def whole_number(typed: str, what: str, low: int, high: int) -> int | None:
    """None for an empty field. Thousands may be marked in any country's way."""
    if not typed:
        return None
    if _WHOLE_NUMBER.fullmatch(typed):
        number = int(re.sub("[^0-9]", "", typed))
        if low <= number <= high:
            return number
    raise DaywiseError(f"{what} must be a whole number from {low:,} to {high:,}, not {typed[:MAX_QUOTED]!r}")


def degrees(typed: str) -> float | None:
    """A latitude or a longitude, with a decimal point or comma. None for an empty field."""
    try:
        return float(typed.replace(",", ".")) if typed else None
    except ValueError:
        raise DaywiseError(f"{typed[:MAX_QUOTED]!r} is not in decimal degrees, such as 50.8125") from None


def date_and_time(typed: str) -> datetime | None:
    """None for an empty field."""
    try:
        return datetime.fromisoformat(typed) if typed else None
    except ValueError:
        raise DaywiseError(f"{typed[:MAX_QUOTED]!r} is not a time such as 2027-07-23T14:30") from None


def day(typed: str) -> date:
    try:
        found = date.fromisoformat(typed)
    except ValueError:
        found = None
    if found is None or found.year not in YEARS:
        raise DaywiseError(f"{typed[:MAX_QUOTED]!r} is not a date such as 2027-07-23")
    return found


def time_of_day(typed: str) -> time:
    try:
        return time.fromisoformat(typed).replace(tzinfo=None)
    except ValueError:
        raise DaywiseError(f"{typed[:MAX_QUOTED]!r} is not a time such as 14:30") from None


def _texts(form: FormData, name: str) -> list[str]:
    return [value.replace("\r\n", "\n").strip() for value in form.getlist(name) if isinstance(value, str)]
