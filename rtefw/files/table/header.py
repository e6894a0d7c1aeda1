from rtefw.files.table.cells import check_width, repeated_column

__all__ = ["check_width", "repeated_column"]
