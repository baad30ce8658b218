from datetime import date

import pptx
import pytest
from pptx.chart.data import CategoryChartData, XyChartData
from pptx.enum.chart import XL_CHART_TYPE

from fsr_core.retrieval.readers import read
from fsr_core.workspace.tables import Table
from tests.retrieval.readers.test_office import saved

UNIT = 400_000


@pytest.fixture
def deck():
    deck = pptx.Presentation()
    deck.slides.add_slide(deck.slide_layouts[6])
    return deck


def box(deck, x, y, text):
    shape = deck.slides[-1].shapes.add_textbox(int(x * UNIT), int(y * UNIT), 4 * UNIT, UNIT)
    shape.text = text
    return shape


def chart(deck, data, kind=XL_CHART_TYPE.COLUMN_CLUSTERED):
    return deck.slides[0].shapes.add_chart(kind, 0, 0, 900, 900, data).chart


def series(categories, values, code="General"):
    data = CategoryChartData(number_format=code)
    data.categories = categories
    data.add_series("Sales", values)
    return data


def table_of(deck):
    return Table.parse(read(saved(deck), "a.pptx").passages[0].text)


@pytest.mark.parametrize(
    ("figure", "label", "order"),
    [((0, 0), (0, 1.2), "{0} {1}"), ((0, 1.2), (0, 0), "{1} {0}"), ((4.5, 0), (0, 0), "{1} {0}")],
    ids=["label below", "label above", "label beside"],
)
def test_figures_stay_with_their_labels(deck, figure, label, order):
    tiles = [("$468m", "Revenue"), ("$44m", "Operating profit"), ("12%", "Margin"), ("91", "Depots")]
    for n, texts in enumerate(tiles):
        for (x, y), text in zip((figure, label), texts, strict=True):
            box(deck, 1 + x + n % 2 * 10, 1 + y + n // 2 * 2.6 - n * 0.01, text)
    lines = read(saved(deck), "a.pptx").passages[0].text.splitlines()
    assert sorted(lines) == sorted(order.format(*tile) for tile in tiles)


def test_what_the_audience_does_not_see_is_left_out_and_named(deck):
    paragraph = box(deck, 1, 1, "The fee is ").text_frame.paragraphs[0]
    for text, look in (("2", {"strike": "sngStrike"}), ("3", {}), ("1", {"baseline": "30000"})):
        run = paragraph.add_run()
        run.text = text
        run.font._rPr.attrib.update(look)
    box(deck, 40, 1, "Parked")
    box(deck, 1, 5, "Switched off")._element.nvSpPr.cNvPr.set("hidden", "1")
    deck.slides.add_slide(deck.slide_layouts[6])._element.set("show", "0")
    box(deck, 1, 1, "Walk-away price")
    document = read(saved(deck), "a.pptx")
    assert [passage.text for passage in document.passages] == ["The fee is 3^1"]
    reasons = ("struck-out text", "text outside the slide", "hidden text")
    assert document.unread == (*(f"slide 1 ({reason})" for reason in reasons), "slide 2 (hidden)")


def test_a_chart_has_its_dates_and_a_typed_percent_sign_multiplies_nothing(deck):
    chart(deck, series([date(2024, 1, 1)], [12.5], '0.0"%"'))
    assert table_of(deck).rows == (("2024-01-01", "12.5%"),)


def test_a_chart_has_both_levels_of_its_categories_its_unit_and_the_format_of_its_labels(deck):
    data = CategoryChartData()
    for year in ("2023", "2024"):
        category = data.add_category(year)
        category.add_sub_category("H1"), category.add_sub_category("H2")
    data.add_series("Sales", [41_200, 44_000, 52_000, 58_000])
    made = chart(deck, data)
    made.value_axis.axis_title.text_frame.text = "EUR millions"
    made.plots[0].has_data_labels = True
    made.plots[0].data_labels.show_value = True
    made.plots[0].data_labels.number_format = "0.0,"
    table = table_of(deck)
    assert (table.lead[-1], table.rows[0], table.rows[3]) == ("EUR millions", ("2023 H1", "41.2"), ("2024 H2", "58.0"))


def test_a_scatter_chart_gives_its_points(deck):
    data = XyChartData()
    data.add_series("Depots").add_data_point(12, 340)
    chart(deck, data, XL_CHART_TYPE.XY_SCATTER)
    assert table_of(deck) == Table(("Chart",), ("", "Depots"), (("12", "340"),))
