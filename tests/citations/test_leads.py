import pytest

from fsr_core.citations.claims import claims_citing
from fsr_core.citations.gate import Gate
from fsr_core.citations.leads import remove_with_leads, resting_on
from fsr_core.research.updates.sources.striking import strike
from fsr_core.settings import Settings
from fsr_core.workspace.passages import Document, Passage
from fsr_core.workspace.workspace import Workspace

DIGEST = """# Sales

**Annual report** · 2031 · *Results*

> Sales rose. [S1.1]

*Risks*

> Fuel is dear. [S1.2]

### Elsewhere

**Gazette**

> Fares fell. [S2.1]

**A bold conclusion stays.**
"""


def without(source):
    return remove_with_leads(DIGEST, claims_citing(DIGEST, [source]))


def test_a_title_and_its_headings_go_with_their_last_quotation():
    assert without("S1") == "# Sales\n\n" + DIGEST[DIGEST.index("### Elsewhere") :]


def test_a_text_that_loses_nothing_is_left_alone():
    assert without("S3") == DIGEST


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("- **Guidance was mixed.** It rose. Then it fell [S2.1].\n- Sales rose [S1.1].\n", "- Sales rose [S1.1].\n"),
        (
            "Trade was mixed. Fares fell [S2.1]. So they explain it. Sales rose [S1.1]. That is good.\n",
            "Trade was mixed. Sales rose [S1.1]. That is good.\n",
        ),
        ("Fares fell [S2.1].\n\nSo the outlook is poor.\n", ""),
        ("Fares fell [S2.1].\n\nSales rose [S1.1].\n\nTrade varies.\n", "Sales rose [S1.1].\n\nTrade varies.\n"),
    ],
)
def test_an_inference_goes_with_its_premises(text, left):
    assert remove_with_leads(text, resting_on(text, ["S2"])) == left


def test_a_bold_lead_never_takes_over_the_citation_of_a_sentence_that_goes():
    text = "- **Guidance was mixed.** It rose, and then it fell [S2.1].\n"
    assert remove_with_leads(text, claims_citing(text, ["S2"])) == "- **Guidance was mixed.**\n"


def test_the_analysts_own_inference_outlasts_a_strike(tmp_path):
    workspace, path = Workspace.create(tmp_path / "research", "Fares", Settings.of(web=False)), "knowledge_base/a/b.md"
    workspace.sources.add(Document("Gazette", "text", (Passage("Fares fell."),)), origin="gazette")
    Gate(workspace).admit(path, "Fares fell [S1.1]. So trade is weak.", replaces=None)
    workspace.files.save(path, "Fares fell [S1.1]. So trade is weak. I would sell.\n", replaces=None)
    strike(workspace, "S1")
    assert Gate(workspace).published(path) == "I would sell.\n"
