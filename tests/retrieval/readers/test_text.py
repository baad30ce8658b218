import html

import pytest

from fsr_core.retrieval.readers import read
from fsr_core.workspace.tables import Table

STATEMENT = """The following table shows net sales (dollars in millions):
Three Months Ended  Nine Months Ended
June 25,  June 26,  June 25,  June 26,
2022  2021  Change  2022  2021  Change
Net sales:
Americas  $  37,472  $  35,870  4% $  129,850  $  116,486  11 %

Japan and the rest
of Asia  5,446  6,464  (16)%  20,277  22,491  (10)%
"""


def as_page(text, menu=""):
    paragraphs = "".join(f"<p>{html.escape(part).replace(chr(10), '<br>')}</p>" for part in text.split("\n\n"))
    return f"<html><body>{menu}<article>{paragraphs}</article></body></html>"


def as_linked_page(text):
    before = "The company sells through its own shops and through others, in each of the regions below. " * 4
    return as_page(f"{before}\n\n{text}", '<nav><a href="/">Home</a></nav>')


def table_in(text, name="a.txt"):
    [table] = [table for passage in read(text.encode(), name).passages if (table := Table.parse(passage.text))]
    return table


@pytest.mark.parametrize(("form", "name"), [(str, "a.txt"), (str, "a.md"), (as_page, "a"), (as_linked_page, "a")])
def test_a_table_typed_as_lines_is_bound_to_its_header(form, name):
    table = table_in(form(STATEMENT), name)
    assert table.lead == ("The following table shows net sales (dollars in millions):",)
    assert table.header[1:4] == (
        "Three Months Ended June 25, 2022",
        "Three Months Ended June 26, 2021",
        "Three Months Ended Change",
    )
    assert table.header[5] == "Nine Months Ended June 26, 2021"
    assert table.rows[1:] == (
        ("Americas", "$37,472", "$35,870", "4%", "$129,850", "$116,486", "11%"),
        ("Japan and the rest of Asia", "5,446", "6,464", "(16)%", "20,277", "22,491", "(10)%"),
    )


def test_years_followed_by_a_change_column_are_bound():
    table = table_in(
        "Three Months Ended  Percentage\nMarch 31,  Change\n2023  2022\nSales  12  10  20%\nCost  5  4  25%"
    )
    assert table.header[2:] == ("Three Months Ended March 31, 2022", "Percentage Change")


def test_padding_places_the_values_of_a_short_row():
    table = table_in(
        "Region     2023     2024\n------     ----     ----\nNorth       120      130\nSouth                 90"
    )
    assert (table.header, table.rows[1]) == (("Region", "2023", "2024"), ("South", "", "90"))


def test_without_padding_a_short_row_stands_under_no_header():
    table = table_in("2022  2023  2024\nNorth  1  2  3\nEast coast  4  5  6\nSouth  7  8")
    assert table.rows[1:] == (("East coast", "4", "5", "6"), ("South 7 8", "", "", ""))


def test_a_header_that_does_not_fit_stands_above_the_table():
    table = table_in("Units  Price  Value\nOpening  10  $2\nGranted  5  $3\nVested  4  $1\nClosing  11  $3  $33")
    assert (table.lead, any(table.header)) == (("Units Price Value",), False)


def test_rows_with_single_spaces_are_a_table_too():
    assert table_in("2023 2022\nNet sales $ 1,200 $ 1,100\nCost of sales (700) (650)").rows == (
        ("Net sales", "$1,200", "$1,100"),
        ("Cost of sales", "(700)", "(650)"),
    )


