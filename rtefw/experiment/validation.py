"""The ways to score a model on its own training data."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from rtefw.engine.folds import assign_folds, has_domains, has_questions, number_groups
from rtefw.engine.recipe.schema import Recipe, Validation
from rtefw.errors import RtefwError
from rtefw.experiment.evaluation.outcome import IN_SAMPLE, VALIDATION_SPLITS, TestSet
from rtefw.plugin import Integers, Pair


class Validator:
    """Cuts folds across all the corpora of one model. Each is scored by the rules that it asks for."""

    def __init__(self, recipe: Recipe, training: Mapping[str, Sequence[Pair]], *, is_tested: bool) -> None:
        self._recipe = recipe
        self._pairs = [pair for pairs in training.values() for pair in pairs]
        self._corpora = np.repeat(list(training), [len(pairs) for pairs in training.values()])
        self._askers: dict[Validation, list[str]] = {}
        for name in training:
            for rule in dict.fromkeys(recipe.data[name].validate):
                if rule != IN_SAMPLE or recipe.use_test_splits:
                    self._askers.setdefault(rule, []).append(name)
        if not self._askers and not is_tested:
            within: Validation = "by-question" if has_questions(self._pairs) else "by-answer"
            self._askers["by-domain" if len(training) > 1 and has_domains(self._pairs) else within] = [
                *training
            ]

    def in_sample(self) -> dict[TestSet, Integers]:
        return self._tests("in-sample", np.ones(len(self._pairs), bool))

    def folds(self) -> Iterator[tuple[Integers, dict[TestSet, Integers]]]:
        """The rows that train and the rows that are scored, for each fold of each rule."""
        for rule in self._askers:
            if rule != "in-sample":
                folds = self._cut(rule)
                for fold in np.unique(folds):
                    if tests := self._tests(rule, folds == fold):
                        yield np.flatnonzero(folds != fold), tests

    def _tests(self, rule: Validation, held_out: np.ndarray) -> dict[TestSet, Integers]:
        return {
            TestSet(name, VALIDATION_SPLITS[rule]): rows
            for name in self._askers.get(rule, [])
            if len(rows := np.flatnonzero(held_out & (self._corpora == name)))
        }

    def _cut(self, rule: Validation) -> Integers:
        asker = f"The corpus '{self._askers[rule][0]}'"
        if rule == "by-question" and not has_questions(self._pairs):
            raise RtefwError(f"{asker} has no questions to fold by. Set `validate: by-answer`.")
        if rule == "by-domain" and not has_domains(self._pairs):
            raise RtefwError(
                f"{asker} is all of one domain, so none can be left out. "
                "Give its pairs domains, or pool it with another corpus."
            )
        match rule:
            case "by-corpus":
                return number_groups(self._corpora.tolist())
            case "by-domain" | "by-question" | "by-answer":
                return assign_folds(self._pairs, rule, self._recipe.folds, self._recipe.seed)
            case _:
                return np.arange(len(self._pairs))
