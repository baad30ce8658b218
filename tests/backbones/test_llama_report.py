"""A real, bad model as the writer. It needs the same server as test_llama.py, and takes minutes."""

import os
import re
from dataclasses import replace
from importlib.resources import files

import pytest

from fsr_core.backbones.connect import open_backbone
from fsr_core.research.pipeline import research
from fsr_core.research.runs import run
from fsr_core.research.start import create_research
from fsr_core.settings import Credentials, Endpoint, Settings

URL = os.environ.get("FSR_TEST_LLAMA_URL", "").rstrip("/").removesuffix("/v1")
TOPIC = "What risks threaten the growth of electric ferries?"
OUTLINE = f"# Electric ferries\n\n## Risks\n- question: {TOPIC}\n- words: 120\n"


def phrases(text):
    words = re.findall(r"\w+", text.lower())
    return {" ".join(words[at : at + 4]) for at in range(len(words) - 3)}


@pytest.mark.skipif(not URL, reason="FSR_TEST_LLAMA_URL is not set")
@pytest.mark.timeout(1800)
def test_what_the_model_invents_does_not_reach_the_report(tmp_path, monkeypatch):
    # The model rambles up to any limit, at a few tokens a second.
    monkeypatch.setattr(run, "open_backbone", lambda *given: replace(open_backbone(*given), max_output=250))
    library = files("fsr_core.research.sample") / "library"
    credentials = Credentials(compatible=Endpoint(base_url=f"{URL}/v1"))
    settings = Settings(writer="compatible:smollm2", rounds=1, words=200, workers=1, window=8192)
    workspace = create_research(TOPIC, settings, documents=[str(library)], folder=tmp_path, credentials=credentials)
    (tmp_path / "outline.md").write_text(OUTLINE, encoding="utf-8")

    assert research(workspace, credentials).state == "done"

    steps = workspace.transcript("section-risks").read()
    given = [step.text for step in steps if step.kind == "briefing"]
    given += [path.read_text(encoding="utf-8") for path in library.iterdir()]
    invented = phrases(" ".join(step.text for step in steps if step.kind == "reply")) - phrases(" ".join(given))
    report = (tmp_path / "report.md").read_text(encoding="utf-8")
    assert invented
    assert "[1]" in report
    assert not invented & phrases(report)
