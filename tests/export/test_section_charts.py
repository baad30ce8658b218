from fsr_core.export.charts.editing import SectionCharts
from tests.support.ferry_lines import report_with

SECTION = "Skerry raised it [S2.1].\n\n<!-- table: peers -->\n\nTern raised it [S4.1].\n"


def test_an_evidence_table_is_charted_and_stays_a_reference():
    workspace = report_with(SECTION, ["Revenue", "Operating income"])
    [table] = SectionCharts(workspace, SECTION).tables()
    charted = SectionCharts(workspace, SECTION).with_chart(table.number, "bar", table.series[:1])
    assert table.series[0].startswith("Revenue")
    assert charted == SECTION.replace("-->", f"-->\n\n<!-- chart: bar; rows: {table.series[0]} -->")
    assert [table.charted for table in SectionCharts(workspace, charted).tables()] == [table.series[:1]]
    assert SectionCharts(workspace, charted).with_chart(table.number, None) == SECTION
