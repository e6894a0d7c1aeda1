"""One tree from a recipe, those it extends, and the changes asked for on top."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from rtefw.engine.recipe import yaml_text
from rtefw.engine.recipe.shipped import find_recipe, read_recipe
from rtefw.engine.recipe.tree import Node, Place, join
from rtefw.errors import RtefwError, suggest
from rtefw.plugin import registry

LAYER_KEYS = ("extends", "with", "without", "provenance")
_DEFAULTS = {"analyzer": "english"}
_FEATURE_KEYS = ("features", "baselines", "checks")
_FEATURE_ROLES = ("extractor", "similarity")


def flatten(recipe: Node, descendants: tuple[Path, ...] = ()) -> Node:
    """The recipe laid over the one that it extends."""
    own = recipe.mapping("")
    layer = {key: own.pop(key, Node(None, recipe.place)) for key in LAYER_KEYS}
    if layer["extends"].value is None:
        base = Node.of(_DEFAULTS, recipe.place)
    else:
        base = _parent(layer["extends"], descendants)
    if "data" in own and "data" in base.value:
        # Naming your own corpus must not run the parent's as well.
        named = own["data"].mapping("data")
        inherited = {
            name: corpus for name, corpus in base.value["data"].mapping("data").items() if name in named
        }
        base = Node(base.value | {"data": Node(inherited, base.value["data"].place)}, base.place)
    merged = _merge(base, Node(own, recipe.place), "")
    return select(merged, layer["with"].items(), layer["without"].items())


def _parent(extends: Node, descendants: tuple[Path, ...]) -> Node:
    name = extends.text("extends")
    try:
        path = find_recipe(name, extends.place.folder or Path())
    except RtefwError as error:
        raise extends.mistake("extends", error) from error
    if path.resolve() in descendants:
        raise extends.mistake("extends", f"'{name}' ends up extending itself. Break the circle.")
    return flatten(read_recipe(path), (*descendants, path.resolve()))


def override(recipe: Node, settings: Sequence[str] | Mapping[str, object]) -> Node:
    """The recipe with values set by dotted key: from `KEY=VALUE` strings, or from a mapping."""
    for setting in [settings] if isinstance(settings, str) else settings:
        key, equals, text = setting.partition("=")
        place = Place(f"--set {setting}", folder=Path())
        if key.strip() in LAYER_KEYS:
            raise RtefwError(
                f"{place}: this key belongs in a recipe file. To change features, use --with or --without."
            )
        if isinstance(settings, Mapping):
            node = Node.of(settings[setting], place)
        elif key.strip() and equals:
            node = yaml_text.parse(text, place, numbered=False)
        else:
            raise RtefwError(f"{place}: write KEY=VALUE, such as --set learner=logistic.")
        for name in reversed(key.strip().split(".")):
            node = Node({name: node}, place)
        recipe = Node(_merge(recipe, node, "").value, recipe.place)
    return recipe


def select(recipe: Node, added: Sequence[Node], dropped: Sequence[Node]) -> Node:
    """The recipe with and without some plugins or groups. A plugin added by name outlasts its group."""
    if not added and not dropped:
        return recipe
    listed = recipe.value.get("features", Node(None, recipe.place))
    features = listed.mapping("features")
    by_name = [node.text("with") for node in added]
    for node in added:
        features |= {label: spec for label, spec in _expand(node, "with").items() if label not in features}
    plugins = {label: spec.value["name"].text("features") for label, spec in features.items()}
    for node in dropped:
        name = node.text("without")
        if name in by_name:
            raise node.mistake("without", f"'{name}' is both added and dropped. Ask for one of the two.")
        try:
            labels = labels_matching(name, plugins)
        except RtefwError as error:
            raise node.mistake("without", error) from error
        features = {
            label: spec for label, spec in features.items() if label not in labels or label in by_name
        }
    return Node(recipe.value | {"features": Node(features, listed.place)}, recipe.place)


def labels_matching(name: str, plugins: Mapping[str, str]) -> list[str]:
    """The features, given as label to plugin name, that a label, a plugin's name or a group selects."""
    groups = registry.installed().groups()
    if name in plugins:
        return [name]
    if labels := [label for label, plugin in plugins.items() if plugin in (name, *groups.get(name, ()))]:
        return labels
    in_use = [group for group, members in groups.items() if set(members) & set(plugins.values())]
    raise RtefwError(f"the recipe has no feature or group '{name}'. {suggest(name, [*plugins, *in_use])}")


def _merge(base: Node | None, top: Node, key: str) -> Node:
    if key in _FEATURE_KEYS:
        return _merge_features(base, top, key)
    if base is not None and isinstance(top.value, dict):
        base = _spelt_out(base)
    elif base is not None and isinstance(base.value, dict) and "name" in base.value:
        top = _spelt_out(top)
    if not isinstance(top.value, dict):
        return top
    entries = dict(base.value) if base and isinstance(base.value, dict) else {}
    if "name" in entries and "name" in top.value and entries["name"].value != top.value["name"].value:
        entries = {}  # Another plugin has other options.
    for name, node in top.value.items():
        entries[name] = _merge(entries.get(name), node, join(key, name))
    return Node(entries, top.place)


def _merge_features(base: Node | None, top: Node, key: str) -> Node:
    """A mapping of label to plugin. A list replaces the features, and a mapping changes or adds some."""
    features: dict[str, Node] = {}
    if isinstance(top.value, dict):
        features = base.mapping(key) if base else {}
        for label, node in top.value.items():
            if node.value is None:
                if features.pop(label, None) is None:
                    raise node.mistake(
                        join(key, label), "null drops a feature, but this is none. To add it, write {}."
                    )
                continue
            earlier = features.get(label, Node.of({"name": label}, node.place))
            change = Node(_spelt_out(node).mapping(join(key, label)), node.place)
            features[label] = _merge(earlier, change, join(key, label))
        return Node(features, top.place)
    for item in top.items():
        for label, spec in _expand(item, key).items():
            if label in features:
                raise item.mistake(key, f"'{label}' is listed twice. Keep one.")
            features[label] = spec
    return Node(features, top.place)


def _expand(item: Node, key: str) -> dict[str, Node]:
    """The features that one item of a list stands for: a plugin, with or without options, or a group."""
    if isinstance(item.value, dict):
        if "name" not in item.value:
            raise item.mistake(key, "a feature with options is written `{name: PLUGIN, OPTION: VALUE}`.")
        return {item.value["name"].text(key): item}
    name = item.text(key)
    known = registry.installed()
    if name in known.entries(*_FEATURE_ROLES) or name not in known.groups():
        return {name: _spelt_out(item)}
    return {member: Node.of({"name": member}, item.place) for member in known.groups()[name]}


def _spelt_out(plugin: Node) -> Node:
    """A plugin's name as a mapping, so that options can be merged with it."""
    return Node({"name": plugin}, plugin.place) if isinstance(plugin.value, str) else plugin
