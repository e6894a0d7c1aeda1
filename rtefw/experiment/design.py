"""The features of one trial, with every extractor fitted on its training rows alone."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from rtefw.evaluation.folds import FoldRule, assign_folds, has_questions
from rtefw.experiment.study import Study, Trial
from rtefw.features.extraction import Columns, Extraction
from rtefw.model.predictor import feature_matrix
from rtefw.plugin import Extractor, Floats, LearnsFrom, Pair
from rtefw.recipe.schema import Recipe


@dataclass(frozen=True)
class Design:
    recipe: Recipe
    extractors: dict[str, Extractor]
    """Fitted on all of `train_pairs`."""
    train_pairs: list[Pair]
    copies: int
    """How many times over the training pairs stand in `train`, once for each way of cross-fitting."""
    train: Columns
    test_pairs: list[Pair]
    test: Columns

    def train_matrix(self, labels: Iterable[str]) -> Floats:
        return feature_matrix(self.train, labels, self.recipe.learner, self.train_pairs * self.copies)

    def test_matrix(self, labels: Iterable[str]) -> Floats:
        return feature_matrix(self.test, labels, self.recipe.learner, self.test_pairs)


class Designer:
    """Makes the designs of a study. Features that do not learn from its pairs are extracted once for all."""

    def __init__(self, recipe: Recipe, study: Study, extraction: Extraction) -> None:
        self._recipe, self._study, self._extraction = recipe, study, extraction
        self._fixed = {
            label: extraction.fit(extractor, [])
            for label, extractor in recipe.extractors.items()
            if extractor.learns_from < LearnsFrom.TEXTS
        }
        by_split = [extraction.extract(self._fixed, pairs) for pairs in study.splits.values()]
        self._columns = {label: np.vstack([split[label] for split in by_split]) for label in self._fixed}

    def design(self, trial: Trial) -> Design:
        recipe, extraction = self._recipe, self._extraction
        train_pairs, test_pairs = self._study.at(trial.train), self._study.at(trial.test)
        learned = {
            label: extraction.fit(extractor, train_pairs)
            for label, extractor in recipe.extractors.items()
            if label not in self._fixed
        }
        # Values that were fitted on a pair's own label would teach the learner to trust them too much.
        supervised = [
            label
            for label, extractor in recipe.features.items()
            if extractor.learns_from == LearnsFrom.LABELS and recipe.learner.needs_training
        ]
        train = {label: values[trial.train] for label, values in self._columns.items()}
        train |= extraction.extract({it: learned[it] for it in learned if it not in supervised}, train_pairs)
        # Folds by answer show the learner seen questions, and folds by question unseen ones.
        rules: list[FoldRule] = ["by-answer"]
        if supervised and has_questions(train_pairs):
            rules.append("by-question")
        train = {label: np.tile(values, (len(rules), 1)) for label, values in train.items()}
        for label in supervised:
            train[label] = np.vstack([self._out_of_fold(label, train_pairs, rule) for rule in rules])
        test = {label: values[trial.test] for label, values in self._columns.items()}
        test |= extraction.extract(learned, test_pairs)
        return Design(recipe, self._fixed | learned, train_pairs, len(rules), train, test_pairs, test)

    def _out_of_fold(self, label: str, pairs: Sequence[Pair], rule: FoldRule) -> Floats:
        extractor = self._recipe.features[label]
        folds = assign_folds(pairs, rule, self._recipe.folds, self._recipe.seed)
        values = np.empty((len(pairs), len(extractor.columns)))
        for fold in np.unique(folds):
            held = folds == fold
            fitted = self._extraction.fit(extractor, [pairs[row] for row in np.flatnonzero(~held).tolist()])
            held_pairs = [pairs[row] for row in np.flatnonzero(held).tolist()]
            values[held] = self._extraction.extract({label: fitted}, held_pairs)[label]
        return values
