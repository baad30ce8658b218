from fsr_core.citations.gate import Gate
from fsr_core.export.formats import export
from fsr_core.report.assembly import render
from fsr_core.report.composition import compose
from fsr_core.research.updates.sources.striking import strike
from fsr_core.tables import store
from fsr_core.tables.references import referred
from tests.support.ferry_lines import add_quarter, filled, report_with

SECTION = "Skerry raised it [S2.1].\n\n<!-- table: peers -->\n<!-- chart: bar -->\n\nTern raised it [S4.1].\n"
COLUMNS = ["Revenue", "Operating income", "Margin = {Operating income} / {Revenue} [percent]"]


def test_a_reference_passes_the_gate_and_becomes_a_cited_table_with_its_warning_and_chart():
    workspace = report_with(SECTION, COLUMNS)
    assert Gate(workspace).screen("", SECTION) == (SECTION, [])
    text, (part,) = render(workspace), compose(workspace).parts
    assert "| Tern | $2,222 million [[2]](sources/S4-" in text
    assert "9.9%" in text
    assert "| Revenue (3 months) |" in text
    assert "not like for like. Revenue, Operating income, Margin: June 30, 2031 (Skerry), July 1, 2031 (Tern)." in text
    assert all(part.text[v.claim.start : v.claim.end] == v.claim.text for v in part.verdicts)
    assert {verdict.state for verdict in part.verdicts}.isdisjoint({"failed", "doubtful"})
    assert b"<svg" in export(workspace, "html")


def test_the_report_shows_the_table_as_it_stands():
    workspace = report_with("<!-- table: peers | revenue -->\n", COLUMNS)
    before = referred(workspace, SECTION)
    assert "Margin" not in render(workspace)
    add_quarter(workspace, "Tern", 3)
    filled(workspace)
    assert "$2,333 million" in render(workspace)
    assert referred(workspace, SECTION) != before
    strike(workspace, "S5")
    assert "| Tern | – |" in render(workspace)


def test_a_doubtful_cell_is_not_published():
    workspace = report_with(SECTION, ["Revenue"])
    row = store.load(workspace, "peers").rows[1]
    doubtful = row.cells["Revenue"].model_copy(update={"status": "doubtful"}).sealed()
    store.save_cells(workspace, "peers", {row.key: {"Revenue": doubtful}})
    assert "2,222" not in render(workspace)


def test_a_writer_is_told_of_a_table_that_does_not_exist_and_a_deleted_one_leaves_no_trace():
    workspace = report_with(SECTION)
    assert [item.reason for item in Gate(workspace).screen("", SECTION)[1]] == ["There is no table named peers."]
    assert "peers" not in render(workspace)
