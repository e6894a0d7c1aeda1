"""Inputs from data on which no shipped model was fitted, and no code was made fast."""

import random
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Generic, NamedTuple, TypeVar

from classes import spliced

from rtefw import Answer, Question
from rtefw.engine.recipe.load import load_recipe
from rtefw.experiment.dataset import load_datasets
from rtefw.plugin import Pair, Source
from rtefw_plugins.analyzers.english import tokenize
from rtefw_plugins.words.cilin.measures import CilinPeng
from rtefw_plugins.words.pairs import WordPairs
from rtefw_plugins.words.wordnet import WordNetSimilarity

T = TypeVar("T")
WordPair = tuple[str, str]

STUDENTS, QUESTIONS = 30, 10
CLASS_SIZE = STUDENTS * QUESTIONS


class Inputs(NamedTuple, Generic[T]):
    """No two parts share an item, so nothing is served from a cache."""

    singles: list[T]
    class_: list[T]
    large: Callable[[int], list[T]]


def english_answers() -> Inputs[Answer]:
    return _answers(_pairs_of("mohler"))


def chinese_answers() -> Inputs[Answer]:
    return _answers(_pairs_of("ads"))


def english_words() -> Inputs[WordPair]:
    """Words in use have many more senses than the rest of WordNet's."""
    used = {word for pair in _pairs_of("mohler") for word in tokenize(pair.text)}
    vocabulary = WordNetSimilarity().vocabulary()
    return _word_pairs(_random_pairs(sorted(used.intersection(vocabulary)), 2 * CLASS_SIZE), vocabulary)


def chinese_words() -> Inputs[WordPair]:
    rated = WordPairs().words(Source("word-pairs/zh-pku500.tsv").locate())
    vocabulary = CilinPeng().vocabulary()
    known = list(filter(set(vocabulary).issuperset, rated))
    return _word_pairs(random.Random(0).sample(known, len(known)), vocabulary)


def _pairs_of(recipe: str) -> list[Pair]:
    [dataset] = load_datasets(load_recipe(recipe))
    return dataset.pairs


def _answers(pairs: list[Pair]) -> Inputs[Answer]:
    by_question = defaultdict(dict)
    for pair in pairs:
        by_question[pair.group][pair.text] = Answer(
            "", Question(pair.group, pair.question, pair.references), pair.text
        )
    classes = [list(by_text.values()) for by_text in by_question.values()]
    random.Random(0).shuffle(classes)
    classes.sort(key=lambda answers: len(answers) < STUDENTS)
    class_ = [answer for answers in classes[:QUESTIONS] for answer in _named(answers[:STUDENTS])]
    singles = _named([answer for answers in classes[QUESTIONS:] for answer in answers])
    random.Random(0).shuffle(singles)
    return Inputs(singles, class_, lambda count: _named(list(islice(spliced(classes), count))))


def _named(answers: list[Answer]) -> list[Answer]:
    return [replace(answer, student=f"Student {number:02}") for number, answer in enumerate(answers, 1)]


def _word_pairs(pairs: list[WordPair], vocabulary: Sequence[str]) -> Inputs[WordPair]:
    return Inputs(pairs[CLASS_SIZE:], pairs[:CLASS_SIZE], partial(_random_pairs, vocabulary))


def _random_pairs(words: Sequence[str], count: int) -> list[WordPair]:
    generator = random.Random(0)
    return list(zip(generator.choices(words, k=count), generator.choices(words, k=count), strict=True))
