import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fsr_core.citations.claims import split_claims
from fsr_core.citations.removal import remove_claims

TABLE = """Intro.

*Table 1. Sales ($ millions) [S9.9]. Both grew.*

| | 2022 [S1.1] | 2023 [S2.1] |
|---|---|---|
| Phones | 10 | 12 |
| Laptops | 5 | 6 [S3.1] |

After.
"""


def texts(markdown):
    return [claim.text for claim in split_claims(markdown)]


def without(markdown, *words):
    return remove_claims(markdown, [c for c in split_claims(markdown) if any(word in c.text for word in words)])


@pytest.mark.parametrize(
    "sentences",
    [
        ["Acme Inc. grew 3.5% in the U.S. market [S1.1].", "iPhone sales fell."],
        ["Sales rose. [S1.1][S1.2]", "Costs fell.[S1.3]", "Why?"],
        ["Up 5% [S1.1 = 21 / 20 * 100 - 100].", "**It held.** [S1.2]", "**Then** it fell."],
        ["The year (ended June 25, 2022) and the next (ended July 1, 2023) differ.", "Both count."],
        ['She said "Stop. Now." [S1.1]', "He did."],
    ],
)
def test_splits_english_sentences_with_their_markers(sentences):
    assert texts(" ".join(sentences)) == sentences


def test_splits_chinese_sentences_with_their_markers():
    sentences = ["收入增长3.5%。[S1.2]", "**利润**下降【S1.3】。", "为什么？"]
    assert texts("".join(sentences)) == sentences


def test_no_kind_of_block_hides_a_figure():
    markdown = (
        "# Up 1%\r\n\r\n> Up 2%\n\n1. Up 3%\n   - Up 4%\n\n```\nUp 5%\n```\n\n    Up 6%\n\n<p>Up 7%</p>\n\n[a]: 8%\n"
    )
    assert re.findall(r"\d%", " ".join(texts(markdown))) == [f"{n}%" for n in range(1, 9)]


def test_rows_inherit_the_citations_of_header_and_caption():
    claims = {claim.text: claim for claim in split_claims(TABLE)}
    row = claims["| Laptops | 5 | 6 [S3.1] |"]
    assert (row.kind, row.ids) == ("row", ("S3.1", "S9.9", "S1.1", "S2.1"))
    assert row.context == "*Table 1. Sales ($ millions) [S9.9]. Both grew.*\n| | 2022 [S1.1] | 2023 [S2.1] |"
    assert claims["Intro."].ids == claims["After."].ids == ()


@pytest.mark.parametrize("note", ["Source: [S1.1]", "\nSource: [S1.1]", "\n[S1.1]", "\n*Table 2. Sales [S1.1]*"])
def test_a_note_under_a_table_covers_it(note):
    assert split_claims(f"| a | b |\n|---|---|\n| x | 5 |\n{note}\n")[1].ids == ("S1.1",)


def test_one_citation_at_the_end_covers_a_quotation_or_item_but_not_a_paragraph():
    for opening, ids in (("> ", ("S1.1",)), ("- ", ("S1.1",)), ("", ())):
        assert split_claims(f"{opening}It rose. It fell. [S1.1]")[0].ids == ids


@pytest.mark.parametrize(
    ("markdown", "left"),
    [
        ("One. Bad [S1.1]. Three.\n", "One. Three.\n"),
        ("One.\n\nBad.\n\nThree.\n", "One.\n\nThree.\n"),
        ("- One\n- Bad\n- Three\n", "- One\n- Three\n"),
        ("- Bad\n    - Child\n    - Other\n- Last\n", "- Child\n- Other\n- Last\n"),
        ("> Good. Bad. [S1.1]\n", "> Good. [S1.1]\n"),
        ("*Bad. Good.* Fine.\n", "*Good.* Fine.\n"),
        ("**Good. Bad.** Fine.\n", "**Good.** Fine.\n"),
        ("好。Bad。很好。\n", "好。很好。\n"),
        ("One.\n\n```\nBad\n```\n\nTwo.\n", "One.\n\nTwo.\n"),
    ],
)
def test_removing_leaves_clean_markdown(markdown, left):
    assert without(markdown, "Bad") == left


def test_removing_a_row_keeps_the_table():
    assert without(TABLE, "Phones") == TABLE.replace("| Phones | 10 | 12 |\n", "")


@pytest.mark.parametrize("words", [("Phones", "Laptops"), ("2022",)])
def test_a_table_without_rows_or_header_goes_with_its_caption(words):
    assert without(TABLE, *words) == "Intro.\n\nAfter.\n"


def test_rows_keep_the_citation_of_a_removed_caption():
    rows = [claim for claim in split_claims(without(TABLE, "Table 1")) if claim.kind == "row"]
    assert [("S9.9" in row.ids) for row in rows] == [True, True]


PIECES = [
    "\n",
    "\n\n",
    "\r\n",
    "> ",
    "- ",
    "1. ",
    "# ",
    "    ",
    "\t",
    "|",
    "|---|---|\n",
    "| a | b |\n",
    "```\n",
    "**",
    "*",
]
PIECES += ["Sales rose. ", "增长。", "77%", " [S1.2]", '"', "(", "===", "\0", "\u00a0", "\u2028", "😀", "\\"]


@settings(derandomize=True, database=None, deadline=None, max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_any_text_splits_into_ordered_spans_that_hold_every_figure(markdown):
    claims = split_claims(markdown)
    edges = [edge for claim in claims for edge in (claim.start, claim.end)]
    assert edges == sorted(edges)
    assert all(claim.text == markdown[claim.start : claim.end] for claim in claims)
    assert sum(claim.text.count("77%") for claim in claims) == markdown.count("77%")
    assert remove_claims(markdown, []) == markdown
    assert "77%" not in remove_claims(markdown, [claim for claim in claims if "77%" in claim.text])


BLOCKS = [
    "{} {}",
    "- {}\n- {}",
    "> {} {}",
    "1. {}\n   - {}",
    "## {}\n\n{}",
    "| a | b |\n|---|---|\n| {} | 1 |\n| {} | 2 |",
]


@settings(derandomize=True, database=None, deadline=None)
@given(st.lists(st.tuples(st.sampled_from(BLOCKS), st.booleans(), st.booleans()), max_size=6))
def test_removing_claims_leaves_exactly_the_others(blocks):
    def sentence(n, keep):
        return f"{'Kept' if keep else 'Gone'} number {n} here [S{n + 1}.1]."

    markdown = "\n\n".join(b.format(sentence(2 * n, x), sentence(2 * n + 1, y)) for n, (b, x, y) in enumerate(blocks))
    left = without(markdown, "Gone")
    assert [text for text in texts(left) if "number" in text] == [text for text in texts(markdown) if "Kept" in text]
    assert not re.search(r"^\s*(?:[->#]+|1\.)\s*$|\|---\|\n?(?:\n|\Z)(?!\|)|\n\n\n", left, re.MULTILINE)


def test_a_chinese_sentence_may_start_with_a_year():
    assert [claim.ids for claim in split_claims("监管未予警示 [S1.2]。2018年的松绑放宽了测试 [S2.1]。")] == [
        ("S1.2",),
        ("S2.1",),
    ]


def test_a_bold_lead_in_does_not_borrow_its_items_citation():
    claims = split_claims("- **Sales are seasonal.** They peak in winter. They fell in spring [S1.2].")
    assert [claim.ids for claim in claims] == [(), ("S1.2",), ("S1.2",)]
