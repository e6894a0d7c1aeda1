"""Other names of a thing, such as `voice box` for `larynx`.

The table is derived from WordNet 3.0, under the licence in `language/lexicon/WORDNET-LICENSE`, by
`python -m rtefw_plugins.scorers.words.synonyms`. It has a line for each sense, with a tab around each name.
Unlike the lexicon, it has names of several words, and keeps the senses of a word apart.
"""

import gzip
import re
from functools import cache
from pathlib import Path

from rtefw.plugin import Source, decode, members, memoized, staged
from rtefw_plugins.language.wordnet import PARTS_OF_SPEECH, read_senses

_TABLE = Path(__file__).with_name("synonyms.tsv.gz")
_AMBIGUOUS = "?"
_COMMON_SENSES = {"n": 2, "v": 1, "a": 1, "r": 1}
# A symbol keeps its capitals, so that the word `in` does not find indium.
_LONGEST_SYMBOL = 2


@memoized
def synonyms(name: str) -> dict[str, bool]:
    """The other names for a lower-case name or its singular, each with whether it has only that sense."""
    table, found = _table(), {}
    for form in dict.fromkeys([name, name.removesuffix("s")]):
        for match in re.finditer(rf"\t{re.escape(form)}\??\t", table):
            line = table[table.rfind("\n", 0, match.start()) + 1 : table.index("\n", match.start())]
            for other in line.strip().split("\t"):
                found[other.removesuffix(_AMBIGUOUS)] = not other.endswith(_AMBIGUOUS)
        if found.pop(form, None) is not None:
            break
    return found


@cache
def _table() -> str:
    return gzip.decompress(_TABLE.read_bytes()).decode()


def _derive(wordnet: Path) -> str:
    files = {member.path.name: member for member in members(wordnet)}
    ranked = {
        (part, fields[0].replace("_", " ")): fields[-int(fields[2]) :]
        for part, name in PARTS_OF_SPEECH.items()
        for line in decode(files[f"index.{name}"].read_bytes(), name).splitlines()
        if not line.startswith(" ") and (fields := line.split())
    }
    lines = set()
    for sense in read_senses(wordnet):
        part = sense.part_of_speech
        common = (
            word for word in sense.words if sense.offset in ranked[part, word.lower()][: _COMMON_SENSES[part]]
        )
        names = {
            word.lower() + _AMBIGUOUS * (len(ranked[part, word.lower()]) > 1)
            if len(word) > _LONGEST_SYMBOL
            else word + _AMBIGUOUS
            for word in common
        }
        if len(names) > 1:
            lines.add("\t" + "\t".join(sorted(names)) + "\t\n")
    return "".join(sorted(lines))


if __name__ == "__main__":
    with staged(_TABLE) as stage:
        stage.write_bytes(gzip.compress(_derive(Source("wordnet").locate()).encode(), mtime=0))
