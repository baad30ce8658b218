from xml.etree import ElementTree

import pytest

from fsr_core.citations.gate import Gate
from fsr_core.errors import FsrError
from fsr_core.export.amounts import read_amount
from fsr_core.export.charts.chart import chart_of
from fsr_core.export.charts.drawing import draw
from fsr_core.export.charts.editing import SectionCharts
from fsr_core.export.html import render_text
from fsr_core.export.parsing import parse
from fsr_core.export.tree import tables_in

MIXED = """| | Q1 2023 | Q2 2023 | Q3 2023 | Change |
|---|---|---|---|---|
| Net sales | 82,959 | **83,000.5 (+41%)** [S1.2] | n/a | +41 |
| Wearables, Home | (1,234) | 10 | 20 | 3 |
| Home | 1 | 2 | 3 | 2 |
| Margin | 43.3% | 44% | 45% | 2% |
| Tax rate (%) | 15 | 16 | 12 | 1 |
| Earnings per diluted share | 1.20 | 1.88 | 1.52 | 0.3 |
"""


def chartable_tables(text):
    return SectionCharts(None, text).tables()


def with_chart(text, *request):
    return SectionCharts(None, text).with_chart(*request)


def chart(table, request="bar"):
    return chart_of(tables_in(parse(f"{table}\n<!-- chart: {request} -->\n"))[0])


def values(table, request="bar"):
    return {series.name: series.values for series in chart(table, request).series}


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        *[("82,959", 82959), ("(1,234)", -1234), ("$ (5.5)", -5.5), ("−0.2%", -0.2), ("(3)%", -3), ("(+4%)", 4)],
        *[("1.234,5", 1234.5), ("12,5", 12.5), ("1 234", 1234), ("１２万元", 12), ("$1.2 billion", 1.2), ("~7", 7)],
        *[
            (cell, None)
            for cell in ("n/a", "10-12", "1 to 2", "2024-01-02", "007", "12²", ">5", "3.11.7", "(5", "1" * 16)
        ],
    ],
)
def test_a_cell_is_one_figure_or_none(cell, value):
    assert getattr(read_amount(cell), "value", None) == value


@pytest.mark.parametrize(
    "lead", ["Wie hoch ist der Umsatz und die Marge?", "I ricavi della società sono cresciuti molto nell'ultimo anno."]
)
def test_an_ambiguous_figure_is_not_guessed_where_the_language_has_a_decimal_comma(lead):
    assert chart(f"{lead}\n\n| | 2022 | 2023 |\n|-|-|-|\n| EBIT | 987 | 1.234 |\n") is None


def test_amounts_share_no_axis_with_percentages_or_a_change_column():
    assert chart(MIXED).categories == ("Q1 2023", "Q2 2023", "Q3 2023")
    assert values(MIXED) == {"Net sales": (82959, 83000.5, None), "Wearables, Home": (-1234, 10, 20), "Home": (1, 2, 3)}
    assert list(values(MIXED, "line; rows: margin, Tax rate (%)")) == ["Margin", "Tax rate (%)"]
    assert list(values(MIXED, "line; rows: Wearables, Home, Margin")) == ["Wearables, Home"]


def test_periods_may_run_down_the_rows_and_backwards():
    table = "| Year | Sales |\n|-|-|\n| 2024 | $1.2 billion |\n| 2023 | $900 million |\n| Total | $2.1 billion |\n"
    assert (chart(table).categories, chart(table).unit) == (("2023", "2024"), "$ million")
    assert values(table) == {"Sales": (900, 1200)}


def test_shares_and_other_currencies_stay_off_a_dollar_axis():
    rows = (
        "| Buybacks ($ billions) | 21 | 19 |\n| Shares (millions) | 142 | 132 |\n| Europe | €2 billion | €3 billion |\n"
    )
    assert list(values(f"| | 2022 | 2023 |\n|-|-|-|\n{rows}")) == ["Buybacks ($ billions)"]


@pytest.mark.parametrize(
    ("table", "asked"),
    [
        ("| a | b |\n|-|-|\n| c | d |\n| e | 1 |\n", "bar"),
        (MIXED, "pie"),
        (MIXED, "bar; rows: Cars"),
        (f"{MIXED}\nProse.\n", "bar"),
    ],
)
def test_what_cannot_be_charted_is_left_out(table, asked):
    assert chart(table, asked) is None


