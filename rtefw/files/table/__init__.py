"""Tables as people save them: delimited text, JSON Lines and Excel workbooks."""

from rtefw.files.table.cells import Cells
from rtefw.files.table.export import Export, ExportRow, Header, find_exports
from rtefw.files.table.numbers import parse_number
from rtefw.files.table.reading import Row, read_cells, read_table

__all__ = [
    "Cells",
    "Export",
    "ExportRow",
    "Header",
    "Row",
    "find_exports",
    "parse_number",
    "read_cells",
    "read_table",
]
