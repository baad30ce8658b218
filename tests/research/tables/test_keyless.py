from datetime import date

import pytest

from fsr_core.research.collecting import create_collection
from fsr_core.research.tables.filling import due
from fsr_core.tables import editing
from fsr_core.tables.lines import lines_of
from fsr_core.tables.references import briefing_text
from fsr_core.tables.table_file import PickedLine
from fsr_core.tables.view import view
from fsr_core.workspace.profiles.profile import ReportingPeriod
from tests.support.ferry_lines import ferry_lines, filled, values
from tests.support.filings import add


@pytest.mark.parametrize(
    ("row", "column", "value", "period"),
    [
        ("Skerry", "Revenue", "$1,222 million", "3 months ended June 30, 2031"),
        ("Tern", "What was the company's revenue?", "$2,222 million", "3 months ended July 1, 2031"),
        ("Tern, Q1 2031", "Revenue", "$2,111 million", "3 months ended April 1, 2031"),
        ("Skerry", "Revenue a year earlier", "$950 million", "3 months ended June 30, 2030"),
        ("Skerry", "Inventories", "$82 million", "June 30, 2031"),
        ("Skerry, JUNE 30, 2031", "Revenue", "$1,222 million", "3 months ended June 30, 2031"),
        ("Skerry", "Operating cash flow", "$1,000 million", "6 months ended June 30, 2031"),
        ("Tern quarterly report 1.md", "Revenue", "$2,111 million", "3 months ended April 1, 2031"),
        ("S1", "Berth and harbour dues", "$301 million", "3 months ended March 31, 2031"),
    ],
)
def test_a_line_that_plainly_has_the_label_and_period_fills_the_cell(row, column, value, period):
    [(cell,)] = filled(ferry_lines(), [row], [column]).values()
    assert (cell.status, cell.value, cell.period) == ("found", value, period)


@pytest.mark.parametrize(
    ("row", "column"),
    [
        ("Skerry", "Cash flow"),
        ("Skerry", "Revenue growth"),
        ("Skerry", "Revenue from freight"),
        ("Skerry", "Revenue in 2031"),
        ("Skerry, Q3 2031", "Revenue"),
        ("Gannet", "Revenue"),
        ("Skerry freight", "Revenue"),
        ("Skerry", "Revenue for the fiscal year"),
        ("Skerry and Tern", "Revenue"),
        ("S2", "Capital spending in the quarter"),
    ],
)
def test_anything_less_plain_stays_open_and_says_that_it_was_searched_for(row, column):
    [(cell,)] = filled(ferry_lines(), [row], [column]).values()
    assert (cell.status, cell.value, cell.searched) == ("open", "", True)


@pytest.mark.parametrize(
    ("cells", "value"),
    [("120 | 80", "$120 million"), ("(120) | (80)", "$120 million"), ("(120) | 80", ""), ("120 | (80)", "")],
)
def test_a_cost_is_positive_unless_its_line_has_both_signs_and_so_may_be_a_credit(cells, value):
    workspace = create_collection("Reports")
    table = f"| | 2031 | 2030 |\n|---|---|---|\n| Revenue | $900 | $800 |\n| Tax expense | {cells} |\n"
    add(workspace, f"# Accounts\n\n(In millions)\n\n{table}")
    [(cell,)] = filled(workspace, ["S1"], ["Tax expense in 2031"]).values()
    assert cell.value == value


def test_a_quarter_is_derived_from_two_figures_for_the_year_to_date():
    [(cell,)] = filled(ferry_lines(), ["Tern"], ["Capital spending in the quarter"]).values()
    assert (cell.status, cell.value, cell.arithmetic) == ("derived", "$55 million", "95 - 40")
    assert [id.split(".")[0] for id in cell.passages] == ["S4", "S3"]


def test_a_column_warns_of_differing_quarter_ends_and_not_of_names_that_mean_the_same():
    workspace = ferry_lines()
    filled(workspace, ["Skerry", "Tern"], ["Revenue"])
    [(warning,)] = view(workspace, "Peers").warnings
    assert str(warning) == "The cells differ in period: June 30, 2031 (Skerry), July 1, 2031 (Tern)."


