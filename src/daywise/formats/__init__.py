"""Files in and out: programmes in the formats that events publish, and Daywise's own tables."""

from daywise.formats.files import Upload
from daywise.formats.picks.crowds import write_picks
from daywise.formats.picks.reading import read_picks
from daywise.formats.picks.scores import read_scores
from daywise.formats.picks.stars import parse_stars
from daywise.formats.programmes.reading import example, parse_programme, read_programme
from daywise.formats.programmes.stored import dump_programme, load_programme
from daywise.formats.programmes.writing import write_programme
from daywise.formats.tables import Table, read_table, write_csv
from daywise.formats.venue import with_rooms, with_travel, write_rooms, write_travel

__all__ = [
    "Table", "Upload", "dump_programme", "example", "load_programme", "parse_programme", "parse_stars", "read_picks",
    "read_programme", "read_scores", "read_table", "with_rooms", "with_travel", "write_csv", "write_picks",
    "write_programme", "write_rooms", "write_travel",
]  # fmt: skip
