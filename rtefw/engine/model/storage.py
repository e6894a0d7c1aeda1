"""A model as a folder: `model.json` names its plugins and options, `state.npz` holds what they learned."""

import json
import os
import shlex
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path, PurePosixPath
from typing import Literal, TypeVar, cast
from urllib.parse import unquote

from rtefw.engine.features.extraction import column_names
from rtefw.engine.features.preparation import Preparation, ReferenceRule, TextRule
from rtefw.engine.model.model import Model
from rtefw.engine.model.predictor import Predictor
from rtefw.engine.recipe.convert import Paths, construct, convert
from rtefw.engine.recipe.tree import Node, Place
from rtefw.engine.requirements import library_versions
from rtefw.engine.target import Target, Task
from rtefw.errors import RtefwError, suggest
from rtefw.files.atomic import staged
from rtefw.files.digest import digest_file
from rtefw.files.state import State, load_state, save_state
from rtefw.plugin import Analyzer, Check, Extractor, Learner, Plugin, registry
from rtefw.plugin.base import plain
from rtefw.plugin.resources.source import written_path

# Raising this needs a migration in `_read_manifest`: the tests hold models of every released format.
FORMAT = 1
MANIFEST = "model.json"
STATE = "state.npz"
WEIGHTS = "weights.safetensors"
"""Holds what a feature's state has under the key `tensors`, in a format that other tools read."""

P = TypeVar("P", bound=Check | Extractor)


@dataclass(frozen=True, kw_only=True)
class Provider:
    """Where a plugin came from, so that a machine without it can be told what to install."""

    kind: Literal["index", "url", "local", "file", "code"]
    name: str = ""
    """Of the package or file."""
    version: str = ""
    location: str = ""
    """A URL for pip, or the name of the local folder or wheel. Never a path, which may name a person."""

    def advice(self) -> str:
        """The end of a sentence that starts with the plugin's name."""
        package = f"is in the package {self.name} {self.version}"
        match self.kind:
            case "index":
                return f"{package}. Install it with: {_pip(f'{self.name}=={self.version}')}"
            case "url":
                return f"{package}. Install it with: {_pip(f'{self.name} @ {self.location}')}"
            case "local":
                # Not by its name: a package of that name on PyPI would be someone else's.
                command = _pip(f"./{self.location}")
                return f"{package}. Get {self.location} from the model's author, and run: {command}"
            case "file":
                call = f"rtefw.register_file({self.name!r})"
                return f"is in the file {self.name}. Add --plugin {shlex.quote(self.name)}, or call {call}."
            case "code":
                return (
                    "was registered from Python. Call rtefw.register on its class first, "
                    "or save the class in a file and add --plugin FILE.py."
                )


@dataclass(frozen=True, kw_only=True)
class _Manifest:
    """The keys of `model.json`."""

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
        features = _save_weights(_states(model.extractors), stage / WEIGHTS)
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
            "providers": plain(_providers(model.plugins())),
            "libraries": library_versions(model.plugins()),
            "state_sha256": digest_file(stage / STATE),
            "weights_sha256": digest_file(stage / WEIGHTS) if (stage / WEIGHTS).exists() else None,
        }
        (stage / MANIFEST).write_text(
            json.dumps(manifest, indent=2, ensure_ascii=False) + "\n", encoding="utf-8"
        )


def shipped_models() -> dict[str, Path]:
    manifests = Path(str(files("rtefw.recipes"))).glob(f"models/*/{MANIFEST}")
    return dict(sorted((path.parent.name, path.parent) for path in manifests))


def load(model: str | os.PathLike[str]) -> Model:
    """The model that ships under this name, such as `light`, or is saved in this folder.

    A run's folder serves too, if it has only one model. Loading runs no code from the folder.
    """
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
    with_weights = _load_weights(state["features"], folder / WEIGHTS)
    return replace(loaded, extractors=_fitted(manifest.features, with_weights))