@pytest.mark.parametrize(
    ("wrapped", "whole"),
    [
        (
            "Revenue rose to $4.1 billion in the year, helped by the launch in\nMarch of a new model.  It sold well.",
            "Revenue rose to $4.1 billion in the year, helped by the launch in March of a new model. It sold well.",
        ),
        (
            "公司今年的收入增长了百分之五，主要原因是新\n产品的销售。",
            "公司今年的收入增长了百分之五，主要原因是新产品的销售。",
        ),
        (
            "386  Lower costs from the closing of a plant\n(17)  Higher wages in the north and the south",
            "386 Lower costs from the closing of a plant\n(17) Higher wages in the north and the south",
        ),
        ("Findings:\n- sales rose\n- costs fell", "Findings:\n- sales rose\n- costs fell"),
    ],
)
def test_wrapped_lines_are_joined_and_list_items_are_not(wrapped, whole):
    assert [passage.text for passage in read(wrapped.encode(), "a.txt").passages] == [whole]


def test_markdown_becomes_plain_text_with_its_front_matter():
    source = (
        "---\ntitle: 'Cocoa'\ndate: 2024-03-05\n---\n## Prices\n\nThey **doubled**, [it says](https://example.org).[^1]\n\n"
        "![chart](https://example.org/a.png)\n\n[^1]: Estimate.\n\n| Year | A\\|B |\n|---|---|\n| 2024 | 9,000 |\n"
    )
    document = read(source.encode(), "notes.MD")
    prose, table = document.passages
    assert (document.title, document.published, prose.heading) == ("Cocoa", "2024-03-05", "Prices")
    assert prose.text == "They doubled, it says.[^1]\n[^1]: Estimate."
    assert Table.parse(table.text) == Table((), ("Year", "A|B"), (("2024", "9,000"),))


def test_a_short_row_takes_no_column_in_a_table_without_a_header():
    table = table_in("April  381  $  65.46  381\nMay  218  $  74.91  218\nTotal  599  $  94,569\n")
    assert table.rows[1:] == (("May", "218", "$74.91", "218"), ("Total 599 $94,569", "", "", ""))


def test_the_wrapped_end_of_an_introduction_is_not_a_row():
    opening = "Future payments under the purchase obligations that cannot be cancelled are as follows (in"
    table = table_in(f"{opening}\nmillions):\nNext year  $  2,899\nThereafter  412\n")
    assert (table.lead, len(table.rows)) == ((f"{opening} millions):",), 2)


def texts_of(text, name="a.txt"):
    return [(passage.heading, passage.text) for passage in read(text.encode(), name).passages]


@pytest.mark.parametrize("form", [str, as_page])
def test_a_numbered_section_starts_a_passage(form):
    found = texts_of(form("Debt fell.\n\nNote 7 – Benefit Plans\n\nNone.\n\nNote 1: Figures exclude leases"))
    assert found == [("", "Debt fell."), ("Note 7 – Benefit Plans", "None.\nNote 1: Figures exclude leases")]


@pytest.mark.parametrize("form", [str, as_page])
@pytest.mark.parametrize("footer", ["Acme Inc. | Q3 2023 Report | 10", "Page 3 of 12", "- 21 -"])
def test_the_footer_of_a_single_page_is_left_out(form, footer):
    assert texts_of(form(f"Debt fell.\n\n{footer}")) == [("", "Debt fell.")]


@pytest.mark.parametrize("text", ["Shops opened:\n\n21", "North | May | 12\n\nSouth | May | 10", "Debt fell.\n\n2023"])
def test_a_last_figure_is_not_taken_for_a_page_number(text):
    assert texts_of(as_page(text))[-1][1].endswith(text[-2:])


def test_marks_that_never_close_stay_text():
    assert "".join(text for _, text in texts_of("**a " * 100_000, "a.md")).count("**a") == 100_000


@pytest.mark.parametrize(
    ("heading", "title"),
    [("Abstract", "trial"), ("5.1 Hyper Parameters", "trial"), ("2.5 Million Trucks", "2.5 Million Trucks")],
)
def test_the_name_of_a_section_is_no_title(heading, title):
    assert read(f"## {heading}\n\nThe pain eased.".encode(), "trial.md").title == title
