"""The string features as one would first write them: a pair at a time, on jellyfish and the standard library.

It is the peer in the benchmark and the oracle in the tests.
"""

import math
from collections import Counter
from difflib import SequenceMatcher

import jellyfish

NEGATIONS = {"no", "not", "never", "none", "nothing", "nobody", "nowhere", "neither", "nor", "without"}


def string_features(t: list[str], h: list[str]) -> dict[str, float]:
    """Each column's value for the words of one T and one H."""
    t_counts, h_counts = Counter(t), Counter(h)
    shared = len(t_counts.keys() & h_counts.keys())
    differences = [abs(t_counts[word] - h_counts[word]) for word in t_counts.keys() | h_counts.keys()]
    lengths = math.hypot(*t_counts.values()) * math.hypot(*h_counts.values())
    t_text, h_text = " ".join(t), " ".join(h)
    starts = range(max(len(t_text) - len(h_text), 0) + 1)
    windows = [jellyfish.jaro_winkler_similarity(h_text, t_text[at : at + len(h_text)]) for at in starts]
    common = SequenceMatcher(None, t_text, h_text, autojunk=False).find_longest_match().size
    return {
        "word-overlap": _ratio(shared, len(h_counts)),
        "2gram-overlap": _ngram_overlap(t, h, 2),
        "3gram-overlap": _ngram_overlap(t, h, 3),
        "cosine": _ratio(sum(count * h_counts[word] for word, count in t_counts.items()), lengths),
        "match-count": shared,
        "length-ratio": _ratio(len(t), len(h)),
        "length-difference": _reciprocal(abs(len(t) - len(h))),
        "dice": _ratio(2 * shared, len(t_counts) + len(h_counts)),
        "longest-common-substring": _ratio(common, min(len(t_text), len(h_text))),
        "levenshtein": _reciprocal(jellyfish.levenshtein_distance(t_text, h_text)),
        "euclidean": _reciprocal(math.hypot(*differences)),
        "manhattan": _reciprocal(sum(differences)),
        "chebyshev": max(differences, default=0),
        "jaro-winkler": jellyfish.jaro_winkler_similarity(t_text, h_text),
        "min-substring": min(windows),
        "max-substring": max(windows),
        "negation": sum(word in NEGATIONS for word in t + h) % 2,
    }


def _ngram_overlap(t: list[str], h: list[str], size: int) -> float:
    in_t, in_h = ({tuple(words[at : at + size]) for at in range(len(words) - size + 1)} for words in (t, h))
    return _ratio(len(in_t & in_h), len(in_h))


def _ratio(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


def _reciprocal(distance: float) -> float:
    return 1 / distance if distance else 2.0
