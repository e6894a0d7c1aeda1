"""A model as a folder: `model.json` names its plugins and options, `state.npz` holds what they learned."""

import json
import os
from dataclasses import dataclass, field, replace
from importlib.resources import files
from pathlib import Path
from typing import Literal

from rtefw.engine.features.extraction import column_names
from rtefw.engine.features.preparation import Preparation, ReferenceRule, TextRule
from rtefw.engine.model.model import Model
from rtefw.engine.model.predictor import Predictor
from rtefw.engine.model.providers import Provider, describe_unmet, providers_of
from rtefw.engine.model.weights import load_weights, save_weights
from rtefw.engine.recipe.convert import Paths, construct, convert
from rtefw.engine.recipe.tree import Node, Place
from rtefw.engine.requirements import library_versions
from rtefw.engine.target import Target, Task
from rtefw.errors import RtefwError, suggest
from rtefw.files.atomic import staged
from rtefw.files.digest import digest_path
from rtefw.files.state import State, load_state, save_state
from rtefw.plugin import Analyzer, Check, Extractor, Learner
from rtefw.plugin.base import plain
from rtefw.plugin.resources.source import written_path

# Raising this needs a migration in `_read_manifest`: the tests hold models of every released format.
FORMAT = 1
MANIFEST = "model.json"
STATE = "state.npz"
WEIGHTS = "weights.safetensors"


@dataclass(frozen=True, kw_only=True)
class _Manifest:
    format: int
    task: Task
    ways: Literal[2, 3, 5] | None
    labels: tuple[str, ...]
    scale: tuple[float, float] | None = None
    text: TextRule
    references: ReferenceRule
    analyzer: Analyzer
    parser: Analyzer | None
    features: dict[str, Extractor]
    columns: tuple[str, ...] = ()
    checks: dict[str, Check | Extractor] = field(default_factory=dict)
    learner: Learner
    plugin_versions: dict[str, int]
    providers: dict[str, Provider] = field(default_factory=dict)
    libraries: dict[str, str]
    state_sha256: str
    weights_sha256: str | None = None


def save(model: Model, folder: Path) -> None:
    learner = model.predictor.learner
    with staged(folder) as stage:
        stage.mkdir()
        features = save_weights(_states(model.extractors), stage / WEIGHTS)
        states = {"features": features, "checks": _states(model.checks)}
        save_state(states | {"learner": dict(learner.state)}, stage / STATE)
        manifest = {
            "format": FORMAT,
            **plain(model.target),
            "labels": model.labels,
            "scale": model.predictor.scale,
            **plain(model.preparation),
            "features": plain(model.extractors),
            "columns": column_names(model.extractors),
            "checks": plain(model.checks),
            "learner": learner.spec(),
            "plugin_versions": {plugin.name: plugin.version for plugin in model.plugins()},
            "providers": plain(providers_of(model.plugins())),
            "libraries": library_versions(model.plugins()),
            "state_sha256": digest_path(stage / STATE),
            "weights_sha256": digest_path(stage / WEIGHTS) if (stage / WEIGHTS).exists() else None,
        }
        (stage / MANIFEST).write_text(
            json.dumps(manifest, indent=2, ensure_ascii=False) + "\n", encoding="utf-8"
        )


def shipped_models() -> dict[str, Path]:
    manifests = Path(str(files("rtefw.recipes"))).glob(f"models/*/{MANIFEST}")
    return dict(sorted((path.parent.name, path.parent) for path in manifests))


def load(model: str | os.PathLike[str]) -> Model:
    """The model that ships under this name, or is saved in this folder. Loading runs no code from it."""
    shipped = shipped_models()
    if isinstance(model, str) and model in shipped:
        folder = shipped[model]
    else:
        folder = _model_folder(written_path(os.fspath(model), Path()))
    manifest = _read_manifest(folder / MANIFEST)
    _check_file(folder / STATE, manifest.state_sha256)
    state = load_state(folder / STATE)
    if manifest.columns and list(manifest.columns) != column_names(manifest.features):
        raise RtefwError(
            f"{folder}: the features' columns are not those that the model was trained on. "
            f"Undo the edit to {MANIFEST} or to a plugin, or train it again."
        )
    loaded = Model(
        Target(manifest.task, manifest.ways),
        Preparation(manifest.analyzer, manifest.parser, manifest.text, manifest.references),
        _fitted(manifest.features, state["features"]),
        Predictor(manifest.learner.with_state(state["learner"]), manifest.labels, manifest.scale),
        _fitted(manifest.checks, state.get("checks", {})),
    )
    library_versions(loaded.plugins())
    if not manifest.weights_sha256:
        return loaded
    _check_file(folder / WEIGHTS, manifest.weights_sha256)
    with_weights = load_weights(state["features"], folder / WEIGHTS)
    return replace(loaded, extractors=_fitted(manifest.features, with_weights))


def _check_file(path: Path, sha256: str) -> None:
    if not path.is_file() or digest_path(path) != sha256:
        problem = f"is damaged, or does not belong with {MANIFEST}" if path.is_file() else "is missing"
        raise RtefwError(f"{path}: this file {problem}. Copy the whole folder again.")


def _states(extractors: dict[str, Extractor]) -> State:
    return {label: dict(it.state) for label, it in extractors.items() if it.learns_from}


def _fitted(extractors: dict[str, Extractor], states: State) -> dict[str, Extractor]:
    return {
        label: it.with_state(states[label]) if label in states else it for label, it in extractors.items()
    }


def _model_folder(path: Path) -> Path:
    if path.is_file() and path.name == MANIFEST:
        return path.parent
    if (path / MANIFEST).is_file():
        return path
    within = [file.parent for pattern in ("*/", "models/*/") for file in path.glob(pattern + MANIFEST)]
    if len(within) == 1:
        return within[0]
    otherwise = suggest(path, shipped_models(), "Give a folder from the `models` of a run.")
    remedy = suggest("", map(str, within)) if within else otherwise
    raise RtefwError(f"{path}: this is not the folder of one model. {remedy}")


def _read_manifest(path: Path) -> _Manifest:
    try:
        root = Node.of(json.loads(path.read_bytes()), Place(str(path), folder=path.parent))
        saved_format = root.value["format"].value
        if type(saved_format) is not int or saved_format < 1:
            raise ValueError("its format is no version number")
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise RtefwError(f"{path}: the file is damaged ({error}). Copy it again.") from error
    if saved_format > FORMAT:
        raise RtefwError(
            f"{path}: the model has format {saved_format}, and this rtefw reads {FORMAT}. Upgrade rtefw."
        )
    _check_plugins(root, path.parent)
    # The corpora that a plugin was fitted on need not be on this machine.
    return construct(_Manifest, root, Paths(must_exist=False))


def _check_plugins(root: Node, folder: Path) -> None:
    """Before any option is read, which a missing or changed plugin would refuse with a lesser message."""
    saved = convert(dict[str, int], root.get("plugin_versions"))
    providers = convert(dict[str, Provider], root.get("providers"))
    libraries = convert(dict[str, str], root.get("libraries"))
    if problems := describe_unmet(saved, providers, libraries.get("rtefw", "")):
        raise RtefwError("\n".join([f"{folder}: the model needs plugins that are not here.", *problems]))
