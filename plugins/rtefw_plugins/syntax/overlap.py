"""The two syntactic features of Zhang, Sheng, Lv and Ji (2016)."""

from collections.abc import Set

from rtefw.plugin import Document, PairMetric


class SubtreeOverlap(PairMetric):
    """Share of H's dependency arcs that T has, whatever their relations.

    |A(T) ∩ A(H)| / |A(H)| for the sets A of (head, dependent), and 0 where H has no arcs.
    """

    name = "subtree-overlap"
    groups = ("syntax",)
    uses_parser = True

    def compare(self, t: Document, h: Document) -> float:
        return _share_found(_unlabelled(h), _unlabelled(t))


class LabelledSubtreeOverlap(PairMetric):
    """Share of H's dependency arcs that T has with the same relation.

    |A(T) ∩ A(H)| / |A(H)| for the sets A of (head, dependent, relation), and 0 where H has no arcs.
    """

    name = "labelled-subtree-overlap"
    groups = ("syntax",)
    uses_parser = True

    def compare(self, t: Document, h: Document) -> float:
        return _share_found(set(h.arcs), set(t.arcs))


def _unlabelled(document: Document) -> set[tuple[str, str]]:
    return {(arc.head, arc.dependent) for arc in document.arcs}


def _share_found(wanted: Set[object], present: Set[object]) -> float:
    return len(wanted & present) / len(wanted) if wanted else 0.0
