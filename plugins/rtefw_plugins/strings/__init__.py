"""The 16 string features of Zhang, Sheng, Lv and Ji (2016), in the paper's order."""

from rtefw.plugin import Register, hookimpl
from rtefw_plugins.strings import characters, counts


@hookimpl
def rtefw_register(register: Register) -> None:
    register(
        counts.WordOverlap,
        counts.NgramOverlap,
        counts.Cosine,
        counts.MatchCount,
        counts.LengthRatio,
        counts.LengthDifference,
        counts.Dice,
        characters.LongestCommonSubstring,
        characters.Levenshtein,
        counts.Euclidean,
        counts.Manhattan,
        counts.Chebyshev,
        characters.JaroWinkler,
        characters.MinSubstring,
        characters.MaxSubstring,
        counts.Negation,
    )
