import pytest

from tests.support.researches import world
from tests.support.shipments import Restless, Shipments


@pytest.fixture
def it(tmp_path):
    with world(Restless()) as the:
        yield Shipments(the, tmp_path / "documents")
