"""The kit's own inputs. The answers, labels and ratings are model-written."""

from rtefw.engine.target import LABELS
from rtefw.plugin import Pair, RubricItem

AWKWARD_TEXTS = (
    *("", "   ", "...", "🙂", "¿", "\ufffd", "a", "12", "1.5 V", "H₂O", "can’t", "<p>gap&nbsp;</p>"),
    *("电路是断开的", "the bulb is not lit " * 40),
)

# An answer for each label, in the order of LABELS[5].
_QUESTIONS = {
    "Why is the bulb off?": (
        ("The open switch makes a gap in the circuit, so no current flows.", "The path is not closed."),
        "there is a gap in the circuit so no current flows",
        "the switch is open",
        "The circuit is closed and there is no gap.",
        "bulbs are made of glass",
        "i don't know",
    ),
    "Why does ice float on water?": (
        ("Ice is less dense than liquid water.",),
        "Because ice has a lower density than the water.",
        "density",
        "ice is more dense than liquid water",
        "water freezes at 0 degrees",
        "no idea, sorry",
    ),
    "What do plants need for photosynthesis?": (
        ("They need light, water and carbon dioxide.",),
        "carbon dioxide, water and light",
        "they need sunlight",
        "plants do not need light or water",
        "Photosynthesis happens in green leaves.",
        "what's for lunch",
    ),
}
ANSWERS = tuple(
    Pair(text=text, references=references, question=question, group=question, gold=label)
    for question, (references, *texts) in _QUESTIONS.items()
    for text, label in zip(texts, LABELS[5], strict=True)
)

_RATINGS = (
    *(("dog", "puppy", 0.8), ("狗", "犬", 1.0), ("car", "noon", 0.0), ("医生", "大夫", 0.95)),
    *(("light", "lighting", 0.7), ("医生", "护士", 0.55), ("wire", "wire", 1.0), ("老师", "苹果", 0.05)),
    *(("hot", "cold", 0.3), ("降低", "提高", 0.25), ("美元", "日元", 0.6), ("qzxv", "狗", 0.0)),
)
WORDS = tuple(Pair(text=first, references=(second,), gold=gold) for first, second, gold in _RATINGS)

ITEMS = tuple(
    RubricItem((reference,))
    for reference in ("1.5 V", "14 July 1789", "2x + 1", "H2O", "copper", "red, green and blue", "true")
)
ITEM_ANSWERS = ("1500 mV", "15", "It is 1789.", "1 + 2x", "iron or copper", "green, red", "no idea", "铜")


def awkward_pairs(usual: Pair) -> list[Pair]:
    """Each awkward text as the answer, as the reference, and as everything."""
    return [
        Pair(text=text, references=(reference,), question=question, group=usual.group)
        for odd in AWKWARD_TEXTS
        for text, reference, question in [
            (odd, usual.references[0], usual.question),
            (usual.text, odd, ""),
            (odd, odd, odd),
        ]
    ]
