import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fsr_core.retrieval.readers.blocks import Heading, Paragraph, Part
from fsr_core.retrieval.readers.splitting import split
from fsr_core.workspace.tables import Table

seeded = settings(derandomize=True, max_examples=100, deadline=None, database=None)

WORDS = st.sampled_from(
    ["sales", "rose", "3.5%", "in", "the U.S. market", "at Acme Inc. and", "$1,200.50", "for Dr. Wu"]
)
ENGLISH = st.lists(WORDS, min_size=1, max_size=14).map(lambda words: f"Then {' '.join(words)} again. ")
CHINESE = st.text("收入增长了，约3%", min_size=1, max_size=120).map(lambda words: f"其{words}点。")
CELL = st.text("ab 1|$,", max_size=30).map(lambda text: " ".join(text.split()))


def passages(*blocks):
    return list(split([Part(blocks)]))


@seeded
@given(st.lists(st.lists(ENGLISH | CHINESE, min_size=1, max_size=25), min_size=1, max_size=5))
def test_prose_is_kept_whole_in_order_and_cut_only_between_sentences(paragraphs):
    texts = [passage.text for passage in passages(*(Paragraph("".join(sentences)) for sentences in paragraphs))]
    assert "".join("".join(texts).split()) == "".join("".join(map("".join, paragraphs)).split())
    assert all(text.endswith(("again.", "点。")) and len(text) <= 820 for text in texts)


@seeded
@given(st.lists(st.text("|- \na.", max_size=40) | st.just("word " * 900), max_size=6))
def test_any_text_stays_prose_of_bounded_length(texts):
    found = passages(*map(Paragraph, texts))
    assert "".join("".join(passage.text for passage in found).split()) == "".join("".join(texts).split())
    assert not any(passage.is_table or len(passage.text) > 1000 for passage in found)


@seeded
@given(st.lists(st.tuples(CELL, CELL, st.integers().map(str)), min_size=1, max_size=80))
def test_each_row_is_in_one_passage_under_caption_unit_and_header(rows):
    header = ("Item", "Note", "2024")
    found = passages(Heading("Sales"), Paragraph("(in millions)"), Table((), header, tuple(rows)))
    tables = [Table.parse(passage.text) for passage in found]
    assert [row for table in tables for row in table.rows] == rows
    assert {(table.lead, table.header) for table in tables} == {(("Sales", "(in millions)"), header)}
    assert all(len(passage.text) < 1200 for passage in found)


def test_a_long_group_goes_on_under_its_period_and_its_label():
    rows = [("Year ended 2024", ""), ("Net sales:", ""), *((f"Product line {n}", "1,000") for n in range(100))]
    tables = [Table.parse(passage.text) for passage in passages(Table((), ("", "Amount"), tuple(rows)))]
    assert len(tables) > 1
    assert {table.rows[:2] for table in tables} == {tuple(rows[:2])}


def test_a_second_table_under_one_caption_shares_it():
    first, second = (Table((), ("", year), (("Cash", "12"),)) for year in ("2024", "2023"))
    found = passages(Paragraph("The following tables show cash (in millions):"), first, second)
    assert [Table.parse(p.text).lead for p in found] == [("The following tables show cash (in millions):",)] * 2


def test_no_heading_is_lost():
    found = passages(Heading("Part I"), Heading("Sales"), Paragraph("They rose."), Heading("The end"))
    assert [(p.heading, p.text) for p in found] == [("Part I › Sales", "They rose."), ("The end", "The end")]


SEVERAL = "The following tables show the details (in millions):"
CASH = Table((), ("", "2024"), (("Cash", "$12"),))


def leads(*parts):
    return [table.lead for passage in split(parts) if (table := Table.parse(passage.text))]


def test_a_scale_for_several_tables_reaches_each_past_its_title():
    blocks = [Paragraph(SEVERAL), Heading("Stock"), CASH, Paragraph("Plant"), CASH]
    assert leads(Part(blocks)) == [(SEVERAL, "Stock"), (SEVERAL, "Plant")]


@pytest.mark.parametrize(
    "rest",
    [
        [Paragraph("Prices rose."), Heading("Prices"), CASH],
        [Heading("Note 5 – Prices"), CASH],
        [Heading("Prices"), Table((), ("", "High", "Low"), (("May", "$3", "$2"),))],
        [Heading("Prices"), Paragraph("(in thousands)"), CASH],
        [Paragraph("(in millions)"), Heading("Prices"), CASH],
    ],
)
def test_a_scale_stops_where_it_is_no_longer_known_to_hold(rest):
    assert "millions" not in " ".join(leads(Part([Paragraph(SEVERAL), CASH, *rest]))[-1])


def test_a_scale_for_one_table_reaches_only_that_one():
    blocks = [Paragraph("(In millions)"), Heading("This year"), CASH, Heading("Prices"), CASH]
    assert leads(Part(blocks)) == [("(In millions)", "This year"), ("Prices",)]


@pytest.mark.parametrize(("place", "lead"), [("page", ("Cash was (in millions):",)), ("slide", ())])
def test_a_caption_reaches_over_pages_but_not_over_slides(place, lead):
    blocks = [Paragraph("Cash was (in millions):"), CASH, CASH]
    assert leads(*(Part([block], f"{place} {n}") for n, block in enumerate(blocks, 1))) == [lead, lead]


def test_every_subsection_knows_the_heading_that_it_stands_under():
    headings = [("Summary", 2), ("Aim", 3), ("Outcome", 3), ("Method", 2)]
    blocks = [block for text, level in headings for block in (Heading(text, level), Paragraph(f"On the {text}."))]
    assert [one.heading for one in passages(*blocks)] == ["Summary", "Summary › Aim", "Summary › Outcome", "Method"]
