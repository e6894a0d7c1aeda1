"""Where the score of two words comes from."""

from collections.abc import Iterable, Iterator
from math import isnan

from rtefw.engine.features.extraction import column_names
from rtefw.engine.model.model import Model
from rtefw.engine.words.loading import thesaurus_measure
from rtefw.engine.words.scoring import features, top_score
from rtefw.plugin import Similarity


def explanation(model: Model, first: str, second: str) -> Iterator[str]:
    """Lines on the two words' senses, on each feature, and on how the learner weighs those."""
    measure = thesaurus_measure(model)
    # A measure on the tree tells of the senses itself.
    if measure and not any(set(measure.groups) & set(plugin.groups) for plugin in model.plugins()):
        yield from _section("In the thesaurus", measure.explain(first, second))

    columns = column_names(model.extractors)
    [row] = features(model, [min(first, second)], [max(first, second)])
    for column, value in zip(columns, row.tolist(), strict=True):
        backend = model.extractors.get(column)
        details = backend.explain(first, second) if isinstance(backend, Similarity) else []
        yield from _section(f"{column}: {'unknown' if isnan(value) else f'{value:.3f}'}", details)

    learner = model.predictor.learner
    lines = learner.explain(row, columns)
    if (top := top_score(model)) != 1:
        lines = [*lines, f"Its prediction is divided by {top:.3f}, which it gives a word and itself."]
    if lines:
        yield from _section(learner.name, lines)


def _section(title: str, lines: Iterable[str]) -> list[str]:
    return [title, *(f"  {line}" for line in lines)]
