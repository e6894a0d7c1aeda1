"""Judge how two texts relate. Plugins import `rtefw.plugin`; everything else is here."""

from importlib import import_module
from typing import TYPE_CHECKING

from rtefw.errors import RtefwError

if TYPE_CHECKING:
    from rtefw.engine.model.model import Model
    from rtefw.engine.model.storage import load
    from rtefw.engine.model.transformer import PairFeatures
    from rtefw.engine.plugin_files import register, register_file
    from rtefw.engine.words.scorer import WordScorer
    from rtefw.experiment.ablate import Ablation, ablate
    from rtefw.experiment.compare import compare
    from rtefw.experiment.report.tables import Rows
    from rtefw.experiment.run import Run, run
    from rtefw.grading.classroom.class_file import read_class
    from rtefw.grading.classroom.grade_file import grade_to_file
    from rtefw.grading.classroom.output import write_grades
    from rtefw.grading.grader import Grader
    from rtefw.grading.records import Answer, Grade, ItemGrade, Mark, Question
    from rtefw.plugin.scorers import RubricItem

__all__ = [
    "Ablation",
    "Answer",
    "Grade",
    "Grader",
    "ItemGrade",
    "Mark",
    "Model",
    "PairFeatures",
    "Question",
    "Rows",
    "RtefwError",
    "RubricItem",
    "Run",
    "WordScorer",
    "ablate",
    "compare",
    "grade_to_file",
    "load",
    "read_class",
    "register",
    "register_file",
    "run",
    "write_grades",
]

# Imported on first use, so that `rtefw --help` starts at once.
_MODULES = {
    "Ablation": "experiment.ablate",
    "Answer": "grading.records",
    "Grade": "grading.records",
    "Grader": "grading.grader",
    "ItemGrade": "grading.records",
    "Mark": "grading.records",
    "Question": "grading.records",
    "Model": "engine.model.model",
    "PairFeatures": "engine.model.transformer",
    "RubricItem": "plugin.scorers",
    "Rows": "experiment.report.tables",
    "Run": "experiment.run",
    "WordScorer": "engine.words.scorer",
    "ablate": "experiment.ablate",
    "compare": "experiment.compare",
    "grade_to_file": "grading.classroom.grade_file",
    "load": "engine.model.storage",
    "register": "engine.plugin_files",
    "register_file": "engine.plugin_files",
    "read_class": "grading.classroom.class_file",
    "run": "experiment.run",
    "write_grades": "grading.classroom.output",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module 'rtefw' has no attribute '{name}'")
        return getattr(import_module(f"rtefw.{_MODULES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
