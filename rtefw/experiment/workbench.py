"""What a run and an ablation both start with: checks, data, the cache and the cores."""

import platform
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from rtefw.errors import RtefwError
from rtefw.experiment.design import Designer
from rtefw.experiment.study import Study, plan_studies
from rtefw.features.cache import Cache
from rtefw.features.extraction import Extraction
from rtefw.files.digest import digest_path
from rtefw.plugin.base import plain
from rtefw.recipe import yaml_text
from rtefw.recipe.schema import Recipe
from rtefw.requirements import library_versions, locate_all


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
def workbench(recipe: Recipe, jobs: int | None) -> Iterator[Workbench]:
    if jobs is not None and (jobs == 0 or jobs < -1):
        raise RtefwError(f"--jobs {jobs}: give the number of cores to use, or -1 for all.")
    versions = library_versions(recipe.plugins())
    locate_all(recipe.sources())
    provenance = {
        "versions": {"python": platform.python_version(), **versions},
        "plugins": {plugin.name: plugin.version for plugin in recipe.plugins()},
        "data_sha256": {source.location: digest_path(source.locate()) for source in recipe.sources()},
    }
    studies = plan_studies(recipe)
    cache = Cache()
    with _cores(jobs or -1):
        yield Workbench(recipe, studies, cache, Extraction(recipe.preparation, cache), provenance)


@contextmanager
def _cores(jobs: int) -> Iterator[None]:
    import joblib
    import scipy.linalg  # noqa: F401  Loads SciPy's own BLAS, so that the limit reaches it.
    from threadpoolctl import threadpool_limits

    # With one BLAS thread, sums round alike on any number of cores, and joblib's threads do not compete.
    with joblib.parallel_config("threading", n_jobs=jobs), threadpool_limits(1, "blas"):
        yield
