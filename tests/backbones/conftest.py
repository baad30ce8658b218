import pytest

from fsr_core.backbones import connect, patience
from fsr_core.network import retries


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr(retries, "FIRST_WAIT_SECONDS", 0.01)
    monkeypatch.setattr(patience, "FIRST_CONTACT_SECONDS", 0.05)
    monkeypatch.setattr(connect, "_limiters", {})
