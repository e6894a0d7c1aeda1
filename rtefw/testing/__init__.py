"""The conformance kit: checks that every plugin should pass, to be run from pytest."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, Unpack

from rtefw.plugin import Analyzer, Check, ExportReader, Extractor, Learner, Plugin, Reader, Scorer
from rtefw.testing.checks import checks_for
from rtefw.testing.extractors import ExtractorSubject
from rtefw.testing.learners import learner_subjects
from rtefw.testing.scorers import ScorerSubject
from rtefw.testing.subject import Inputs, Subject
from rtefw.testing.texts import AnalyzerSubject, ExportSubject, ReaderSubject

__all__ = ["Inputs", "check_plugin", "parametrize_with_checks"]


def check_plugin(plugin: Plugin | type[Plugin], **inputs: Unpack[Inputs]) -> None:
    """Run the checks of the plugin's role. The first that fails raises an error that says what to mend."""
    for name, check in _checks(plugin, inputs):
        try:
            check()
        except Exception as error:
            error.add_note(f"This happened in {name}.")
            raise


def parametrize_with_checks(plugins: Iterable[Plugin | type[Plugin]], **inputs: Unpack[Inputs]) -> Any:
    """A mark that makes a test of each check of each plugin. The test takes `check`, and calls it."""
    import pytest

    cases = [pytest.param(check, id=name) for plugin in plugins for name, check in _checks(plugin, inputs)]
    return pytest.mark.parametrize("check", cases)


def _checks(plugin: Plugin | type[Plugin], inputs: Inputs) -> Iterator[tuple[str, Callable[[], None]]]:
    if unknown := inputs.keys() - Inputs.__optional_keys__:
        raise TypeError(f"The checks take {sorted(Inputs.__optional_keys__)}, not {sorted(unknown)}.")
    for subject in _subjects(plugin() if isinstance(plugin, type) else plugin, inputs):
        for check in checks_for(subject):
            yield f"{subject.title}:{check.__name__}", partial(check, subject)


def _subjects(plugin: Plugin, inputs: Inputs) -> list[Subject[Any]]:
    match plugin:
        case ExportReader():
            return [ExportSubject(plugin, inputs)]
        case Reader():
            return [ReaderSubject(plugin, inputs)]
        case Analyzer():
            return [AnalyzerSubject(plugin, inputs)]
        case Extractor() | Check():
            return [ExtractorSubject(plugin, inputs)]
        case Learner():
            return list(learner_subjects(plugin, inputs))
        case Scorer():
            return [ScorerSubject(plugin, inputs)]
        case _:
            raise TypeError(f"{plugin!r} has no role. Subclass one, such as Extractor.")
