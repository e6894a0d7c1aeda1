"""Dependency parsers, and the features that compare their arcs."""

from rtefw.plugin import Register, hookimpl
from rtefw_plugins.syntax.overlap import LabelledSubtreeOverlap, SubtreeOverlap
from rtefw_plugins.syntax.spacy_parser import SPACY_EN, Spacy
from rtefw_plugins.syntax.stanza_parser import STANZA_EN, Stanza


@hookimpl
def rtefw_register(register: Register) -> None:
    register(SubtreeOverlap, LabelledSubtreeOverlap, Spacy, SPACY_EN, Stanza, STANZA_EN)
