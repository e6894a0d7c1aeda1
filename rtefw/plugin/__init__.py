"""Everything that a plugin needs. The built-in plugins import nothing else from rtefw."""

from rtefw import progress
from rtefw.errors import RtefwError, suggest
from rtefw.files.archive import Member, members
from rtefw.files.atomic import staged
from rtefw.files.digest import digest_value, revision
from rtefw.files.locations import cache_folder
from rtefw.files.state import State
from rtefw.files.table import Cells, Export, ExportRow, Header, Row, parse_number, read_cells, read_table
from rtefw.files.text import decode, decode_lines
from rtefw.plugin.base import Plugin, option
from rtefw.plugin.batch import Analysis, Batch
from rtefw.plugin.cache import Cache, digest_path, memoized
from rtefw.plugin.checks import Check
from rtefw.plugin.document import Arc, Document
from rtefw.plugin.exhibits import Curves, Exhibit, Table
from rtefw.plugin.exports import ExportReader, IdentityField, Item, Response, Submission
from rtefw.plugin.kernels import Grams, KernelRidge, single_threaded_blas
from rtefw.plugin.pair import TRAIN, Pair
from rtefw.plugin.parallel import in_parallel
from rtefw.plugin.registry import Register, hookimpl
from rtefw.plugin.remarks import Point, Remarks, Verdict
from rtefw.plugin.resources.resource import Download, Resource
from rtefw.plugin.resources.source import Source
from rtefw.plugin.roles import (
    Analyzer,
    Estimate,
    Extractor,
    Floats,
    Integers,
    Learner,
    LearnsFrom,
    PairMetric,
    Reader,
    Similarity,
    Training,
    WordReader,
)
from rtefw.plugin.scorers import TEXT, Credit, RubricItem, Scorer, Scorers

__all__ = [
    "TEXT",
    "TRAIN",
    "Analysis",
    "Analyzer",
    "Arc",
    "Batch",
    "Cache",
    "Cells",
    "Check",
    "Credit",
    "Curves",
    "Document",
    "Download",
    "Estimate",
    "Exhibit",
    "Export",
    "ExportReader",
    "ExportRow",
    "Extractor",
    "Floats",
    "Grams",
    "Header",
    "IdentityField",
    "Integers",
    "Item",
    "KernelRidge",
    "Learner",
    "LearnsFrom",
    "Member",
    "Pair",
    "PairMetric",
    "Plugin",
    "Point",
    "Reader",
    "Register",
    "Remarks",
    "Resource",
    "Response",
    "Row",
    "RtefwError",
    "RubricItem",
    "Scorer",
    "Scorers",
    "Similarity",
    "Source",
    "State",
    "Submission",
    "Table",
    "Training",
    "Verdict",
    "WordReader",
    "cache_folder",
    "decode",
    "decode_lines",
    "digest_path",
    "digest_value",
    "hookimpl",
    "in_parallel",
    "members",
    "memoized",
    "option",
    "parse_number",
    "progress",
    "read_cells",
    "read_table",
    "revision",
    "single_threaded_blas",
    "staged",
    "suggest",
]
