"""A recipe's corpora, read, checked and cut into splits: what each model is trained on and scored on."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

import numpy as np

from rtefw.engine.folds import assign_folds, has_domains, has_questions, number_groups
from rtefw.engine.recipe.schema import Corpus, Recipe, Validation
from rtefw.engine.target import Target
from rtefw.errors import RtefwError, suggest
from rtefw.experiment.evaluation.outcome import IN_SAMPLE, VALIDATION_SPLITS, TestSet
from rtefw.plugin import TRAIN, Integers, LearnsFrom, Pair

_PairsByCorpus = dict[str, list[Pair]]
Splits = dict[str, list[Pair]]

# In the order of the results.
_USUAL_SPLITS = (TRAIN, "test", "unseen-answers", "unseen-questions", "unseen-domains")


@dataclass(frozen=True)
class Split:
    """One model's training rows and test rows, as positions in `Dataset.pairs`."""

    train: Integers
    tests: dict[TestSet, Integers]

    @property
    def test(self) -> Integers:
        """The rows of all the test sets, one set after another."""
        return np.concatenate([np.empty(0, np.intp), *self.tests.values()])


@dataclass(frozen=True)
class Dataset:
    """A training corpus or a pool of them, and everything that is scored by models trained on it."""

    name: str
    subsets: dict[TestSet, list[Pair]]
    """The training pairs of each corpus, if there are any, and then those of each test set."""
    final: Split
    """Trains on all the training data. Its model is the one saved."""
    folds: list[Split]
    """The splits of cross-validation."""

    @cached_property
    def pairs(self) -> list[Pair]:
        return [pair for pairs in self.subsets.values() for pair in pairs]

    def at(self, rows: Integers) -> list[Pair]:
        return [self.pairs[row] for row in rows.tolist()]

    @property
    def splits(self) -> list[Split]:
        return [*self.folds, self.final]

    def overlap_note(self) -> str:
        """A warning about test sets that mostly repeat the training data. A few repeats are normal."""
        trained = set(map(_texts, self.at(self.final.train)))
        return " ".join(
            f"{repeats} of the {len(pairs)} pairs of {' '.join(test_set)} are also trained on, so its "
            "figures are largely in-sample; `drop_test_pairs` leaves them out of training."
            for test_set, pairs in self.subsets.items()
            if test_set in self.final.tests
            and (repeats := sum(_texts(pair) in trained for pair in pairs)) > len(pairs) / 2
        )


def load_datasets(recipe: Recipe) -> list[Dataset]:
    """Read and check the recipe's corpora. There is a dataset for each that trains, or one for the pool."""
    corpora = {name: read_splits(name, corpus, recipe.targets[-1]) for name, corpus in recipe.data.items()}
    if recipe.pooled:
        corpora = keep_questions_apart(corpora)
    return [_dataset(recipe, name, members, corpora) for name, members in recipe.training_corpora.items()]


def _dataset(recipe: Recipe, name: str, members: Sequence[str], corpora: dict[str, Splits]) -> Dataset:
    learns = recipe.learner.needs_training or any(
        extractor.learns_from >= LearnsFrom.TEXTS for extractor in recipe.extractors.values()
    )
    if not learns and not recipe.use_test_splits:
        raise RtefwError(f"Nothing is trained on '{name}', so only test splits can be scored. Ask for those.")
    trained = members if learns else []
    tests = {
        TestSet(corpus, "test" if list(splits) == [TRAIN] else split): pairs
        for corpus, splits in corpora.items()
        for split, pairs in splits.items()
        if corpus in members or recipe.data[corpus].trained_on == name
        if corpus not in trained or split != TRAIN
    }
    test_pairs = [pair for pairs in tests.values() for pair in pairs]
    training = {corpus: _training_pairs(recipe, corpus, corpora[corpus], test_pairs) for corpus in trained}
    train_pairs = [pair for pairs in training.values() for pair in pairs]
    if learns:
        _check_training(recipe, name, train_pairs, test_pairs)

    tests = tests if recipe.use_test_splits else {}
    subsets = {TestSet(corpus, TRAIN): pairs for corpus, pairs in training.items()} | tests
    ends = np.cumsum([len(pairs) for pairs in subsets.values()], dtype=np.intp)
    rows = {key: np.arange(end - len(subsets[key]), end) for key, end in zip(subsets, ends, strict=True)}
    validations = _validations(recipe, training, train_pairs, has_tests=bool(tests))
    in_sample = {
        TestSet(corpus, IN_SAMPLE): rows[TestSet(corpus, TRAIN)]
        for corpus in validations.pop("in-sample", [])
        if training[corpus]
    }
    final = Split(np.arange(len(train_pairs)), in_sample | {test_set: rows[test_set] for test_set in tests})
    return Dataset(name, subsets, final, list(_folds(recipe, training, train_pairs, validations)))


def _validations(
    recipe: Recipe, training: _PairsByCorpus, pairs: list[Pair], *, has_tests: bool
) -> dict[Validation, list[str]]:
    """Each way to score on the training data, and the corpora that ask for it."""
    validations: dict[Validation, list[str]] = {}
    for corpus in training:
        for rule in dict.fromkeys(recipe.data[corpus].validate):
            if rule != IN_SAMPLE or recipe.use_test_splits:
                validations.setdefault(rule, []).append(corpus)
    if validations or has_tests:
        return validations
    if len(training) > 1 and has_domains(pairs):
        return {"by-domain": list(training)}
    return {"by-question" if has_questions(pairs) else "by-answer": list(training)}


