"""Helpers and inputs that several test files share."""

from rtefw.plugin import Analysis, Batch, Pair
from rtefw_plugins.analyzers.english import English

AWKWARD_TEXTS = ["", "   ", "...", "🙂", "¿", "\ufffd", "电路是断开的", "a", "the bulb is not lit"]


def batch_of(texts, hypotheses, analyzer=None, parser=None):
    """A batch with a row for each text and its hypothesis."""
    analyze = Analysis((analyzer or English()).analyze)
    pairs = [Pair(text=t, references=(h,)) for t, h in zip(texts, hypotheses, strict=True)]
    return Batch(pairs, analyze, Analysis(parser.analyze) if parser else analyze)
