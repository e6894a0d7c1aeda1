import pytest
from support import batch

from rtefw.plugin import Pair


@pytest.fixture(scope="session")
def remarks_of():
    """What a check says of one answer."""

    def remark(check, answer, references, question=""):
        listed = (references,) if isinstance(references, str) else tuple(references)
        [remarks] = check.remarks(batch([Pair(text=answer, references=listed, question=question)]))
        return remarks

    return remark