def _folds(
    recipe: Recipe, training: _PairsByCorpus, pairs: list[Pair], validations: dict[Validation, list[str]]
) -> Iterator[Split]:
    """Folds are cut across all the training corpora, and each corpus is scored by the rules it asks for."""
    corpus_of_row = np.repeat(list(training), [len(own) for own in training.values()])
    for rule, corpora in validations.items():
        _check_rule(rule, corpora[0], pairs)
        match rule:
            case "by-corpus":
                folds = number_groups(corpus_of_row.tolist())
            case "by-domain" | "by-question" | "by-answer":
                folds = assign_folds(pairs, rule, recipe.folds, recipe.seed)
            case _:
                folds = np.arange(len(pairs))
        for fold in np.unique(folds):
            tests = {
                TestSet(corpus, VALIDATION_SPLITS[rule]): rows
                for corpus in corpora
                if len(rows := np.flatnonzero((folds == fold) & (corpus_of_row == corpus)))
            }
            if tests:
                yield Split(np.flatnonzero(folds != fold), tests)


def _check_rule(rule: Validation, corpus: str, pairs: Sequence[Pair]) -> None:
    if rule == "by-question" and not has_questions(pairs):
        raise RtefwError(f"The corpus '{corpus}' has no questions to fold by. Set `validate: by-answer`.")
    if rule == "by-domain" and not has_domains(pairs):
        raise RtefwError(
            f"The corpus '{corpus}' is all of one domain, so none can be left out. "
            "Give its pairs domains, or pool it with another corpus."
        )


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


def read_splits(name: str, corpus: Corpus, finest: Target) -> Splits:
    """The pairs of each split, in an order that does not depend on the file's.

    Gold is validated against `finest`, the recipe's target with most labels.
    """
    splits: Splits = defaultdict(list)
    sources = [("", corpus.source)] if corpus.source else corpus.splits.items()
    for given_split, source in sources:
        path = source.locate()
        number = 0
        for number, pair in enumerate(corpus.reader.read(path), start=1):
            place = pair.place or f"{path}, pair {number}"
            if not pair.references:
                raise RtefwError(f"{place}: there is no reference. Add one, or remove the pair.")
            split = given_split or pair.split
            split = TRAIN if split.lower() in (TRAIN, "training") else split
            gold = finest.read(pair.gold, place)
            splits[split].append(
                replace(pair, id=pair.id or str(number), gold=gold, split=split, place=place)
            )
        if not number:
            what = f"the split '{given_split}' of '{name}'" if given_split else f"the corpus '{name}'"
            raise RtefwError(f"{path}: {what} is empty. Add pairs to it, or remove it from the recipe.")
    for pairs in splits.values():
        _check_groups(pairs)
        pairs[:] = [pair if pair.domain else replace(pair, domain=name) for pair in pairs]
    known = [*splits, *_USUAL_SPLITS, *VALIDATION_SPLITS.values()]
    for split in corpus.macro_f1_without.keys() - known:
        raise RtefwError(
            f"data.{name}.macro_f1_without: there is no split '{split}'. {suggest(split, known)}"
        )
    return {split: sorted(_with_distinct_ids(splits[split]), key=_content) for split in _in_order(splits)}


def keep_questions_apart(corpora: Mapping[str, Splits]) -> dict[str, Splits]:
    """The corpora, where a question id that means different questions in two of them is `corpus/id`."""
    questions: dict[str, dict[str, object]] = defaultdict(dict)
    for name, splits in corpora.items():
        for pair in chain.from_iterable(splits.values()):
            questions[pair.group].setdefault(name, pair.question or pair.references)
    clashing = {group for group, meanings in questions.items() if group and len(set(meanings.values())) > 1}

    def renamed(pair: Pair, corpus: str) -> Pair:
        return replace(pair, group=f"{corpus}/{pair.group}") if pair.group in clashing else pair

    return {
        name: {split: [renamed(pair, name) for pair in pairs] for split, pairs in splits.items()}
        for name, splits in corpora.items()
    }


def _in_order(splits: Splits) -> list[str]:
    return [split for split in _USUAL_SPLITS if split in splits] + sorted(splits.keys() - set(_USUAL_SPLITS))


def _check_groups(pairs: list[Pair]) -> None:
    for field, name in (("group", "question"), ("domain", "domain")):
        blank = [pair for pair in pairs if not getattr(pair, field)]
        if 0 < len(blank) < len(pairs):
            raise RtefwError(
                f"{blank[0].place}: this pair has no {name}, though others have. Fill it in on every row."
            )
    first: dict[str, Pair] = {}
    for pair in pairs:
        if pair.group and (earlier := first.setdefault(pair.group, pair)).domain != pair.domain:
            raise RtefwError(
                f"{pair.place}: this question has the domain '{pair.domain}' here and '{earlier.domain}' at "
                f"{earlier.place}. Give it one domain, or give different questions different ids."
            )


def _content(pair: Pair) -> tuple[object, ...]:
    return pair.group, pair.question, pair.text, pair.references, pair.gold, pair.id


def _with_distinct_ids(pairs: list[Pair]) -> list[Pair]:
    if len({pair.id for pair in pairs}) == len(pairs):
        return pairs
    # The ids may be the students', which repeat from one question to the next.
    first: dict[tuple[str, str], Pair] = {}
    for pair in pairs:
        if (earlier := first.setdefault((pair.group, pair.id), pair)) is not pair:
            raise RtefwError(
                f"{pair.place}: the id '{pair.id}' is also at {earlier.place}. Make the ids distinct."
            )
    return [replace(pair, id=f"{pair.group}/{pair.id}") for pair in pairs]
