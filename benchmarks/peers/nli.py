"""NLI on distinct pairs from SciEntsBank, against sentence-transformers' CrossEncoder with the same model.

In benchmarks/: python -m peers.nli [MODEL [PAIRS]]
"""

import os
import sys
import tempfile

import numpy as np
from sentence_transformers import CrossEncoder
from timing import report, timed

from rtefw.engine.recipe.load import load_recipe
from rtefw.experiment.dataset import load_datasets
from rtefw_plugins.networks.hub import locate_model
from rtefw_plugins.neural.nli import XSMALL, Nli


def compare(model: str, count: int) -> None:
    *_, dataset = load_datasets(load_recipe("rte8"))
    pairs = sorted({(f"{it.question[-160:]} {it.text}", it.references[0]) for it in dataset.pairs})
    pairs = [pairs[row] for row in np.random.default_rng(0).choice(len(pairs), count, replace=False)]
    nli, peer = Nli(model=model), CrossEncoder(str(locate_model(model).folder))
    positions = {label.lower(): position for position, label in peer.config.id2label.items()}
    order = [positions[label] for label in ("entailment", "neutral", "contradiction")]

    def with_an_empty_cache(pairs: list[tuple[str, str]]) -> np.ndarray:
        with tempfile.TemporaryDirectory() as os.environ["RTEFW_CACHE"]:
            return nli.infer(pairs)

    with_an_empty_cache(pairs[:8]), peer.predict(pairs[:8])
    ours, probabilities = timed(lambda: with_an_empty_cache(pairs))
    theirs, logits = timed(lambda: peer.predict(pairs))
    same = np.mean(probabilities.argmax(axis=1) == logits[:, order].argmax(axis=1))
    report(
        f"{model.partition('@')[0]}, {count} pairs, {same:.1%} the same labels", ours, "CrossEncoder", theirs
    )


if __name__ == "__main__":
    compare(sys.argv[1] if sys.argv[1:] else XSMALL, int(sys.argv[2]) if sys.argv[2:] else 500)
