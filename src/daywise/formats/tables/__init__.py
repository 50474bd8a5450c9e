"""Tables of any kind (CSV, workbooks, JSON lists), read by the names of their columns.

`delimited`, `workbooks` and `records` turn a file into sheets of text. `reading` finds each sheet's header with
`columns`, and gives the rows below it as a `Table`.
"""

from daywise.formats.tables.columns import Columns, column_key
from daywise.formats.tables.reading import chunks, read_chunks, read_table, whole_rows
from daywise.formats.tables.table import Table, joined
from daywise.formats.tables.writing import Target, csv_bytes, write_csv

__all__ = [
    "Columns", "Table", "Target", "chunks", "column_key", "csv_bytes", "joined", "read_chunks", "read_table",
    "whole_rows", "write_csv",
]  # fmt: skip
