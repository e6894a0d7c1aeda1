"""The keys of a recipe. docs/recipes.md describes each."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from rtefw.engine.features.preparation import Preparation, ReferenceRule, TextRule
from rtefw.engine.folds import FoldRule
from rtefw.engine.recipe.convert import Conflict
from rtefw.engine.target import Target, Task
from rtefw.errors import RtefwError, suggest
from rtefw.plugin import Analyzer, Check, Extractor, Learner, LearnsFrom, Plugin, Reader, Source, option

Validation = Literal["by-corpus", "by-domain", "by-question", "by-answer", "leave-one-out", "in-sample"]

POOLED = "pooled"
"""The name of the one model of a pooled recipe."""


@dataclass(frozen=True, kw_only=True)
class Corpus:
    reader: Reader
    source: Source | None = None
    splits: dict[str, Source] = field(default_factory=dict)
    trained_on: str | None = None
    validate: tuple[Validation, ...] = ()
    drop_test_pairs: bool = False
    macro_f1_without: dict[str, tuple[str, ...]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if (self.source is None) == (not self.splits):
            raise RtefwError(
                "give either `source`, or `splits` with a file for each split. Set an inherited one to null."
            )
        if self.trained_on and self.validate:
            raise Conflict("validate", f"this corpus only tests. Validate '{self.trained_on}' instead.")

    def sources(self) -> list[Source]:
        return [self.source] if self.source else list(self.splits.values())


@dataclass(frozen=True, kw_only=True)
class AblationSettings:
    modes: tuple[Literal["leave-one-out", "groups", "add-one-in"], ...] = option(
        ("leave-one-out", "groups"), "The kinds of row.", min_length=1
    )
    only: tuple[str, ...] = ()
    base: tuple[str, ...] = ()
    on: Literal["training", "test"] = "training"
    search: Literal["once", "again"] = "once"
    metric: str | None = None

    def __post_init__(self) -> None:
        if self.base and "add-one-in" not in self.modes:
            raise Conflict("base", "only add-one-in starts from a base. Add --mode add-one-in.")


@dataclass(frozen=True, kw_only=True)
class Recipe:
    description: str = ""
    task: Task = "entailment"
    ways: tuple[Literal[2, 3, 5], ...] = option((2, 3, 5), "The label sets of entailment.", min_length=1)
    data: dict[str, Corpus]
    pooled: bool = False
    resources: dict[str, Source] = field(default_factory=dict)
    text: TextRule = "answer"
    references: ReferenceRule = "max"
    analyzer: Analyzer
    parser: Analyzer | None = None
    features: dict[str, Extractor]
    baselines: dict[str, Extractor] = field(default_factory=dict)
    score_parts: bool = False
    checks: dict[str, Check | Extractor] = field(default_factory=dict)
    learner: Learner
    folds: int = option(5, "The number of folds wherever data is folded.", ge=2)
    search_folds: FoldRule = "by-question"
    use_test_splits: bool = True
    seed: int = option(0, "Seeds the folds, the learner and the intervals.", ge=0, lt=2**32)
    learning_curve: tuple[float, ...] = option((), "Shares of the training data.", gt=0, le=1)
    export_features: tuple[Literal["csv", "libsvm"], ...] = ()
    ablation: AblationSettings = field(default_factory=AblationSettings)

    def __post_init__(self) -> None:
        """Refuse keys that do not go together. `convert` has validated each on its own."""
        self._check_data()
        self._check_features()
        self._check_learner()
        metrics = self.targets[0].metrics
        if self.ablation.metric not in (None, *metrics):
            raise Conflict(
                "ablation", f"this task has no such metric. {suggest(self.ablation.metric, metrics)}"
            )

    @property
    def targets(self) -> list[Target]:
        """What is predicted. Each target has a model of its own."""
        if self.task == "entailment":
            return [Target(self.task, ways) for ways in sorted(set(self.ways))]
        return [Target(self.task)]

    @property
    def training_corpora(self) -> dict[str, list[str]]:
        """For each model's name, the corpora that it is trained on."""
        trainable = [name for name, corpus in self.data.items() if not corpus.trained_on]
        return {POOLED: trainable} if self.pooled else {name: [name] for name in trainable}

    @property
    def ablation_metric(self) -> str:
        return self.ablation.metric or self.targets[0].metrics[0]

    @property
    def extractors(self) -> dict[str, Extractor]:
        return self.features | self.scored_alone

    @property
    def scored_alone(self) -> dict[str, Extractor]:
        """The baselines and, with `score_parts`, the backends that are options of the features."""
        alone = dict(self.baselines)
        for label, feature in self.features.items() if self.score_parts else []:
            for key, part in feature.options().items():
                if isinstance(part, Extractor) and part not in alone.values():
                    alone[f"{label}.{key}" if part.name in self.features | alone else part.name] = part
        return alone

    @property
    def preparation(self) -> Preparation:
        parses = any(extractor.needs_parser() for _, extractor in self._extractors_and_checks)
        return Preparation(self.analyzer, self.parser if parses else None, self.text, self.references)

    def left_out_of_macro_f1(self, corpus: str) -> dict[str, list[str]]:
        """For each split, the labels of `macro_f1_without` in their standard spelling."""
        key, target = f"{corpus}.macro_f1_without", self.targets[0]
        written = self.data[corpus].macro_f1_without.items()
        return {split: [str(target.read(label, key)) for label in labels] for split, labels in written}

    def plugins(self) -> Iterator[Plugin]:
        """Every plugin that a run uses, nested ones included."""
        readers = [corpus.reader for corpus in self.data.values()]
        extractors = [extractor for _, extractor in self._extractors_and_checks]
        for plugin in [*readers, *self.preparation.analyzers, *extractors, self.learner]:
            yield from plugin.parts()

    def sources(self) -> list[Source]:
        """All the data that a run reads."""
        owners: list[Corpus | Plugin] = [*self.data.values(), *self.plugins()]
        return list(dict.fromkeys(source for owner in owners for source in owner.sources()))

    @property
    def _extractors_and_checks(self) -> list[tuple[str, Check | Extractor]]:
        return [*self.extractors.items(), *self.checks.items()]

    def _check_data(self) -> None:
        if not self.data:
            raise Conflict("data", "name at least one corpus.")
        trainable = self.training_corpora
        if self.pooled and (POOLED in self.data or not trainable[POOLED]):
            raise Conflict("pooled", f"name at least one corpus to train on, and call none '{POOLED}'.")
        for name, corpus in self.data.items():
            if not re.fullmatch(r"\w[\w .-]*", name):
                raise Conflict("data", f"'{name}' will name a folder. Use letters, digits, '-' and '_'.")
            self.left_out_of_macro_f1(name)
            if corpus.trained_on not in (None, *trainable):
                problem = f"'{name}' is trained on '{corpus.trained_on}', which is no training corpus."
                raise Conflict("data", f"{problem} {suggest(corpus.trained_on, trainable)}")
            if "by-corpus" in corpus.validate and len(trainable.get(POOLED, ())) < 2:
                raise Conflict(
                    "data", f"to leave '{name}' out, others must train. Add a corpus, and set `pooled: true`."
                )

    def _check_features(self) -> None:
        if not self.features:
            raise Conflict("features", "no feature is left. List at least one.")
        if self.parser and not self.parser.parses:
            raise Conflict(
                "parser", f"'{self.parser.name}' is no parser. `rtefw plugins` lists the analyzers."
            )
        for label, extractor in self._extractors_and_checks:
            if extractor.needs_parser() and not self.parser:
                raise Conflict("parser", f"'{label}' needs a parser. Add one, as in --set parser=spacy.")
        for label, extractor in self.scored_alone.items():
            if label in self.features:
                raise Conflict("baselines", f"'{label}' is also a feature. Give one of them another label.")
            if self.targets[0].has_labels or len(extractor.columns) != 1:
                raise Conflict(
                    "baselines", f"'{label}' cannot stand alone. Use one column, on numeric scores."
                )

    def _check_learner(self) -> None:
        name = self.learner.name
        wanted = "labels" if self.targets[0].has_labels else "scores"
        for part in self.learner.parts():
            if isinstance(part, Learner) and wanted not in part.predicts:
                problem = f"the task '{self.task}' has {wanted}, which '{part.name}' does not predict."
                raise Conflict("learner", f"{problem} Change the task or the learner.")
        for label, extractor in self.features.items():
            is_fitted_once = extractor.costly and extractor.learns_from == LearnsFrom.LABELS
            if is_fitted_once and not self.learner.accepts_unknown:
                problem = f"'{label}' is fitted only once, so '{name}' cannot be trained on it."
                raise Conflict("learner", f'{problem} Use --set "learner={{name: blend, learner: {name}}}".')
        if self.learning_curve and not self.learner.needs_training:
            raise Conflict("learning_curve", f"'{name}' learns nothing. Remove this key.")
