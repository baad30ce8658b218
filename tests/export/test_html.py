import lxml.html
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fsr_core.export.html import render_passage, render_text
from fsr_core.workspace.passages import Passage

TAGS = {"p", "div", "strong", "em", "s", "code", "pre", "a", "br", "hr", "ul", "ol", "li", "blockquote", "sup"}
TAGS |= {"h3", "h4", "h5", "h6", "table", "thead", "tbody", "tr", "th", "td"}
PIECES = [
    *[
        "<script>x</script>",
        "<img src=x onerror=y>",
        "![a](https://a.example/i.png)",
        "[a](javascript:x)",
        "<mailto:a@b.c>",
    ],
    *['[a](https://a.example/"onclick="x)', "[r]: https://a.example", "[S1.2]", "&#xFDD0;", "⸢\ufdd07⸣", "&#1;", "\0"],
    *[
        "\n",
        "\n\n",
        "\r",
        "**",
        "*",
        "`",
        "```",
        "> ",
        "- ",
        "1. ",
        "# ",
        "|",
        "|---|",
        " a ",
        "    ",
        "\\",
        "\xa0",
        "中",
        "[",
        "]",
    ],
]


def render(text):
    return render_text(text, lambda citation: f"<sup>{text[citation.start : citation.end]}</sup>")


def page(html):
    return lxml.html.fragment_fromstring(html, create_parent="div")


def cells(html):
    return [[cell.text_content() for cell in row] for row in page(html).iter("tr")]


@settings(max_examples=300, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_no_text_yields_a_tag_or_a_link_that_acts(text):
    for element in page(render(text)).iter():
        assert element.tag in TAGS
        assert set(element.attrib) <= {"class", "style", "href", "target", "rel", "start"}
        assert element.get("href", "https://").startswith("https://")


def test_markup_stays_readable_as_text():
    text = "<b>x</b> costs $5 and $6, see [this](file:///etc/hosts)"
    assert page(render(text)).text_content() == text


def test_citations_keep_their_offsets_in_every_kind_of_block():
    text = "# A [S1.1]\r\n\r\n> - **b.**[S1.2] `c [S1.3]`\n\n"
    text += "| d [S1.4] |\n|---|\n| e [S1.5 = 4 * 2 * 1] |\n\n```\nf [S1.6]\n```"
    shown = [mark.text for mark in page(render(text)).iter("sup")]
    assert shown == ["[S1.1]", "[S1.2]", "[S1.3]", "[S1.4]", "[S1.5 = 4 * 2 * 1]", "[S1.6]"]


def test_a_citation_cannot_be_made_to_lead_elsewhere():
    assert "<a" not in render("a [S1.2](https://a.example) and [[S1.2]](https://a.example)")


@pytest.mark.parametrize(
    "text",
    [
        "这是**“重点”**内容",
        "これは**「重要」**です",
        "**메모리(DRAM)**가 늘었다",
        "**注意：**DRAM 涨价",
        "其中，**增长8%**的有",
    ],
)
def test_bold_closes_beside_cjk_punctuation(text):
    assert page(render(text)).find(".//strong").text_content() == text.split("**")[1]


def test_a_ragged_table_loses_no_cell():
    html = render("| a | b |\n|---|\n| 1 |\n| 2 | 3 | 4 |\n| 5 | 6 | [S1.2]\nSource: x")
    assert cells(html) == [["a", "b", ""], ["1", "", ""], ["2", "3", "4"], ["5", "6[S1.2]", ""]]
    assert html.endswith('<p class="note">Source: x</p>')


def test_only_columns_of_figures_align_right():
    html = render("| Year | Sales | Why |\n|-|-|-|\n| 2023 | **83.0 (+41%)** [S1.2] | Up |\n| 2024 | n/a | Flat |")
    assert [cell.get("style") for cell in page(html).iter("th")] == [None, "text-align:right", None]


def test_endless_emphasis_does_not_overflow_the_stack():
    assert page(render("*a " * 2000 + "b* " * 2000)).text_content().count("a") == 2000


def test_a_passage_is_plain_text_or_a_table_under_its_lead():
    assert render_passage(Passage("**a** <i> [S1.2]")) == "<p>**a** &lt;i&gt; [S1.2]</p>"
    html = render_passage(Passage("(In millions)\n|  |  |\n|---|---|\n| a \\| <b> | 1,200 |"))
    assert html.startswith('<p class="caption">(In millions)</p>')
    assert cells(html) == [["a | <b>", "1,200"]]
