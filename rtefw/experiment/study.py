"""The plan of a run: which pairs each model is trained on, and which it is scored on."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rtefw.errors import RtefwError, suggest
from rtefw.evaluation.folds import assign_folds, has_questions
from rtefw.evaluation.outcome import IN_SAMPLE, VALIDATION_SPLITS, TestSet
from rtefw.experiment.corpus import read_splits
from rtefw.plugin import TRAIN, Integers, LearnsFrom, Pair
from rtefw.recipe.schema import Recipe, Validation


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
    """A training corpus, and everything that is scored by models trained on it."""

    name: str
    splits: dict[TestSet, list[Pair]]
    """The training split first, if there is one."""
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
    return [_plan(recipe, name, data) for name, corpus in recipe.data.items() if not corpus.trained_on]


def _plan(recipe: Recipe, name: str, data: dict[str, dict[str, list[Pair]]]) -> Study:
    corpus = recipe.data[name]
    learns = recipe.learner.needs_training or any(
        extractor.learns_from >= LearnsFrom.TEXTS for extractor in recipe.extractors.values()
    )
    if learns and TRAIN not in data[name]:
        raise RtefwError(
            f"The corpus '{name}' has no split named 'train', only {', '.join(data[name])}. "
            "Rename one, or name another corpus with `trained_on`."
        )
    training = data[name][TRAIN] if learns else []
    tests = {
        TestSet(other, "test" if list(splits) == [TRAIN] else split): pairs
        for other, splits in data.items()
        for split, pairs in splits.items()
        if name in (other, recipe.data[other].trained_on) and pairs is not training
    }
    test_pairs = [pair for pairs in tests.values() for pair in pairs]
    if corpus.drop_test_pairs:
        tested = set(map(_texts, test_pairs))
        training = [pair for pair in training if _texts(pair) not in tested]
    if learns:
        _check_training(recipe, name, training, test_pairs)
    elif not recipe.use_test_splits:
        raise RtefwError(f"Nothing is trained on '{name}', so only test splits can be scored. Ask for those.")

    validations = corpus.validate if learns else ()
    if not recipe.use_test_splits:
        tests, validations = {}, tuple(it for it in validations if it != IN_SAMPLE)
    if not tests and not validations:
        validations = ("by-question" if has_questions(training) else "by-answer",)
    train = np.arange(len(training))
    starts = np.cumsum([len(training), *map(len, tests.values())])
    rows = {
        test_set: start + np.arange(len(tests[test_set]))
        for test_set, start in zip(tests, starts, strict=False)
    }
    in_sample = {TestSet(name, IN_SAMPLE): train} if IN_SAMPLE in validations else {}
    folds = [trial for rule in dict.fromkeys(validations) for trial in _fold(recipe, name, training, rule)]
    splits = ({TestSet(name, TRAIN): training} if learns else {}) | tests
    return Study(name, splits, Trial(train, in_sample | rows), folds)


def _texts(pair: Pair) -> frozenset[str]:
    return frozenset((pair.text, *pair.references))


def _fold(recipe: Recipe, name: str, training: Sequence[Pair], rule: Validation) -> Iterator[Trial]:
    if rule == "in-sample":
        return
    if rule == "by-question" and not has_questions(training):
        raise RtefwError(f"The corpus '{name}' has no questions to fold by. Set `validate: by-answer`.")
    test_set = TestSet(name, VALIDATION_SPLITS[rule])
    if rule == "leave-one-out":
        folds = np.arange(len(training))
    else:
        folds = assign_folds(training, rule, recipe.folds, recipe.seed)
    for fold in np.unique(folds):
        yield Trial(np.flatnonzero(folds != fold), {test_set: np.flatnonzero(folds == fold)})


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
