"""Tables as people keep them: CSV, TSV and xlsx, whatever their separator or decimal mark."""

from toposcope.files.spreadsheets.rows import POINT_COLUMNS, Row, read_rows

__all__ = ["POINT_COLUMNS", "Row", "read_rows"]
