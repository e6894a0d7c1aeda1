"""The benchmarks that are programs of their own."""

import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from command_cost import FailedError
from needs import Needs


class Program(NamedTuple):
    name: str
    needs: Needs
    usual: str | None
    """The module and its arguments, or None if it is too long to run without `--full`."""
    full: str | None = None

    def line(self, is_full: bool) -> str:
        return (self.full if is_full else None) or self.usual

    def output(self, is_full: bool) -> str:
        command = [sys.executable, "-m", *self.line(is_full).split()]
        done = subprocess.run(command, cwd=Path(__file__).parent, stdout=subprocess.PIPE, text=True)
        if done.returncode:
            raise FailedError(" ".join(command))
        return done.stdout


_SEMEVAL = ("semeval-2013",)

PEERS = [
    Program(
        "end-to-end",
        Needs(("spacy", "en_core_web_sm"), _SEMEVAL),
        "peers.end_to_end",
        "peers.end_to_end --corpus beetle scientsbank --ways 2 3 5",
    ),
    Program("strings", Needs((), _SEMEVAL), "peers.strings"),
    Program(
        "svm-search",
        Needs(("spacy",), (*_SEMEVAL, "spacy-en", "wordnet", "brown")),
        None,
        "peers.svm_search beetle:3 scientsbank:5",
    ),
    Program("wmf", Needs(("implicit",), ("wordnet", "brown")), "peers.wmf", "peers.wmf --full"),
    Program("nli", Needs(("sentence_transformers",), _SEMEVAL), "peers.nli"),
    Program("cilin", Needs(("similarities",), ("cilin",)), "peers.cilin"),
    Program("vectors", Needs(("gensim",)), "peers.vectors 100000", "peers.vectors 1000000"),
]
LIMITS = [
    Program("growth", Needs(), "growth"),
    Program("scale", Needs((), (*_SEMEVAL, "cilin")), None, "scale"),
    Program("cluster", Needs(("distributed",), _SEMEVAL), None, "cluster"),
]
