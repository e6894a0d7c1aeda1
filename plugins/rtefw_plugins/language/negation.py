"""How English negates."""

NEGATION_WORDS = ("no", "not", "never", "none", "nothing", "nobody", "nowhere", "neither", "nor", "without")
PLAIN_APOSTROPHES = str.maketrans("’‘`´ʼ", "'''''")

_REGULAR = "is are was were do does did has have had could should would must need might can will"
_VERBS = {verb: verb for verb in _REGULAR.split()} | {"ca": "can", "wo": "will", "ai": "is", "sha": "shall"}
CONTRACTIONS = {stem + nt: (verb, "not") for stem, verb in _VERBS.items() for nt in ("n't", "nt")} | {
    "cannot": ("can", "not")
}
"""Each negated auxiliary, with and without its apostrophe, and its two words."""