def test_bars_are_as_tall_as_their_figures_and_names_stay_text():
    svg = ElementTree.fromstring(draw(chart('| | 2022 | 2023 | 2024 |\n|-|-|-|-|\n| <i>&" | 100 | 300 | (200) |\n')))
    _key, *bars = svg.findall("{*}rect")
    heights = [float(bar.get("height")) for bar in bars]
    assert [round(height / heights[0], 1) for height in heights] == [1, 3, 2]
    assert float(bars[2].get("y")) == pytest.approx(float(bars[0].get("y")) + heights[0], abs=0.2)
    assert svg.get("aria-label") == '<i>&"'


def test_a_row_that_fails_the_gate_is_not_drawn(research):
    workspace = research()
    text = workspace.report().section("sales").text.replace("640", "940")
    html = render_text(text, lambda _: "", Gate(workspace).check(text))
    assert 'aria-label="Pumps"' in html
    assert "940" not in html.partition("<svg")[2]


def test_the_analyst_sets_changes_and_removes_a_chart_without_touching_a_claim(research):
    text = "| a |\n|-|\n| b |\n\n| | 2022 | 2023 |\n|-|-|-|\n| U.S. Pumps | 1,200 | 1,500 |\n\n"
    text += "Source: accounts [S1.2]\n\nThe end.\n"
    [table] = chartable_tables(text)
    assert (table.number, table.series, table.kind) == (2, ("U.S. Pumps",), None)
    charted = with_chart(with_chart(text, 2, "bar"), 2, "line", table.series)
    assert [(table.kind, table.charted) for table in chartable_tables(charted)] == [("line", ("U.S. Pumps",))]
    gate = Gate(research())
    before, after = ([(v.claim.text, v.claim.ids, v.state) for v in gate.check(one)] for one in (text, charted))
    assert before == after
    assert with_chart(charted, 2, None) == text


def test_the_analyst_is_told_why_a_chart_cannot_be_made():
    with pytest.raises(FsrError, match="same unit"):
        with_chart(MIXED, 1, "bar", ["Net sales", "Margin"])
    with pytest.raises(FsrError, match="no table 2"):
        with_chart(MIXED, 2, "bar")


def test_a_currency_sign_among_bare_figures_drops_no_row():
    table = "| Segment | Sales |\n|-|-|\n| Games | 2,856 |\n| Servers | $13,415 |\n| Cars | 261 |\n"
    assert (values(table), chart(table).note) == ({"Sales": (2856, 13415, 261)}, "")
    assert chart(f"{table}| Europe | €90 |\n").note == "Not drawn: Europe"


def test_the_axis_names_a_currency_only_if_every_figure_is_in_it():
    table = "| | 2030 | 2031 |\n|-|-|-|\n| Sales | $13,415 | $14,020 |\n"
    assert (chart(table).unit, chart(f"{table}| Employees | 4,200 | 4,350 |\n").unit) == ("$", "")


def test_a_filings_columns_give_like_periods_in_order_with_whole_labels():
    ends = ["July 1, 2023", "April 1, 2023", "December 31, 2022", "June 25, 2022"]
    columns = [*(f"Three Months Ended {end}" for end in ends), "Nine Months Ended July 1, 2023"]
    drawn = chart(f"| | {' | '.join(columns)} |\n|-|-|-|-|-|-|\n| Sales | 82 | 95 | 117 | 83 | 294 |\n", "line")
    assert drawn.series[0].values == (83, 117, 95, 82)
    texts = [text.text for text in ElementTree.fromstring(draw(drawn)).findall("{*}text")]
    assert texts[-6:] == [*reversed(ends), "Three Months Ended", "Not drawn: Nine Months Ended July 1, 2023"]


def test_measures_that_each_name_their_period_are_no_time_axis():
    table = "| | Sales (2031) | Debt (June 2031) |\n|-|-|-|\n| Skerry | 296 | 265 |\n| Tern | 212 | 410 |\n"
    assert chart(table).categories == ("Skerry", "Tern")
