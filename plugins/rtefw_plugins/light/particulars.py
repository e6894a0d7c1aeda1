"""The numbers and symbols that an answer must get exactly right."""

from collections.abc import Sequence

from rtefw_plugins.language.passage import Passage
from rtefw_plugins.light.comparison import Comparison, LightFeature


class Numbers(LightFeature):
    """The reference's quantities that the answer lacks, and whether it gives others.

    `numbers-missed` is their share. `numbers-instead` is 1 if the answer misses one and has one that the
    reference lacks, and `numbers-invented` if it has one that the question lacks too. `2 km` equals
    `2000 m`, `two kilometres` and a bare `2`, but not `2 m`.
    """

    name = "numbers"
    columns = ("numbers-missed", "numbers-instead", "numbers-invented")

    def measure(self, pair: Comparison) -> Sequence[float]:
        wanted, given = pair.reference.numbers, pair.answer.numbers
        return *_differences(wanted, given), bool(given - wanted - pair.question.weights.keys())


class Symbols(LightFeature):
    """The one-character labels of the reference, as in `bulb A` and `terminal 2`, that the answer lacks.

    `symbols-missed` is their share. `symbols-instead` is 1 if the answer misses one and names another.
    """

    name = "symbols"
    columns = ("symbols-missed", "symbols-instead")

    def measure(self, pair: Comparison) -> Sequence[float]:
        return _differences(_symbols(pair.reference), _symbols(pair.answer))


def _symbols(passage: Passage) -> set[str]:
    return {stem for stem in passage.weights if len(stem) == 1 and stem.isascii()}


def _differences(wanted: set[str], given: set[str]) -> tuple[float, float]:
    missed = wanted - given
    return len(missed) / max(len(wanted), 1), bool(missed and given - wanted)
