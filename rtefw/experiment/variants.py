"""The rows of an ablation: which features each one has."""

from dataclasses import dataclass

from rtefw.engine.recipe.layers import labels_matching
from rtefw.engine.recipe.schema import Recipe
from rtefw.errors import RtefwError
from rtefw.plugin import registry


@dataclass(frozen=True)
class Variant:
    mode: str
    features: tuple[str, ...]
    without: str
    added: str = ""
    alone: str = ""
    """One of the recipe's baselines, scored with no learner."""


@dataclass(frozen=True)
class Series:
    """Variants that are measured against one baseline, and corrected for as one family."""

    baseline: Variant
    variants: list[Variant]


def plan_series(recipe: Recipe) -> list[Series]:
    settings = recipe.ablation
    everything = tuple(recipe.features)
    plugins = {label: extractor.name for label, extractor in recipe.features.items()}
    try:
        only = {name: labels_matching(name, plugins) for name in settings.only}
        base = {label for name in settings.base for label in labels_matching(name, plugins)}
    except RtefwError as error:
        raise RtefwError(f"ablation: {error}") from error
    singles = only or {label: [label] for label in everything}
    groups = {
        group: labels
        for group, members in registry.installed().groups().items()
        if len(labels := [label for label in everything if plugins[label] in members]) > 1 and not only
    }
    # With no feature the majority label is predicted. The mean score has no correlation to compare.
    may_be_empty = recipe.targets[0].has_labels

    dropped = {
        "leave-one-out": singles,
        "groups": groups | only if "leave-one-out" not in settings.modes else groups,
    }
    left_out = [
        Variant(mode, kept, name)
        for mode in dict.fromkeys(settings.modes)
        for name, labels in dropped.get(mode, {}).items()
        if (kept := tuple(label for label in everything if label not in labels)) or may_be_empty
    ]
    left_out += [
        Variant("alone", (), "+".join(everything), label, alone=label) for label in recipe.scored_alone
    ]
    series = [Series(Variant("baseline", everything, "(baseline)"), left_out)]

    if "add-one-in" in settings.modes:

        def keeping(mode: str, labels: set[str], added: str) -> Variant:
            rest = "+".join(label for label in everything if label not in labels)
            return Variant(mode, tuple(label for label in everything if label in labels), rest, added)

        added = [
            keeping("add-one-in", base | {*labels}, name)
            for name, labels in singles.items()
            if {*labels} - base
        ]
        if base or may_be_empty:
            series.append(Series(keeping("baseline", base, "(baseline)"), added))
        else:
            left_out += added
    series = [it for it in series if it.variants]
    if not series:
        raise RtefwError("The ablation has no rows. Add features to the recipe, or choose another --mode.")
    return series
