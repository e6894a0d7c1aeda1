"""The name under which a test imports `HEADING`."""

from rtefw.experiment.compare import HEADING

__all__ = ["HEADING"]
