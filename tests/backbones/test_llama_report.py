"""A real, small model as builder and writer. It needs the same server as test_llama.py, and takes many minutes."""

import os
from importlib.resources import files

import pytest

from fsr_core.research.pipeline import research
from fsr_core.research.start import create_research
from fsr_core.settings import Credentials, Endpoint, Settings
from tests.support.researches import assert_valid_report

URL = os.environ.get("FSR_TEST_LLAMA_URL", "").rstrip("/").removesuffix("/v1")
TOPIC = "What risks threaten the growth of electric ferries?"
MODEL = "compatible:smollm3"


@pytest.mark.skipif(not URL, reason="FSR_TEST_LLAMA_URL is not set")
@pytest.mark.timeout(7200)
def test_nothing_that_the_model_miscites_reaches_the_report(tmp_path):
    library = files("fsr_core.research.sample") / "library"
    credentials = Credentials(compatible=Endpoint(base_url=f"{URL}/v1"))
    settings = Settings(builder=MODEL, writer=MODEL, depth="quick", words=300, workers=1, window=16_384)
    workspace = create_research(TOPIC, settings, documents=[str(library)], folder=tmp_path, credentials=credentials)
    assert research(workspace, credentials).state == "done"
    assert_valid_report(workspace)
