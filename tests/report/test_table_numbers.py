import pytest

from fsr_core.export.parsing import parse
from fsr_core.export.tree import tables_in
from fsr_core.report.composition import compose
from fsr_core.research.checking import audit
from tests.support.researches import assert_valid_report, report_of, world

TABLE = "| Crop | Kilograms |\n|---|---|\n| Tea | 522 million [{id}] |"


@pytest.fixture
def workspace():
    with world() as the:
        return the.finished()


def write(workspace, section, text):
    id = next(e.id for s in workspace.sources.live() for e in workspace.sources.passages(s.id) if "522" in e.text)
    version = workspace.report().section(section).version
    audit.save_section(workspace, "", section, text.replace("TABLE", TABLE.format(id=id)), replaces=version)


def test_captioned_tables_are_numbered_through_the_report_and_not_in_their_files(workspace):
    write(workspace, "coffee", "*Exports. By crop*\n\nTABLE\n\nSource: us\n\n*Again*\n\nTABLE")
    write(workspace, "tea", "**It is less.** Much.\n \n### More\n*Once more*\n\nTABLE")
    parts = compose(workspace).parts
    captions = [table.caption for part in parts for table in tables_in(parse(part.text))]
    assert captions == ["Table 1. Exports. By crop", "Table 2. Again", "Table 3. Once more"]
    assert "**Table 3.** *Once more*" in report_of(workspace)
    assert "Table" not in workspace.report().section("tea").text
    assert all(part.text[v.claim.start : v.claim.end] == v.claim.text for part in parts for v in part.verdicts)
    assert_valid_report(workspace)


@pytest.mark.parametrize("above", ["*Table 7. Once more*", "*Source: the board*", "So it is."])
def test_no_table_is_numbered_when_one_has_its_own_number_or_no_caption(workspace, above):
    write(workspace, "tea", "*Exports*\n\nTABLE")
    write(workspace, "coffee", f"{above}\n\nTABLE")
    assert above in report_of(workspace) and "**Table" not in report_of(workspace)