def test_a_column_shows_its_figures_in_one_scale_and_each_cell_keeps_its_own():
    workspace = create_collection("Reports")
    for unit, sales in (("thousands", "148,100"), ("millions", "296")):
        add(workspace, f"# In {unit}\n\n(In {unit})\n\n| | 2031 |\n|---|---|\n| Revenue | ${sales} |\n")
    cells = [cell for (cell,) in filled(workspace, ["S1", "S2"], ["Revenue"]).values()]
    assert [cell.value for cell in cells] == ["$148,100 thousand", "$296 million"]
    assert [view(workspace, "Peers").value(cell, 0) for cell in cells] == ["$148.1 million", "$296 million"]
    assert "| $148.1 million [S1.1] |" in briefing_text(workspace, "Peers")


def test_a_picked_line_is_found_in_the_other_sources():
    workspace = ferry_lines()
    rows = filled(workspace, ["S1", "S2", "S4"], ["Port costs"])
    assert all(cell.status == "open" for (cell,) in rows.values())
    line = next(line for line in lines_of(workspace.sources, "S2") if line.label.startswith("Berth"))
    editing.pick(workspace, "Peers", "Port costs", PickedLine(passage=line.evidence.id, line=line.number))
    assert [*values(filled(workspace)).values()] == [["$301 million"], ["$302 million"], ["$302 million"]]
    assert not due(workspace, "Peers")


def test_lines_that_disagree_fill_nothing_and_are_shown_as_the_closest():
    workspace = create_collection("Sheets")
    table = "| | 2031 |\n|---|---|\n| Passengers | {} |\n"
    add(workspace, f"# Traffic\n\n## North\n\n{table.format(410)}\n## South\n\n{table.format(380)}")
    [(cell,)] = filled(workspace, ["S1"], ["Passengers"]).values()
    assert (cell.status, cell.passages[:2]) == ("open", ("S1.1", "S1.2"))


def test_a_source_in_another_language_is_read_in_its_own_notation():
    workspace = create_collection("Berichte")
    table = "Angaben in Mio. €\n\n| | 2031 | 2030 |\n|---|---|---|\n| Umsatzerlöse | 4.215,3 | 3.980,1 |\n"
    add(workspace, f"# Bericht\n\nDie Gesellschaft ist mit dem Verlauf des Jahres sehr zufrieden.\n\n{table}")
    assert values(filled(workspace, ["S1"], ["Umsatzerlöse 2030"])) == {"Bericht": ["€3,980.1 million"]}


@pytest.mark.parametrize("title", ["Quarterly data", "Fourth quarter results", "Three months ended December 31"])
def test_a_column_with_only_a_year_is_not_taken_for_the_year_under_a_title_that_says_otherwise(title):
    workspace, period = create_collection("Reports"), ReportingPeriod(end=date(2031, 12, 31), months=12)
    add(
        workspace,
        f"# Report\n\n## {title}\n\n| | 2031 |\n|---|---|\n| Revenue | 410 |\n",
        period=period,
    )
    assert [*values(filled(workspace, ["S1"], ["Revenue", "Revenue in 2031"])).values()] == [["", ""]]


@pytest.mark.parametrize(
    ("column", "value"),
    [
        ("Cost of sales", "600"),
        ("What were COST's sales?", "900"),
        ("Net income", "120"),
        ("Net income attributable to shareholders", "110"),
        ("Gross margin", ""),
        ("Net loss", ""),
    ],
)
def test_a_question_is_not_taken_for_a_neighbouring_measure(column, value):
    lines = {"Sales": 900, "Cost of sales": 600, "Gross profit": 300, "Net income": 120}
    lines["Net income attributable to Cost Cutters"] = 110
    rows = "".join(f"| {label} | {figure} |\n" for label, figure in lines.items())
    workspace, about = create_collection("Reports"), {"subject": "Cost Cutters", "tickers": ("COST",)}
    add(workspace, f"# Report\n\n## Income statement\n\n| | 2031 |\n|---|---|\n{rows}", **about)
    assert [*values(filled(workspace, ["S1"], [column])).values()] == [[value]]
