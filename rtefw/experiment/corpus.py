"""Reading a recipe's corpus into checked splits, in an order that does not depend on the file's."""

from collections import defaultdict
from dataclasses import replace

from rtefw.errors import RtefwError
from rtefw.evaluation.target import Target
from rtefw.plugin import TRAIN, Pair
from rtefw.recipe.schema import Corpus


def read_splits(name: str, corpus: Corpus, finest: Target) -> dict[str, list[Pair]]:
    splits: dict[str, list[Pair]] = defaultdict(list)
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
    return {split: sorted(_with_distinct_ids(splits[split]), key=_content) for split in _in_order(splits)}


def _in_order(splits: dict[str, list[Pair]]) -> list[str]:
    # RTE-8's test sets go from near to far.
    usual = [TRAIN, "unseen-answers", "unseen-questions"]
    return sorted(splits, key=lambda split: (usual.index(split) if split in usual else len(usual), split))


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
