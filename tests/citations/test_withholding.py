import pytest

from fsr_core.citations.claims import Claim
from fsr_core.citations.gate import Gate
from fsr_core.citations.withholding import row_left_of
from fsr_core.research.agents.drafts import Draft, Edit
from fsr_core.settings import Settings
from fsr_core.workspace.passages import Document, Passage
from fsr_core.workspace.text_records import Judgement
from fsr_core.workspace.workspace import Workspace

SOURCE = "(in millions)\n|  | 2023 | 2022 |\n|---|---|---|\n| Revenue | $450 | $360 |\n| Debt | 120 | 150 |"
TEXT = """*Results, $ million [S1.1]*

| | 2022 | 2023 |
|---|---|---|
| Revenue | 360 | 450 |
| Debt† | {} | {} |

Note: † At the end of each year.

Revenue is the strong point. Debt is the one to watch.
"""


@pytest.fixture
def gate(tmp_path):
    workspace = Workspace.create(tmp_path / "research", "Ferries", Settings.of(web=False))
    workspace.sources.add(Document("Ferries", "text", (Passage(SOURCE),)), origin="ferries")
    return Gate(workspace)


def test_one_wrong_cell_is_left_out_and_its_row_stays(gate):
    text, (withheld,) = gate.screen("", TEXT.format(150, 210))
    assert text == TEXT.format(150, "")
    assert withheld.text == "| Debt† | 150 | 210 |"
    assert row_left_of(Claim(withheld.text, kind="row", context=withheld.context), text).text == "| Debt† | 150 |  |"


def test_the_rest_of_a_row_is_reviewed_together_with_the_other_claims(gate):
    asked = []
    gate.check(TEXT.format(150, 210), lambda claims, _: asked.append([v.claim.text for v in claims]) or [])
    assert len(asked) == 1 and "| Debt† | 150 |  |" in asked[0]


def test_a_row_takes_its_note_and_the_remarks_about_it_along(gate):
    text, withheld = gate.screen("", TEXT.format(510, 210))
    assert "Debt" not in text and "†" not in text and "Revenue is the strong point." in text
    assert len(withheld) == 3


def test_the_writer_is_told_what_goes_with_a_row_and_deleting_it_leaves_no_remark(gate):
    draft = Draft(gate, TEXT.format(510, 210))
    assert "the row is left out, and “Note: † At the end of each year.”, and “Debt is the one" in draft.problems()
    draft.edit([Edit(old="1", new="")])
    assert "Debt" not in draft.text and "†" not in draft.text


def test_a_doubt_that_nobody_settled_stays_in_a_note_and_out_of_a_section(gate):
    doubtful = "Revenue was $360 million in 2023 [S1.1].\n"
    assert gate.screen("knowledge_base/a/b.md", doubtful)[0] == doubtful
    assert gate.screen("sections/a.md", doubtful)[0].strip() == ""


def test_a_doubt_about_a_header_goes_to_the_reviewer_and_does_not_cost_the_table(gate):
    def passing(claims, _):
        return [Judgement(key=verdict.key, by="reviewer", supported=True) for verdict in claims]

    text = "| $ million | 2023 (12 ferries) [S1.1] |\n|---|---|\n| Revenue | 450 |\n"
    assert gate.check(text)[0].state == "doubtful"
    gate.check(text, passing)
    assert gate.screen("", text) == (text, [])
