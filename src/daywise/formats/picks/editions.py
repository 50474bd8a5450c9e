"""An edition of an event as a folder: its programme, its picks and, where the programme needs one, its time zone."""

from pathlib import Path

from daywise.formats.files import TIMEZONE_FILE
from daywise.formats.picks.reading import read_picks
from daywise.formats.programmes.reading import read_programme
from daywise.programme import Crowd, DaywiseError

PROGRAMME_PATTERN = "programme.*"
PICKS_PATTERN = "picks.*"


def read_edition(folder: Path, timezone: str | None = None) -> Crowd:
    """The folder's picks, which hold its programme. The folder's own time zone goes before `timezone`."""
    programme_file = _only_file(folder, PROGRAMME_PATTERN)
    picks_file = _only_file(folder, PICKS_PATTERN)
    timezone_file = folder / TIMEZONE_FILE
    if timezone_file.exists():
        timezone = timezone_file.read_text("utf-8-sig", "replace").strip()
    return read_picks(picks_file, read_programme(programme_file, timezone=timezone))


def _only_file(folder: Path, pattern: str) -> Path:
    files = list(folder.glob(pattern))
    if len(files) != 1:
        raise DaywiseError(f"{folder}: expected a folder with one file named {pattern}; found {len(files)}")
    return files[0]