def _check_file(path: Path, sha256: str) -> None:
    if not path.is_file() or digest_file(path) != sha256:
        problem = f"is damaged, or does not belong with {MANIFEST}" if path.is_file() else "is missing"
        raise RtefwError(f"{path}: this file {problem}. Copy the whole folder again.")


def _states(plugins: Mapping[str, Check | Extractor]) -> dict[str, State]:
    return {label: dict(plugin.state) for label, plugin in plugins.items() if plugin.learns_from}


def _fitted(plugins: dict[str, P], states: State) -> dict[str, P]:
    return {
        label: cast(P, plugin.with_state(states[label])) if label in states else plugin
        for label, plugin in plugins.items()
    }


def _save_weights(states: dict[str, State], path: Path) -> dict[str, State]:
    """Write any tensors to `path`, and return the states with only the names of their tensors."""
    labels = [label for label, state in states.items() if isinstance(state.get("tensors"), Mapping)]
    if not labels or not find_spec("safetensors"):
        return states
    from safetensors.numpy import save

    tensors = {
        f"{label}/{name}": tensor.copy(order="C")
        for label in labels
        for name, tensor in states[label]["tensors"].items()
    }
    path.write_bytes(save(tensors))
    return states | {label: {**states[label], "tensors": list(states[label]["tensors"])} for label in labels}


def _load_weights(states: Mapping[str, State], path: Path) -> dict[str, State]:
    """The states as they were before `_save_weights`."""
    if not find_spec("safetensors"):
        raise RtefwError(f"{path}: reading it needs safetensors. Install it with: pip install safetensors")
    from safetensors.numpy import load_file

    tensors, restored = load_file(path), dict(states)
    for label, state in states.items():
        if any(name.startswith(f"{label}/") for name in tensors):
            restored[label] = {
                **state,
                "tensors": {name: tensors[f"{label}/{name}"] for name in state["tensors"]},
            }
    return restored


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
    """Refuse missing or changed plugins before their options are read, which would give a vaguer message."""
    providers = convert(dict[str, Provider], root.get("providers"))
    saved_by = convert(dict[str, str], root.get("libraries")).get("rtefw", "")
    known = registry.installed()
    entries, problems = known.entries(*registry.ROLES), []
    for name, saved in convert(dict[str, int], root.get("plugin_versions")).items():
        advice = (
            providers[name].advice() if name in providers else f"comes with rtefw {saved_by}. Install that."
        )
        if name not in entries:
            problems.append(f"The plugin '{name}' {advice}")
        elif (found := entries[name].component.version) != saved:
            problems.append(
                f"The model was trained with version {saved} of '{name}', but version {found} is here. "
                f"Train it again, or go back: version {saved} {advice}"
            )
    if problems:
        heading = f"{folder}: the model needs plugins that are not here."
        raise RtefwError("\n".join([heading, *problems, *known.failures]))


def _providers(plugins: Iterable[Plugin]) -> dict[str, Provider]:
    """By the name of each plugin that does not come with rtefw."""
    entries = {plugin.name: registry.installed().entry_of(type(plugin)) for plugin in plugins}
    return {name: _provider(entry) for name, entry in entries.items() if entry.distribution != "rtefw"}


def _provider(entry: registry.Entry) -> Provider:
    if not entry.distribution:
        return Provider(kind="file", name=entry.file.name) if entry.file else Provider(kind="code")
    origin = json.loads(entry.direct_url or "{}")
    name, version, url = entry.distribution, entry.version, origin.get("url")
    if not url:
        return Provider(kind="index", name=name, version=version)
    folder = origin.get("subdirectory")
    if url.startswith("file:"):
        path = PurePosixPath(PurePosixPath(unquote(url)).name, folder or "")
        return Provider(kind="local", name=name, version=version, location=str(path))
    if vcs := origin.get("vcs_info"):
        url = f"{vcs['vcs']}+{url}@{vcs['commit_id']}"
    location = f"{url}#subdirectory={folder}" if folder else url
    return Provider(kind="url", name=name, version=version, location=location)


def _pip(requirement: str) -> str:
    return f"pip install {shlex.quote(requirement)}"
