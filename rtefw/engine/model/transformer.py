"""Any extractors as a scikit-learn transformer."""

from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from rtefw.engine.features.extraction import COMPUTED, Extraction, column_names
from rtefw.engine.features.preparation import Preparation, ReferenceRule, TextRule
from rtefw.engine.folds import FoldRule, assign_folds
from rtefw.engine.model.model import pairs_of
from rtefw.engine.recipe.objects import checked, features_from, plugin_from, with_option
from rtefw.engine.requirements import library_versions, locate_all
from rtefw.errors import RtefwError, suggest
from rtefw.files.table.cells import column_key
from rtefw.plugin import Analyzer, Extractor, Floats, LearnsFrom, Pair, Plugin, option

_ANALYZERS = ("analyzer", "parser")
_COLUMNS = ("answer", "reference", "question")
_FOLDS = 5


@dataclass(frozen=True, kw_only=True)
class _Parameters:
    """The plain parameters of `PairFeatures`, declared so that they are validated as a recipe's are."""

    text: TextRule
    references: ReferenceRule
    fold_by: FoldRule
    folds: int | None = option(None, "The number of folds.", ge=2)
    seed: int = option(0, "Seeds the folds.", ge=0)


class PairFeatures(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Turns rows of (answer, reference) or (answer, reference, question) into a matrix of features.

    The parameters are the recipe keys of the same names, and a plugin may also be given as a class or an
    instance. An option is the nested parameter `LABEL__OPTION`, such as `ngram-overlap__sizes` or
    `analyzer__stem`.

    For an extractor that learns from labels, `fit_transform` gives out-of-fold values, as scikit-learn's
    TargetEncoder does, so it differs from `fit` followed by `transform`. `fold_by` says how they are cut.
    There are 5 `folds` by default, but a costly extractor is fitted for each only if their number is given.
    """

    def __init__(
        self,
        features: Any = "strings",
        *,
        analyzer: Any = "english",
        parser: Any = None,
        text: TextRule = "answer",
        references: ReferenceRule = "max",
        fold_by: FoldRule = "by-answer",
        folds: int | None = None,
        seed: int = 0,
    ) -> None:
        self.features = features
        self.analyzer = analyzer
        self.parser = parser
        self.text = text
        self.references = references
        self.fold_by = fold_by
        self.folds = folds
        self.seed = seed

    def fit(self, X: Any, y: Any = None) -> Self:
        self._fit(X, y)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> Floats:
        supervised = _supervised(features_from(self.features))
        for label, extractor in supervised.items():
            if extractor.costly and self.folds is None:
                raise RtefwError(
                    f"'{label}' is slow to fit, and values for its training rows take a fit for each fold. "
                    "Call `fit` on other rows, and wrap the result in sklearn.frozen.FrozenEstimator. "
                    "Or accept the fits by giving their number, as in folds=3."
                )
        pairs = self._fit(X, y)
        extraction = Extraction(self.preparation_)
        others = {label: fitted for label, fitted in self.extractors_.items() if label not in supervised}
        columns = extraction.extract(others, pairs)
        for label, extractor in supervised.items():
            folds = assign_folds(pairs, self.fold_by, self.folds or _FOLDS, self.seed)
            columns[label] = extraction.out_of_fold(extractor, pairs, folds)
        return np.hstack([columns[label] for label in self.extractors_])

    def transform(self, X: Any) -> Floats:
        check_is_fitted(self)
        pairs = _pairs_from(X, None, needs_questions=self.preparation_.text != "answer")
        return np.hstack(list(Extraction(self.preparation_).extract(self.extractors_, pairs).values()))

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        check_is_fitted(self)
        return np.array(column_names(self.extractors_), object)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        parameters = super().get_params(deep=False)
        for label, plugin in self._plugins().items() if deep else ():
            parameters |= _options_of(plugin, label)
        return parameters

    def set_params(self, **parameters: Any) -> Self:
        own = self.get_params(deep=False)
        # The shorter keys first: a plugin is replaced before its options are set.
        for key in sorted(parameters, key=lambda key: key.count("__")):
            label, _, path = key.partition("__")
            if key in own:
                setattr(self, key, parameters[key])
            elif path and label in (plugins := self._plugins()):
                changed = _with_nested(plugins[label], path, parameters[key], label)
                if changed == plugins[label]:
                    continue
                if label in _ANALYZERS:
                    setattr(self, label, changed)
                else:
                    self.features = features_from(self.features) | {label: changed}
            else:
                raise RtefwError(f"PairFeatures has no parameter '{key}'. {suggest(key, self.get_params())}")
        return self

    def _plugins(self) -> dict[str, Plugin]:
        return {**features_from(self.features), **self._analyzers()}

    def _analyzers(self) -> dict[str, Analyzer]:
        keys = _ANALYZERS if self.parser else ["analyzer"]
        return {key: plugin_from(getattr(self, key), Analyzer, key) for key in keys}

    def _fit(self, X: Any, y: Any) -> list[Pair]:
        checked(_Parameters, {field.name: getattr(self, field.name) for field in fields(_Parameters)})
        extractors, analyzers = features_from(self.features), self._analyzers()
        parser = None
        for label, extractor in extractors.items():
            if extractor.learns_from == LearnsFrom.LABELS and y is None:
                raise RtefwError(f"'{label}' learns from labels. Pass them to `fit` as y.")
            if extractor.needs_parser() and not ((parser := analyzers.get("parser")) and parser.parses):
                raise RtefwError(f"'{label}' needs a parser. Pass one, as in parser=\"spacy\".")
        preparation = Preparation(analyzers["analyzer"], parser, self.text, self.references)
        pairs = _pairs_from(X, y, needs_questions=self.text != "answer")
        parts = [part for plugin in (*extractors.values(), *preparation.analyzers) for part in plugin.parts()]
        library_versions(parts)
        locate_all(source for part in parts for source in part.sources())
        # What is learned from resources takes long and serves every fold. The user's texts stay off the disk.
        cached, fresh = Extraction(preparation, COMPUTED), Extraction(preparation)
        self.extractors_ = {
            label: (cached if extractor.learns_from == LearnsFrom.RESOURCES else fresh).fit(extractor, pairs)
            for label, extractor in extractors.items()
        }
        self.preparation_ = preparation
        return pairs


def _supervised(extractors: dict[str, Extractor]) -> dict[str, Extractor]:
    return {label: plugin for label, plugin in extractors.items() if plugin.learns_from == LearnsFrom.LABELS}


def _options_of(plugin: Plugin, prefix: str) -> dict[str, Any]:
    options = {}
    for name, value in plugin.options().items():
        options[key := f"{prefix}__{name}"] = value
        options |= _options_of(value, key) if isinstance(value, Plugin) else {}
    return options


def _with_nested(plugin: Plugin, path: str, value: object, key: str) -> Plugin:
    name, _, rest = path.partition("__")
    if rest and isinstance(inner := plugin.options().get(name), Plugin):
        return with_option(plugin, name, _with_nested(inner, rest, value, f"{key}.{name}"), key)
    return with_option(plugin, path, value, key)


def _pairs_from(X: Any, y: Any, *, needs_questions: bool) -> list[Pair]:
    """scikit-learn's X and y as pairs. A frame's columns are taken by name, if they have names."""
    if hasattr(X, "columns"):
        X = zip(*(X[name] for name in _columns_of(X)), strict=True)
    rows = list(X) if isinstance(X, Iterable) else [X]
    widths = (3,) if needs_questions else (2, 3)
    for index, row in enumerate(rows):
        if not isinstance(row, tuple | list | np.ndarray) or len(row) not in widths:
            forms = " or ".join(f"({', '.join(_COLUMNS[:width])})" for width in widths)
            raise RtefwError(f"item {index}: give rows of {forms}, or a frame with columns of these names.")
    questions = [row[2] if len(row) == 3 else "" for row in rows]
    pairs = list(pairs_of([row[0] for row in rows], [row[1] for row in rows], questions))
    gold = [None] * len(pairs) if y is None else np.asarray(y).ravel().tolist()
    if len(gold) != len(pairs):
        raise RtefwError(f"There are {len(pairs)} rows but {len(gold)} values in y. Give one for each row.")
    for index, value in enumerate(gold if y is not None else ()):
        if not isinstance(value, str | int | float) or (isinstance(value, float) and np.isnan(value)):
            raise RtefwError(f"item {index}: y is {value}. Give a label or a score, or remove the row.")
    # Without its text, a question is known by its reference.
    return [
        replace(pair, gold=value, group=pair.question or pair.references[0])
        for pair, value in zip(pairs, gold, strict=True)
    ]


def _columns_of(frame: Any) -> list[object]:
    names = {column_key(name): name for name in frame.columns if isinstance(name, str)}
    if not names:
        return list(frame.columns)
    # Taken by position, a column of labels could pass for the questions.
    if missing := [name for name in _COLUMNS[:2] if name not in names]:
        raise RtefwError(
            f"The frame has no column '{missing[0]}'. Rename one of {', '.join(names.values())}."
        )
    return [names[name] for name in _COLUMNS if name in names]
