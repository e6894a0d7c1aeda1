"""What forgiving misspellings and the thesaurus add to the light features, on training data alone."""

from pathlib import Path
from tempfile import TemporaryDirectory

import rtefw
from rtefw.engine.recipe.load import load_recipe

RECIPE = "grader-light-cv"

if __name__ == "__main__":
    features = load_recipe(RECIPE).features
    with TemporaryDirectory() as folder:
        whole = rtefw.run(RECIPE, out=Path(folder, "whole"))
        for option in ("forgive_spelling", "use_thesaurus"):
            settings = {"features": [{"name": name, option: False} for name in features]}
            without = rtefw.run(RECIPE, out=Path(folder, option), settings=settings)
            for row in rtefw.compare(without.folder, whole.folder):
                if row["metric"] == "weighted_f1":
                    gain = f"{row['delta']:+.3f} ({row['low']:+.3f} to {row['high']:+.3f})"
                    print(f"{option} adds {gain} to weighted F1 on {row['corpus']}")
