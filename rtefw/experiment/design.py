"""The features of one trial, with every extractor fitted on its training rows alone."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from rtefw.engine.features.extraction import Columns, Extraction
from rtefw.engine.features.out_of_fold import out_of_fold
from rtefw.engine.folds import FoldRule, assign_folds, has_questions
from rtefw.engine.model.predictor import feature_matrix
from rtefw.engine.recipe.schema import Recipe
from rtefw.experiment.held_out import fitted_once, held_out_parts
from rtefw.experiment.study import Study, Trial
from rtefw.plugin import Extractor, Floats, LearnsFrom, Pair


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
        # Values that were fitted on a pair's own label would teach the learner to trust them too much.
        supervised = [
            label
            for label, extractor in recipe.features.items()
            if extractor.learns_from == LearnsFrom.LABELS and recipe.learner.needs_training
        ]
        # Folds by answer show the learner seen questions, and folds by question unseen ones.
        rules: list[FoldRule] = ["by-answer"]
        if supervised and has_questions(train_pairs):
            rules.append("by-question")
        learned, held_out = {}, {}
        for label, extractor in recipe.extractors.items():
            if label in supervised and extractor.costly:
                parts = held_out_parts(train_pairs, rules, recipe.seed)
                learned[label], held_out[label] = fitted_once(extraction, extractor, train_pairs, parts)
            elif label not in self._fixed:
                learned[label] = extraction.fit(extractor, train_pairs)
        train = {label: values[trial.train] for label, values in self._columns.items()}
        train |= extraction.extract({it: learned[it] for it in learned if it not in supervised}, train_pairs)
        train = {label: np.tile(values, (len(rules), 1)) for label, values in train.items()} | held_out
        for label in (it for it in supervised if it not in held_out):
            cuts = (assign_folds(train_pairs, rule, recipe.folds, recipe.seed) for rule in rules)
            extractor = recipe.features[label]
            train[label] = np.vstack([out_of_fold(extraction, extractor, train_pairs, it) for it in cuts])
        test = {label: values[trial.test] for label, values in self._columns.items()}
        test |= extraction.extract(learned, test_pairs)
        return Design(recipe, self._fixed | learned, train_pairs, len(rules), train, test_pairs, test)
