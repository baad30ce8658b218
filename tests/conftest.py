import os

import pytest

SERVICE_VARIABLES = ("ANTHROPIC_", "OPENAI_", "TAVILY_", "SEARXNG_", "FSR_")
# Nothing listens here, so a test that forgets its own server fails without leaving the machine.
NOWHERE = "http://127.0.0.1:9"


@pytest.fixture(autouse=True)
def isolated(tmp_path_factory, monkeypatch):
    """Each test has its own data folder and cache, no keys, and no hosted service."""
    for name in list(os.environ):
        if name.startswith(SERVICE_VARIABLES) and not name.startswith("FSR_TEST_"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("FSR_HOME", str(tmp_path_factory.mktemp("home")))
    monkeypatch.setenv("FSR_CACHE", str(tmp_path_factory.mktemp("cache")))
    monkeypatch.setenv("FSR_EMBEDDINGS", "off")
    for service in ("ANTHROPIC", "OPENAI", "TAVILY"):
        monkeypatch.setenv(f"{service}_BASE_URL", NOWHERE)


def pytest_make_parametrize_id(val, argname):
    """Compressed bytes hold the time, and parallel workers must agree on every test's name."""
    return argname if isinstance(val, bytes) else None
