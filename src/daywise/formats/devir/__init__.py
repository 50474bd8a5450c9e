"""The layout of the DEvIR data set (Nurbakova et al. 2019, Table 2): a folder with a table for each entity."""

from daywise.formats.devir.anonymising import anonymised, read_private
from daywise.formats.devir.durations import PAPER_MINUTES, Durations, read_minutes
from daywise.formats.devir.folder import is_devir
from daywise.formats.devir.reading import read_devir
from daywise.formats.devir.writing import unpack, write_devir

__all__ = [
    "PAPER_MINUTES", "Durations", "anonymised", "is_devir", "read_devir", "read_minutes", "read_private", "unpack",
    "write_devir",
]  # fmt: skip
