import pytest

from rtefw.plugin import Analysis, Batch, Pair
from rtefw_plugins.analyzers.english import English


@pytest.fixture(scope="session")
def remarks_of():
    """What a check says of one answer."""

    def remark(check, answer, references, question=""):
        listed = (references,) if isinstance(references, str) else tuple(references)
        analysis = Analysis(English().analyze)
        [remarks] = check.remarks(
            Batch([Pair(text=answer, references=listed, question=question)], *[analysis] * 2)
        )
        return remarks

    return remark
