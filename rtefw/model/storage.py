"""A model as a folder: `model.json` names its plugins and options, `state.npz` holds what they learned."""

import json
import os
from dataclasses import dataclass, field
from importlib.resources import files
from pathlib import Path
from typing import Any, Literal

from rtefw.errors import RtefwError, suggest
from rtefw.evaluation.target import Target, Task
from rtefw.features.preparation import Preparation, ReferenceRule, TextRule
from rtefw.files.atomic import staged
from rtefw.files.digest import digest_path
from rtefw.files.state import State, load_state, save_state
from rtefw.model.model import Model
from rtefw.model.predictor import Predictor
from rtefw.model.providers import Provider, describe_unmet, providers_of
from rtefw.plugin import Analyzer, Extractor, Learner
from rtefw.plugin.base import plain
from rtefw.recipe.convert import Converter
from rtefw.recipe.tree import Node, Place
from rtefw.requirements import library_versions

FORMAT = 1
MANIFEST = "model.json"
STATE = "state.npz"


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
    checks: dict[str, Extractor] = field(default_factory=dict)
    learner: Learner
    plugin_versions: dict[str, int]
    providers: dict[str, Provider] = field(default_factory=dict)
    libraries: dict[str, str]
    state_sha256: str


def save(model: Model, folder: Path) -> None:
    learner = model.predictor.learner
    states = {"features": _states(model.extractors), "checks": _states(model.checks)}
    with staged(folder) as stage:
        save_state(states | {"learner": dict(learner.state)}, stage / STATE)
        manifest = {
            "format": FORMAT,
            **plain(model.target),
            "labels": model.labels,
            "scale": model.predictor.scale,
            **plain(model.preparation),
            "features": plain(model.extractors),
            "checks": plain(model.checks),
            "learner": learner.spec(),
            "plugin_versions": {plugin.name: plugin.version for plugin in model.plugins()},
            "providers": plain(providers_of(model.plugins())),
            "libraries": library_versions(model.plugins()),
            "state_sha256": digest_path(stage / STATE),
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
    folder = shipped[model] if isinstance(model, str) and model in shipped else _model_folder(Path(model))
    manifest = _read_manifest(folder / MANIFEST)
    state = load_state(folder / STATE)
    if digest_path(folder / STATE) != manifest.state_sha256:
        raise RtefwError(
            f"{folder / STATE}: this file does not belong with {MANIFEST}. Copy the whole folder again."
        )
    loaded = Model(
        Target(manifest.task, manifest.ways),
        Preparation(manifest.analyzer, manifest.parser, manifest.text, manifest.references),
        _fitted(manifest.features, state["features"]),
        Predictor(manifest.learner.with_state(state["learner"]), manifest.labels, manifest.scale),
        _fitted(manifest.checks, state.get("checks", {})),
    )
    library_versions(loaded.plugins())
    return loaded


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
        root = Node.of(json.loads(path.read_bytes()), Place(str(path)))
        saved_format = root.value["format"].value
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise RtefwError(f"{path}: the file is damaged ({error}). Copy it again.") from error
    if saved_format != FORMAT:
        raise RtefwError(
            f"{path}: the model has format {saved_format}, and this rtefw reads {FORMAT}. Upgrade rtefw."
        )
    _check_plugins(root, path.parent)
    # The corpora that a plugin was fitted on need not be on this machine.
    return Converter(paths_must_exist=False).section(_Manifest, root, "")


def _check_plugins(root: Node, folder: Path) -> None:
    """Before any option is read, which a missing or changed plugin would refuse with a lesser message."""

    def read(hint: object, key: str) -> Any:
        return Converter().convert(hint, root.value.get(key, Node(None, root.place)), key)

    saved = read(dict[str, int], "plugin_versions")
    providers, libraries = read(dict[str, Provider], "providers"), read(dict[str, str], "libraries")
    if problems := describe_unmet(saved, providers, libraries.get("rtefw", "")):
        raise RtefwError("\n".join([f"{folder}: the model needs plugins that are not here.", *problems]))
