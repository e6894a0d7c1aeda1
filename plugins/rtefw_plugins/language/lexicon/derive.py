"""Making the lexicon's table from WordNet: `python -m rtefw_plugins.language.lexicon.derive`."""

import gzip
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import product
from pathlib import Path

from rtefw.plugin import Source, decode, members, staged
from rtefw_plugins.language.lexicon import TABLE, snowball_stem
from rtefw_plugins.language.wordnet import PARTS_OF_SPEECH, Sense, read_irregular_forms, read_senses

_WORD = re.compile("[a-z]+")
_COMMON_SENSES = 3
_FEWEST_USES = 3
_PART_OF_KEY = dict(zip("12345", "nvara", strict=True))
_SYNONYM, _RELATIVE, _ANTONYM = range(3)
# Pointers between two words: derived forms, an adjective's noun, and antonyms.
_WORD_LINKS = {"+": _SYNONYM, "\\": _SYNONYM, "!": _ANTONYM}
# Pointers between two senses: similar adjectives, hypernyms, attributes, see-also, entailment and cause.
_SENSE_LINKS = ("&", "@", "=", "^", "*", ">")

SenseKey = tuple[str, str]


def table(wordnet: Path) -> str:
    """Irregular forms with their stems, a blank line, then each stem with its uses and linked stems."""
    texts = {member.path.name: member for member in members(wordnet)}
    senses = {(sense.part_of_speech, sense.offset): sense for sense in read_senses(wordnet)}
    written = Counter(word for sense in senses.values() for word in _WORD.findall(sense.gloss.lower()))
    ranked = {
        (part, fields[0]): fields[-int(fields[2]) :]
        for part, name in PARTS_OF_SPEECH.items()
        for line in decode(texts[f"index.{name}"].read_bytes(), name).splitlines()
        if _WORD.fullmatch((fields := line.split())[0]) and not line.startswith(" ")
    }
    tagged = _tag_counts(decode(texts["cntlist.rev"].read_bytes(), "cntlist.rev"))
    forms = {
        form: snowball_stem(base)
        for form, part, base in _inflections(wordnet, ranked, written)
        # `ground` and `number` are words in their own right, more than forms of `grind` and `numb`.
        if sum(tagged[other, form] for other in "nv" if other != part or other == "v")
        <= tagged[part, base] / 3
        and snowball_stem(form) != snowball_stem(base)
    }
    stem = cache(lambda word: forms.get(word) or snowball_stem(word))
    uses = Counter({stem(word): 0 for _, word in ranked})
    for word, count in written.items():
        if stem(word) in uses or count >= _FEWEST_USES:
            uses[stem(word)] += count
    linked: dict[str, list[set[str]]] = defaultdict(lambda: [set(), set(), set()])
    for kind, *words in _links(senses, ranked):
        first, second = map(stem, words)
        if first != second and (kind == _ANTONYM or min(uses[first], uses[second]) >= _FEWEST_USES):
            linked[first][kind].add(second)
            linked[second][kind].add(first)
    lines = [f"{form}\t{forms[form]}" for form in sorted(forms)] + [""]
    for word in sorted(uses):
        synonyms, relatives, antonyms = linked[word]
        lists = (" ".join(sorted(stems)) for stems in (synonyms, relatives - synonyms, antonyms))
        lines.append("\t".join([word, str(uses[word]), *lists]))
    return "\n".join(lines) + "\n"


def _tag_counts(counts: str) -> Counter[tuple[str, str]]:
    """How often each word was met as each part of speech in WordNet's tagged corpus."""
    tagged: Counter[tuple[str, str]] = Counter()
    for line in counts.splitlines():
        key, _rank, count = line.split()
        word, sense = key.split("%")
        tagged[_PART_OF_KEY[sense[0]], word] += int(count)
    return tagged


def _inflections(
    wordnet: Path, ranked: Mapping[SenseKey, list[str]], written: Counter[str]
) -> Iterator[tuple[str, str, str]]:
    """Forms that a stemmer misses, each with its part of speech and base."""
    for part, word in ranked:
        if part == "a" and len(word) > 2:
            compared = (word.removesuffix("e") + ending for ending in ("er", "est"))
            yield from ((form, part, word) for form in compared if written[form])
    for part, bases in read_irregular_forms(wordnet).items():
        for form, (base, *_) in bases.items():
            if written[form] and _WORD.fullmatch(base):
                yield form, part, base


def _links(
    senses: Mapping[SenseKey, Sense], ranked: Mapping[SenseKey, list[str]]
) -> Iterator[tuple[int, str, str]]:
    def words(sense: Sense, most_senses: int = _COMMON_SENSES) -> list[str]:
        """Those for which this is one of the commonest senses."""
        part = sense.part_of_speech
        return [word for word in sense.words if sense.offset in ranked.get((part, word), [])[:most_senses]]

    for sense in senses.values():
        yield from ((_SYNONYM, one, two) for one, two in product(words(sense), repeat=2))
        for target in sense.targets(*_SENSE_LINKS):
            for one, two in product(words(sense, 2), words(senses[target], 2)):
                yield _RELATIVE, one, two
        for index in range(0, len(sense.pointers), 4):
            symbol, offset, part, ends = sense.pointers[index : index + 4]
            if symbol in _WORD_LINKS and ends != "0000":
                first = sense.words[int(ends[:2], 16) - 1]
                second = senses[part, offset].words[int(ends[2:], 16) - 1]
                if first in words(sense) and _WORD.fullmatch(second):
                    yield _WORD_LINKS[symbol], first, second


if __name__ == "__main__":
    with staged(TABLE) as stage:
        stage.write_bytes(gzip.compress(table(Source("wordnet").locate()).encode(), mtime=0))
