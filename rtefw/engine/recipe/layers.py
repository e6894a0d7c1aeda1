"""Laying changes over a recipe: a child over its parent, `--set`, `--with` and `--without`."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from rtefw.engine.recipe import yaml_text
from rtefw.engine.recipe.tree import Node, Place
from rtefw.errors import RtefwError, suggest
from rtefw.plugin import Extractor, registry

LAYER_KEYS = ("extends", "with", "without", "provenance")
"""The keys of a recipe file that are used up in loading it."""
FEATURE_KEYS = ("features", "baselines", "checks")


def inherit(parent: Node, child: Node) -> Node:
    """The child laid over its parent, with the child's `with` and `without` applied."""
    own = {key: node for key, node in child.mapping().items() if key not in LAYER_KEYS}
    if "data" in own and "data" in parent.value:
        # Naming your own corpus must not run the parent's as well.
        named, corpora = own["data"].mapping(), parent.get("data")
        kept = {name: corpus for name, corpus in corpora.mapping().items() if name in named}
        parent = parent.with_value(parent.value | {"data": corpora.with_value(kept)})
    merged = _merge(parent, child.with_value(own))
    return select(merged, child.get("with").items(), child.get("without").items())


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
        recipe = recipe.with_value(_merge(recipe, node).value)
    return recipe


def select(recipe: Node, added: Sequence[Node], dropped: Sequence[Node]) -> Node:
    """The recipe with and without some plugins or groups. One added by name stays if its group is dropped."""
    if not added and not dropped:
        return recipe
    features = recipe.get("features").mapping()
    added_names = [node.text() for node in added]
    for node in added:
        features |= {label: spec for label, spec in _expand(node).items() if label not in features}
    plugins = {label: spec.get("name").text() for label, spec in features.items()}
    for node in dropped:
        name = node.text()
        if name in added_names:
            raise node.error(f"'{name}' is both added and dropped. Ask for one of the two.")
        with node.locating_errors():
            unwanted = set(labels_matching(name, plugins)) - set(added_names)
        features = {label: spec for label, spec in features.items() if label not in unwanted}
    return recipe.with_value(recipe.value | {"features": recipe.get("features").with_value(features)})


def labels_matching(name: str, plugins: Mapping[str, str]) -> list[str]:
    """The features, given as label to plugin name, that a label, a plugin's name or a group selects."""
    groups = registry.installed().groups()
    if name in plugins:
        return [name]
    if labels := [label for label, plugin in plugins.items() if plugin in (name, *groups.get(name, ()))]:
        return labels
    in_use = [group for group, members in groups.items() if set(members) & set(plugins.values())]
    raise RtefwError(f"the recipe has no feature or group '{name}'. {suggest(name, [*plugins, *in_use])}")


def _merge(base: Node | None, top: Node) -> Node:
    """Mappings are merged, and any other value replaces the base."""
    if top.key in FEATURE_KEYS:
        return merge_features(base, top)
    if base and isinstance(top.value, dict):
        base = _as_mapping(base)
    elif base and isinstance(base.value, dict) and "name" in base.value:
        top = _as_mapping(top)
    if not isinstance(top.value, dict):
        return top
    entries = dict(base.value) if base and isinstance(base.value, dict) else {}
    if "name" in entries and "name" in top.value and entries["name"].value != top.value["name"].value:
        entries = {}  # Another plugin has other options.
    for name, node in top.mapping().items():
        entries[name] = _merge(entries.get(name), node)
    return top.with_value(entries)


def merge_features(base: Node | None, top: Node) -> Node:
    """A mapping of label to plugin. A list replaces the features, and a mapping changes or adds some."""
    features: dict[str, Node] = {}
    if isinstance(top.value, dict):
        features = base.mapping() if base else {}
        for label, node in top.mapping().items():
            if node.value is not None:
                earlier = features.get(label, Node.of({"name": label}, node.place))
                features[label] = _merge(earlier, node.with_value(_as_mapping(node).mapping()))
            elif features.pop(label, None) is None:
                raise node.error("null drops a feature, but this is none. To add it, write {}.")
        return top.with_value(features)
    for item in top.items():
        for label, spec in _expand(item).items():
            if label in features:
                raise item.error(f"'{label}' is listed twice. Keep one.")
            features[label] = spec
    return top.with_value(features)


def _expand(item: Node) -> dict[str, Node]:
    """The features that one item of a list stands for: a plugin, with or without options, or a group."""
    if isinstance(item.value, dict):
        if "name" not in item.value:
            raise item.error("a feature with options is written `{name: PLUGIN, OPTION: VALUE}`.")
        return {item.get("name").text(): item}
    name, known = item.text(), registry.installed()
    if name in known.entries(*registry.roles_accepted_as(Extractor.role)) or name not in known.groups():
        return {name: _as_mapping(item)}
    return {member: Node.of({"name": member}, item.place) for member in known.groups()[name]}


def _as_mapping(plugin: Node) -> Node:
    """A plugin's name as `{name: NAME}`, so that options can be merged with it."""
    return plugin.with_value({"name": plugin}) if isinstance(plugin.value, str) else plugin
