"""Reading a recipe's corpus into checked splits, in an order that does not depend on the file's."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from itertools import chain

from rtefw.engine.recipe.schema import Corpus
from rtefw.engine.target import Target
from rtefw.errors import RtefwError, suggest
from rtefw.experiment.evaluation.outcome import VALIDATION_SPLITS
from rtefw.plugin import TRAIN, Pair

Splits = dict[str, list[Pair]]

# In the order of the results.
_USUAL_SPLITS = (TRAIN, "test", "unseen-answers", "unseen-questions", "unseen-domains")


def read_splits(name: str, corpus: Corpus, finest: Target) -> Splits:
    """The pairs of each split. Gold is validated against `finest`, the recipe's target with most labels."""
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
