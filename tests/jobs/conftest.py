import pytest

from fsr_core.jobs import queue
from tests.support.team import held_services


@pytest.fixture
def held(monkeypatch):
    with held_services() as services:
        for name, value in services.environment.items():
            monkeypatch.setenv(name, value)
        yield services


@pytest.fixture
def only_queues():
    """This process puts jobs in the queue and runs none."""
    yield
    queue.shutdown()
