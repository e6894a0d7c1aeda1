"""From a name or a folder to a model of words."""

import os
from dataclasses import replace
from pathlib import Path

from rtefw.engine.model.model import Model
from rtefw.engine.model.storage import load, shipped_models
from rtefw.engine.requirements import library_versions, locate_all
from rtefw.errors import RtefwError, suggest
from rtefw.plugin import Similarity, registry

DEFAULT_MODEL = "wordsim-best"
THESAURUS_MODEL = "cilin"


def load_word_model(model: str | os.PathLike[str] | Model) -> Model:
    """A shipped model, a saved one, or a backend that needs no training, with its data downloaded."""
    loaded = model if isinstance(model, Model) else _find(model)
    if loaded.target.task not in ("words", "similarity"):
        raise RtefwError(
            f"{model}: this model was trained for the task '{loaded.target.task}'. "
            "Give one from a recipe with `task: words`."
        )
    library_versions(loaded.plugins())
    locate_all(source for plugin in loaded.plugins() for source in plugin.sources())
    return loaded


def thesaurus_measure(model: Model) -> Similarity | None:
    """The measure of the shipped `cilin` model, set to the thesaurus that `model` reads, if it reads one."""
    [measure] = load(THESAURUS_MODEL).extractors.values()
    assert isinstance(measure, Similarity)
    for plugin in model.plugins():
        if measure.options().keys() <= plugin.options().keys():
            return replace(measure, **{key: plugin.options()[key] for key in measure.options()})
    return None


def _find(model: str | os.PathLike[str]) -> Model:
    if not isinstance(model, str) or model in shipped_models():
        return load(model)
    backends = registry.installed().entries(Similarity.role)
    if model in backends:
        backend = registry.installed().find(model, Similarity.role).component()
        if backend.learns_from:
            raise RtefwError(f"'{model}' must be trained. Run a recipe with it, and give the run's folder.")
        # The thesaurus model has one feature, which its learner returns unchanged, so any backend fits in.
        return replace(load(THESAURUS_MODEL), extractors={model: backend})
    if not Path(model).exists() and len(Path(model).parts) < 2:
        names = [*shipped_models(), *backends]
        raise RtefwError(f"no model, backend or folder is named '{model}'. {suggest(model, names)}")
    return load(model)
