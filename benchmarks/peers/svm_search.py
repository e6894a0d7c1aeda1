"""The default search for C and gamma against `GridSearchCV` on the full grid, with the same folds and cores.

Each argument is CORPUS:WAYS.
"""

import sys

import numpy as np
from sklearn.model_selection import GridSearchCV
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC
from timing import report, timed

from rtefw.engine.recipe.load import load_recipe
from rtefw.experiment.experiment import parallelism, prepare_experiment
from rtefw.experiment.matrix import build_matrix, extract_fixed_features
from rtefw.experiment.trainer import training_data
from rtefw_plugins.learners.svm import C_VALUES, GAMMA_VALUES


def compare(corpus: str, ways: int) -> None:
    recipe = load_recipe({"extends": "rte8", "parser": "spacy", "ways": ways, "data": {corpus: {}}})
    experiment = prepare_experiment(recipe)
    [dataset] = experiment.datasets
    with parallelism(recipe, jobs=-1):
        matrix = build_matrix(extract_fixed_features(recipe, experiment.extraction, dataset), dataset.final)
        training = training_data(matrix, recipe.features, recipe.targets[0])
        ours, tuned = timed(lambda: recipe.learner.tune(training))

    def hits(model: SVC, features: np.ndarray, target: np.ndarray) -> int:
        return (model.predict(features) == target).sum()

    grid = {"C": C_VALUES, "gamma": GAMMA_VALUES}
    peer = GridSearchCV(SVC(), grid, scoring=hits, cv=training.splits(), n_jobs=-1, refit=False)
    theirs, _ = timed(
        lambda: peer.fit(MinMaxScaler((-1, 1)).fit_transform(training.features), training.target)
    )
    accuracy = peer.cv_results_["mean_test_score"] * len(training.splits()) / len(training.target)
    chosen = peer.cv_results_["params"].index({"C": tuned.c, "gamma": tuned.gamma})
    note = f"Cross-validated accuracy: {accuracy[chosen]:.4f} against {accuracy.max():.4f}."
    report(f"The search for C and gamma: {corpus}, {ways} ways", ours, "`GridSearchCV`", theirs, note)


if __name__ == "__main__":
    for task in sys.argv[1:]:
        name, _, count = task.partition(":")
        compare(name, int(count))
