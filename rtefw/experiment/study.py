"""The plan of a run: which pairs each model is trained on, and which it is scored on."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rtefw.engine.recipe.schema import Recipe
from rtefw.errors import RtefwError, suggest
from rtefw.experiment.corpus import Splits, keep_questions_apart, read_splits
from rtefw.experiment.evaluation.outcome import TestSet
from rtefw.experiment.validation import Validator
from rtefw.plugin import TRAIN, Integers, LearnsFrom, Pair


@dataclass(frozen=True)
class Trial:
    """One model's training rows and test rows, as positions among its study's pairs."""

    train: Integers
    tests: dict[TestSet, Integers]

    @property
    def test(self) -> Integers:
        return np.concatenate([np.empty(0, np.intp), *self.tests.values()])


@dataclass(frozen=True)
class Study:
    """A training corpus or a pool of them, and everything that is scored by models trained on it."""

    name: str
    splits: dict[TestSet, list[Pair]]
    """The training splits first, if there are any."""
    final: Trial
    """Trains on all the training data. Its model is the one saved."""
    folds: list[Trial]

    @cached_property
    def pairs(self) -> list[Pair]:
        return [pair for pairs in self.splits.values() for pair in pairs]

    def at(self, rows: Integers) -> list[Pair]:
        return [self.pairs[row] for row in rows.tolist()]

    @property
    def trials(self) -> list[Trial]:
        return [*self.folds, self.final]

    @property
    def has_test_splits(self) -> bool:
        return any(test_set.split != TRAIN for test_set in self.splits)

    def overlap_note(self) -> str:
        """A warning about test sets that mostly repeat the training data. Pupils do repeat a few answers."""
        trained = {_texts(pair) for pair in self.at(self.final.train)}
        return " ".join(
            f"{repeats} of the {len(pairs)} pairs of {' '.join(test_set)} are also trained on, so its "
            "figures are largely in-sample; `drop_test_pairs` leaves them out of training."
            for test_set, pairs in self.splits.items()
            if test_set in self.final.tests
            and (repeats := sum(_texts(it) in trained for it in pairs)) > len(pairs) / 2
        )


def plan_studies(recipe: Recipe) -> list[Study]:
    data = {name: read_splits(name, corpus, recipe.targets[-1]) for name, corpus in recipe.data.items()}
    if recipe.pooled:
        data = keep_questions_apart(data)
    return [_plan(recipe, name, members, data) for name, members in recipe.training_corpora.items()]


def _plan(recipe: Recipe, name: str, members: Sequence[str], data: dict[str, Splits]) -> Study:
    learns = recipe.learner.needs_training or any(
        extractor.learns_from >= LearnsFrom.TEXTS for extractor in recipe.extractors.values()
    )
    if not learns and not recipe.use_test_splits:
        raise RtefwError(f"Nothing is trained on '{name}', so only test splits can be scored. Ask for those.")
    trained = members if learns else []
    tests = {
        TestSet(corpus, "test" if list(splits) == [TRAIN] else split): pairs
        for corpus, splits in data.items()
        for split, pairs in splits.items()
        if corpus in members or recipe.data[corpus].trained_on == name
        if corpus not in trained or split != TRAIN
    }
    test_pairs = [pair for pairs in tests.values() for pair in pairs]
    training = {corpus: _training_pairs(recipe, corpus, data[corpus], test_pairs) for corpus in trained}
    train_pairs = [pair for pairs in training.values() for pair in pairs]
    if learns:
        _check_training(recipe, name, train_pairs, test_pairs)

    tests = tests if recipe.use_test_splits else {}
    starts = np.cumsum([len(train_pairs), *map(len, tests.values())])
    rows = {
        test_set: start + np.arange(len(tests[test_set]))
        for test_set, start in zip(tests, starts, strict=False)
    }
    validator = Validator(recipe, training, is_tested=bool(tests))
    final = Trial(np.arange(len(train_pairs)), validator.in_sample() | rows)
    splits = {TestSet(corpus, TRAIN): pairs for corpus, pairs in training.items()} | tests
    return Study(name, splits, final, [Trial(*fold) for fold in validator.folds()])


def _training_pairs(recipe: Recipe, name: str, splits: Splits, tests: Sequence[Pair]) -> list[Pair]:
    if TRAIN not in splits:
        raise RtefwError(
            f"The corpus '{name}' has no split named 'train', only {', '.join(splits)}. "
            "Rename one, or name another corpus with `trained_on`."
        )
    dropped = set(map(_texts, tests)) if recipe.data[name].drop_test_pairs else set()
    return [pair for pair in splits[TRAIN] if _texts(pair) not in dropped]


def _texts(pair: Pair) -> frozenset[str]:
    return frozenset((pair.text, *pair.references))


def _check_training(recipe: Recipe, name: str, training: Sequence[Pair], tests: Sequence[Pair]) -> None:
    if len(training) < recipe.folds:
        raise RtefwError(
            f"The corpus '{name}' has {len(training)} training pairs, too few for {recipe.folds} folds. "
            "Add pairs, or lower `folds`."
        )
    for target in (target for target in recipe.targets if target.has_labels):
        sizes = Counter(str(target.coarsen(pair.gold)) for pair in training)
        label, size = sizes.most_common()[-1]
        if len(sizes) == 1:
            raise RtefwError(
                f"All the training pairs of '{name}' count as '{label}'. Add some with another label."
            )
        if size < recipe.folds:
            example = next(pair for pair in training if target.coarsen(pair.gold) == label)
            coarser = ", or ask for fewer `ways`" if (target.ways or 0) > 2 else ""
            raise RtefwError(
                f"{example.place}: the class '{label}' has {size} of the training pairs of '{name}', too few "
                f"for {recipe.folds} folds. Add pairs, correct the label, lower `folds`{coarser}."
            )
        # Where the labels are the user's own, the training data is the only list of them.
        if target.ways is None and (stray := next((pair for pair in tests if pair.gold not in sizes), None)):
            raise RtefwError(
                f"{stray.place}: no training pair has the label '{stray.gold}'. {suggest(stray.gold, sizes)}"
            )
