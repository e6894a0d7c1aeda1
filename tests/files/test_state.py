from pathlib import Path

import pytest

from rtefw.errors import RtefwError
from rtefw.files.state import save_state


@pytest.mark.parametrize(
    ("state", "what"),
    [({"n": {1: 2.0}}, "the key 1"), ({"n": [{None: 0}]}, "the key None"), ({"n": {1}}, "a set")],
)
def test_what_would_not_come_back_as_it_was_is_refused(state, what):
    with pytest.raises(RtefwError, match=what):
        save_state(state, Path("state.npz"))
    assert not Path("state.npz").exists()
