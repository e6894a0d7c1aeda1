"""Judge how two texts relate. Plugins import `rtefw.plugin`; everything else is here."""

from importlib import import_module
from typing import TYPE_CHECKING

from rtefw.errors import RtefwError

if TYPE_CHECKING:
    from rtefw.authoring.loose import register, register_file
    from rtefw.experiment.ablate import ablate
    from rtefw.experiment.compare import compare
    from rtefw.experiment.run import Run, run
    from rtefw.grading.grader import Grader
    from rtefw.grading.records import Answer, Grade, Mark, Question
    from rtefw.model.model import Model
    from rtefw.model.storage import load
    from rtefw.words.scorer import WordScorer

__all__ = [
    "Answer",
    "Grade",
    "Grader",
    "Mark",
    "Model",
    "Question",
    "RtefwError",
    "Run",
    "WordScorer",
    "ablate",
    "compare",
    "load",
    "register",
    "register_file",
    "run",
]

# Imported on first use, so that `rtefw --help` starts at once.
_MODULES = {
    "Answer": "grading.records",
    "Grade": "grading.records",
    "Grader": "grading.grader",
    "Mark": "grading.records",
    "Question": "grading.records",
    "Model": "model.model",
    "Run": "experiment.run",
    "WordScorer": "words.scorer",
    "ablate": "experiment.ablate",
    "compare": "experiment.compare",
    "load": "model.storage",
    "register": "authoring.loose",
    "register_file": "authoring.loose",
    "run": "experiment.run",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module 'rtefw' has no attribute '{name}'")
        return getattr(import_module(f"rtefw.{_MODULES[name]}"), name)
