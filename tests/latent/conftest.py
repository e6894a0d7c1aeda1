import numpy as np
import pytest

from rtefw.plugin import Source

TOPICS = (
    "battery bulb circuit wire switch current terminal voltage",
    "plant leaf root seed soil sunlight flower stem",
    "river rain cloud ocean water vapour lake storm",
)


@pytest.fixture
def topical_texts():
    """Texts that each keep to one of three topics."""
    random = np.random.default_rng(0)
    return [" ".join(random.choice(TOPICS[row % 3].split(), random.integers(1, 7))) for row in range(150)]


@pytest.fixture
def small_corpus(tmp_path, topical_texts):
    """The options that make `topical_texts` the only corpus."""
    (tmp_path / "topics.txt").write_text("\n".join(topical_texts))
    return {"wordnet": None, "brown": None, "texts": (Source(str(tmp_path / "topics.txt")),)}
