"""The 16 string features on all of RTE-8, on one core, against a loop over the pairs with the same values."""

import numpy as np
from timing import report, timed

from peers.plain_strings import string_features
from rtefw.engine.features.extraction import Extraction, column_names
from rtefw.engine.recipe.load import load_recipe
from rtefw.engine.recipe.schema import Recipe
from rtefw.experiment.dataset import load_datasets
from rtefw.plugin import Pair


def in_batches(recipe: Recipe, pairs: list[Pair]) -> np.ndarray:
    return np.hstack(list(Extraction(recipe.preparation).extract(recipe.features, pairs).values()))


def pair_by_pair(recipe: Recipe, pairs: list[Pair]) -> np.ndarray:
    names = column_names(recipe.features)
    rows = []
    for pair in pairs:
        text = pair.text if recipe.text == "answer" else f"{pair.question} {pair.text}"
        t, *references = (list(it.words) for it in recipe.analyzer.analyze([text, *pair.references]))
        values = [string_features(t, h) for h in references]
        rows.append([max(it[name] for it in values) for name in names])
    return np.array(rows)


def compare(text: str) -> None:
    recipe = load_recipe("rte8", {"features": "strings", "references": "max", "text": text})
    pairs = [pair for dataset in load_datasets(recipe) for pair in dataset.pairs]
    in_batches(recipe, pairs[:100])  # Imports its libraries.
    ours, values = timed(lambda: in_batches(recipe, pairs))
    theirs, expected = timed(lambda: pair_by_pair(recipe, pairs))
    np.testing.assert_allclose(values, expected, atol=1e-9)
    job = f"String features of {len(pairs):,} answers, T = {text}"
    report(job, ours, "a loop on jellyfish", theirs, "The values are the same.")


if __name__ == "__main__":
    compare("question+answer")
    compare("answer")
