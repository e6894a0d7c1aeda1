"""Whether T and H differ in polarity."""

from rtefw.plugin import Document, PairMetric


class Negation(PairMetric):
    """1 if exactly one of T and H has an odd number of negation words, else 0.

    The analyzer decides which words negate.
    """

    name = "negation"
    groups = ("strings",)

    def compare(self, t: Document, h: Document) -> float:
        return (len(t.negations) + len(h.negations)) % 2
