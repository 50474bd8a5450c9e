"""Tables of any kind (CSV, workbooks, JSON lists), read by the names of their columns."""

from daywise.formats.tables.table import (
    Columns,
    Table,
    Target,
    chunks,
    column_key,
    csv_bytes,
    joined,
    read_chunks,
    read_table,
    whole_rows,
    write_csv,
)

__all__ = [
    "Columns", "Table", "Target", "chunks", "column_key", "csv_bytes", "joined", "read_chunks", "read_table",
    "whole_rows", "write_csv",
]  # fmt: skip
