import numpy as np
import pytest

from rtefw import Grader, Model
from rtefw.engine.features.preparation import Preparation
from rtefw.engine.model.predictor import Predictor
from rtefw.engine.target import LABELS, Target
from rtefw.plugin import Estimate, Extractor, Learner, Remarks
from rtefw_plugins.analyzers.english import English


class Verbatim(Learner):
    """Takes the features for probabilities, or a single feature for the score."""

    name = "verbatim"
    predicts = ("labels", "scores")

    def fit(self, training):
        return {}

    def predict(self, features):
        return Estimate(features[:, 0]) if features.shape[1] == 1 else Estimate(features.argmax(1), features)


@pytest.fixture
def only_text(monkeypatch):
    """No scorer is installed, so that every question goes to the model."""
    monkeypatch.setattr("rtefw.grading.grader.installed_scorers", tuple)


@pytest.fixture
def scripted():
    """Makes a grader whose model says what a test tells it to. `grader.batches` has the texts it saw."""

    def make(
        says=(), otherwise=(0.2, 0.1, 0.1, 0.5, 0.1), labels=LABELS[5], remarks=(), scale=None, **options
    ):
        batches = []

        class Script(Extractor):
            name = "script"
            columns = labels or ("score",)

            def extract(self, batch):
                batches.append([batch.answers[span.start] for span in batch.spans])
                return np.array([dict(says).get(text, otherwise) for text in batch.answers])

            def remarks(self, batch):
                return [dict(remarks).get(batch.answers[span.start], Remarks()) for span in batch.spans]

        target = Target("entailment", len(labels)) if labels else Target("score")
        preparation = Preparation(English(), None, "answer", "max")
        grader = Grader(
            Model(target, preparation, {"script": Script()}, Predictor(Verbatim(), labels, scale)), **options
        )
        grader.batches = batches
        return grader

    return make
