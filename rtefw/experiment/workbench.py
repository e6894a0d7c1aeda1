"""What a run and an ablation both start with: checks, data, the cache and the cores."""

import platform
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import joblib

from rtefw.engine.features.cache import Cache
from rtefw.engine.features.extraction import Extraction
from rtefw.engine.parallel.pool import workers
from rtefw.engine.parallel.threads import load_blas
from rtefw.engine.recipe import yaml_text
from rtefw.engine.recipe.schema import Recipe
from rtefw.engine.requirements import library_versions, locate_all
from rtefw.experiment.design import Designer
from rtefw.experiment.study import Study, plan_studies
from rtefw.files.digest import digest_path
from rtefw.plugin.base import plain


@dataclass(frozen=True)
class Workbench:
    recipe: Recipe
    studies: list[Study]
    cache: Cache
    extraction: Extraction
    provenance: dict[str, Any]

    def designer(self, study: Study) -> Designer:
        return Designer(self.recipe, study, self.extraction)

    def resolved_recipe(self) -> str:
        """YAML that repeats this work, with every default spelt out."""
        return yaml_text.dump(plain(self.recipe) | {"provenance": self.provenance})


@contextmanager
def workbench(recipe: Recipe, jobs: int | None, scheduler: str | None = None) -> Iterator[Workbench]:
    versions = library_versions(recipe.plugins())
    locate_all(recipe.sources())
    provenance = {
        "versions": {"python": platform.python_version(), **versions},
        "plugins": {plugin.name: plugin.version for plugin in recipe.plugins()},
        "data_sha256": {source.location: digest_path(source.locate()) for source in recipe.sources()},
    }
    studies = plan_studies(recipe)
    cache = Cache()
    load_blas()
    # Whatever a plugin or scikit-learn gives to joblib stays on this machine's cores.
    with workers(recipe.plugins(), jobs, scheduler), joblib.parallel_config("threading", n_jobs=jobs or -1):
        yield Workbench(recipe, studies, cache, Extraction(recipe.preparation, cache), provenance)
