"""Classifiers and regressors. scikit-learn fits them; their state is plain arrays, and NumPy predicts."""

from rtefw.plugin import Register, hookimpl
from rtefw_plugins.learners.blend import Blend
from rtefw_plugins.learners.linear import Identity, Logistic, Ridge
from rtefw_plugins.learners.svm import Svm
from rtefw_plugins.learners.trees import Boosting, RandomForest


@hookimpl
def rtefw_register(register: Register) -> None:
    register(Svm, Logistic, Boosting, RandomForest, Ridge, Identity, Blend)
