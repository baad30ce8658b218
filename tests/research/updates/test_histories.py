import pytest

from tests.support.histories import live_through
from tests.support.shipments import both_engines


@both_engines
@pytest.mark.parametrize("seed", [1, 2])
def test_any_history_keeps_hand_edits_and_the_outline_and_marks_what_is_outdated(tmp_path, backbone, seed):
    live_through(tmp_path / "documents", backbone, seed, steps=24)
