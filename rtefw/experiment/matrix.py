"""The feature matrix of a split, with every extractor fitted on its training rows alone."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from rtefw.engine.features.extraction import Columns, Extraction
from rtefw.engine.folds import FoldRule, assign_folds, has_questions
from rtefw.engine.model.predictor import feature_matrix
from rtefw.engine.recipe.schema import Recipe
from rtefw.experiment.dataset import Dataset, Split
from rtefw.plugin import Extractor, Floats, LearnsFrom, Pair

# Holding out a fourteenth for each of two rules leaves 86% to train on.
_HELD_OUT_FOLDS = 14


@dataclass(frozen=True)
class FixedFeatures:
    """A dataset with the features that do not learn from its pairs, and so are the same in all its splits."""

    recipe: Recipe
    extraction: Extraction
    dataset: Dataset
    extractors: dict[str, Extractor]
    columns: Columns
    """A row for each pair of the dataset."""


@dataclass(frozen=True)
class FeatureMatrix:
    recipe: Recipe
    dataset: Dataset
    split: Split
    extractors: dict[str, Extractor]
    """Fitted, by their labels in the recipe."""
    train: Columns
    """Of n_train_pairs * copies rows."""
    test: Columns
    copies: int
    """2 if the training pairs have out-of-fold values both by answer and by question, and otherwise 1."""
    fitted_once: list[str]
    """The labels of the costly features. In `train` they are NaN except on the pairs held out from them."""

    @cached_property
    def train_pairs(self) -> list[Pair]:
        return self.dataset.at(self.split.train)

    @cached_property
    def test_pairs(self) -> list[Pair]:
        return self.dataset.at(self.split.test)

    def train_values(self, labels: Iterable[str]) -> Floats:
        """These features side by side, of shape (n_train_pairs * copies, n_columns)."""
        return feature_matrix(self.train, labels, self.recipe.learner, self.train_pairs * self.copies)

    def test_values(self, labels: Iterable[str]) -> Floats:
        """These features side by side, of shape (n_test_pairs, n_columns)."""
        return feature_matrix(self.test, labels, self.recipe.learner, self.test_pairs)


def extract_fixed_features(recipe: Recipe, extraction: Extraction, dataset: Dataset) -> FixedFeatures:
    extractors = {
        label: extraction.fit(extractor, [])
        for label, extractor in recipe.extractors.items()
        if extractor.learns_from < LearnsFrom.TEXTS
    }
    # A subset at a time, so that its cached values serve any recipe that has it.
    blocks = [extraction.extract(extractors, pairs) for pairs in dataset.subsets.values()]
    columns = {label: np.vstack([block[label] for block in blocks]) for label in extractors}
    return FixedFeatures(recipe, extraction, dataset, extractors, columns)


def build_matrix(fixed: FixedFeatures, split: Split) -> FeatureMatrix:
    """Fit and extract the other features on this split, and add its rows of the fixed ones."""
    recipe, extraction, dataset = fixed.recipe, fixed.extraction, fixed.dataset
    train_pairs = dataset.at(split.train)
    # Values that were fitted on a pair's own label would teach the learner to trust them too much.
    supervised = {
        label: extractor
        for label, extractor in recipe.features.items()
        if extractor.learns_from == LearnsFrom.LABELS and recipe.learner.needs_training
    }
    # Folds by answer show the learner seen questions, and folds by question unseen ones.
    rules: list[FoldRule] = ["by-answer"]
    if supervised and has_questions(train_pairs):
        rules.append("by-question")

    fitted = {
        label: extraction.fit(extractor, train_pairs)
        for label, extractor in recipe.extractors.items()
        if label not in fixed.extractors and label not in supervised
    }
    train = {label: values[split.train] for label, values in fixed.columns.items()}
    train |= extraction.extract(fitted, train_pairs)
    train = {label: np.tile(values, (len(rules), 1)) for label, values in train.items()}
    for label, extractor in supervised.items():
        fit = _fit_once if extractor.costly else _cross_fit
        fitted[label], train[label] = fit(recipe, extraction, extractor, train_pairs, rules)

    test = {label: values[split.test] for label, values in fixed.columns.items()}
    test |= extraction.extract(fitted, dataset.at(split.test))
    costly = [label for label, extractor in supervised.items() if extractor.costly]
    return FeatureMatrix(recipe, dataset, split, fixed.extractors | fitted, train, test, len(rules), costly)


def _cross_fit(
    recipe: Recipe, extraction: Extraction, extractor: Extractor, pairs: list[Pair], rules: list[FoldRule]
) -> tuple[Extractor, Floats]:
    """The extractor fitted on all pairs, and out-of-fold values of shape (n_rules * n_pairs, n_columns)."""
    fitted = extraction.fit(extractor, pairs)
    cuts = (assign_folds(pairs, rule, recipe.folds, recipe.seed) for rule in rules)
    return fitted, np.vstack([extraction.out_of_fold(extractor, pairs, folds) for folds in cuts])


def _fit_once(
    recipe: Recipe, extraction: Extraction, extractor: Extractor, pairs: list[Pair], rules: list[FoldRule]
) -> tuple[Extractor, Floats]:
    """As `_cross_fit`, with one fit on the pairs that no rule holds out. Their values are NaN."""
    parts = held_out_parts(pairs, rules, recipe.seed)
    fitted = extraction.fit(extractor, list(compress(pairs, parts.sum(axis=0) == 0)))
    values = np.full((*parts.shape, len(extractor.columns)), np.nan)
    for copy, part in zip(values, parts, strict=True):
        [copy[part]] = extraction.extract({"": fitted}, list(compress(pairs, part))).values()
    return fitted, np.concatenate(values)


def held_out_parts(pairs: Sequence[Pair], rules: Sequence[FoldRule], seed: int) -> NDArray[np.bool_]:
    """Whether each rule holds out each pair, of shape (n_rules, n_pairs). The last rule wins an overlap."""
    folds = np.array([assign_folds(pairs, rule, _HELD_OUT_FOLDS, seed) for rule in rules])
    # The last fold, because the first has the largest question.
    parts = folds == folds.max(axis=1, keepdims=True)
    parts[:-1] &= ~parts[-1]
    return parts
