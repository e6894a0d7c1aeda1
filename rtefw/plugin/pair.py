"""The unit of data."""

from dataclasses import dataclass, field

from rtefw.errors import RtefwError

TRAIN = "train"
MOST_CHARACTERS = 50_000
"""In an answer, a reference or a question."""
MOST_REFERENCES = 100


@dataclass(frozen=True, slots=True, kw_only=True)
class Pair:
    """A text and what it is compared with: an answer and its references, or one word and another."""

    text: str
    references: tuple[str, ...]
    question: str = ""
    id: str = ""
    group: str = ""
    """Pairs of one group (a question) stay together in grouped folds. Empty means a group of its own."""
    domain: str = ""
    """A subject that spans several groups, such as a science module. Empty means that of its whole corpus."""
    gold: str | float | None = None
    split: str = TRAIN
    place: str = field(default="", compare=False)
    """The file and line or element that it was read from, for error messages."""

    def __post_init__(self) -> None:
        # Every text reaches a plugin in a pair, so no way in can miss these limits.
        if len(self.references) > MOST_REFERENCES:
            raise self._refusal(
                f"there are {len(self.references):,} references, and the limit is {MOST_REFERENCES}. "
                "Keep those that differ most."
            )
        if (longest := max(map(len, (self.text, self.question, *self.references)))) > MOST_CHARACTERS:
            what = {len(self.question): "the question", len(self.text): "the answer"}.get(
                longest, "a reference"
            )
            raise self._refusal(
                f"{what} has {longest:,} characters, and the limit is {MOST_CHARACTERS:,}. Shorten it."
            )

    def _refusal(self, problem: str) -> RtefwError:
        return RtefwError(f"{self.place or repr(self.text[:30])}: {problem}")
