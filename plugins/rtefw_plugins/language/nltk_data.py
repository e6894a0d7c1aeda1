"""The pinned revision of NLTK's corpus collection."""

from rtefw.plugin import Download

_CORPORA = "https://raw.githubusercontent.com/nltk/nltk_data/5db857e6f7df11eabb5e5665836db9ec8df07e28/packages/corpora"


def nltk_corpus(file: str, sha256: str) -> Download:
    return Download(f"{_CORPORA}/{file}", sha256)
