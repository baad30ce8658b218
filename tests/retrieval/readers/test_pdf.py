from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fsr_core.errors import UnreadableError
from fsr_core.retrieval.readers import limits, read
from fsr_core.workspace.profiles.derivation import derive
from fsr_core.workspace.tables import Table
from tests.support.pdfs import pdf, scanned, text

PROSE = "The board met in the spring and agreed that the northern plant would stay open for another"


def tables(data):
    return [table for passage in read(data, "a.pdf").passages if (table := Table.parse(passage.text))]


def row(y, label, *values, step=80, **style):
    cells = [text(300 + step * n, y, value, **style) for n, value in enumerate(values) if value]
    return [text(40, y, label, **style), *cells] if label else cells


def statement(**style):
    header = [text(310, 100, "Three Months Ended", **style), text(470, 100, "Nine Months Ended", **style)]
    # TextCell by cell, as browsers print them.
    for n, (day, year) in enumerate([("June 25,", "2022"), ("June 26,", "2021")] * 2):
        header += [text(298 + 80 * n, 114, day, **style), text(305 + 80 * n, 125, year, **style)]
    return [
        text(40, 60, "Statement of operations", 14, bold=True, **style),
        text(40, 78, "(In millions)", **style),
        *header,
        text(40, 140, "Net sales:", **style),
        text(40, 153, "Products", **style),
        text(280, 153, "$", **style),
        *row(153, "", "63,355", "63,948", "245,241", "232,309", **style),
        text(40, 166, "Services sold to governments and", **style),
        *row(177, "to schools", "19,604", "", "(58,941)", "50,148", **style),
    ]


@pytest.mark.parametrize("sideways", [False, True])
def test_a_figure_stands_under_its_period_with_caption_and_unit(sideways):
    [table] = tables(pdf(statement(sideways=sideways)))
    assert table.lead == ("Statement of operations", "(In millions)")
    assert table.header[1:] == (
        "Three Months Ended June 25, 2022",
        "Three Months Ended June 26, 2021",
        "Nine Months Ended June 25, 2022",
        "Nine Months Ended June 26, 2021",
    )
    assert table.rows == (
        ("Net sales:", "", "", "", ""),
        ("Products", "$63,355", "63,948", "245,241", "232,309"),
        ("Services sold to governments and to schools", "19,604", "", "(58,941)", "50,148"),
    )


def test_the_first_line_of_one_name_is_not_spread_over_its_neighbours():
    page = [
        *row(100, "", "", "June 30,", ""),
        *row(111, "", "Added", "2022", "Other"),
        *row(125, "Cloud", "1,200", "3,400", "56"),
        *row(138, "Devices", "700", "800", "9"),
    ]
    assert tables(pdf(page))[0].header == ("", "Added", "June 30, 2022", "Other")


def test_a_day_set_flush_right_covers_both_its_years_but_not_the_change():
    page = [
        *row(100, "", "", "March 31,", ""),
        *row(111, "", "2023", "2022", "Change"),
        *row(125, "Cloud", "1,200", "1,000", "20 %"),
        *row(138, "Devices", "700", "800", "(13) %"),
    ]
    [table] = tables(pdf(page))
    assert table.header == ("", "March 31, 2023", "March 31, 2022", "Change")
    assert table.rows[1] == ("Devices", "700", "800", "(13)%")


def test_a_footnote_mark_does_not_become_a_digit():
    page = [*row(100, "", "2023", "2022"), *row(113, "Cloud", "1,200"), text(325.5, 109, "4", 6)]
    page += [*row(113, "", "", "900"), *row(126, "Devices", "700", "800")]
    assert tables(pdf(page))[0].rows[0] == ("Cloud", "1,200^4", "900")


def test_a_table_keeps_its_header_on_the_next_page():
    first = [*row(700, "", "2023", "2022"), *row(713, "Cloud", "12", "10"), *row(726, "Devices", "7", "8")]
    second = [*row(50, "Games", "31", "42"), *row(63, "Search", "55", "66")]
    assert [table.header for table in tables(pdf(first, second))] == [("", "2023", "2022")] * 2


def test_running_lines_go_and_a_sentence_over_two_pages_stays_whole():
    bodies = [PROSE, "three years. Nobody objected.", "Costs fell in the south."]
    pages = [
        [text(40, 30, "Fictional Works annual review"), text(40, 100, body), text(40, 760, f"Form 3-A | Page {n}")]
        for n, body in enumerate(bodies, 1)
    ]
    assert [(passage.pages, passage.text) for passage in read(pdf(*pages), "a.pdf").passages] == [
        ((1, 2), f"{PROSE} three years."),
        ((2,), "Nobody objected."),
        ((3,), "Costs fell in the south."),
    ]


def test_wrapped_lines_and_broken_words_are_joined_under_their_heading():
    lines = [f"{PROSE} gen-", "eration of workers."]
    page = [text(40, 80, "Outlook", bold=True), *(text(40, 100 + 12 * n, line) for n, line in enumerate(lines))]
    [passage] = read(pdf(page), "a.pdf").passages
    assert (passage.heading, passage.text) == ("Outlook", f"{PROSE} generation of workers.")


@pytest.mark.parametrize("stated", ["", "0000123-22-000070", "Microsoft Word - draft3.doc"])
def test_a_title_names_who_and_which_period_when_the_metadata_does_not(stated):
    page = [
        text(200, 60, "Interim Report", 20),
        text(200, 90, "For the quarter ended 31 March 2024"),
        text(200, 120, "Fictional Works plc"),
        text(200, 150, "Published on May 2, 2024"),
    ]
    profile = derive(read(pdf(page, title=stated), "download"))
    assert profile.title == "Fictional Works plc: Quarterly report, ended March 31, 2024"
    assert (profile.subject, profile.published) == ("Fictional Works plc", "2024-05-02")


def test_the_file_name_tells_apart_a_series_with_one_title():
    data = pdf([text(40, 60, "Market Outlook", 20), text(40, 100, f"{PROSE} year. Dated 01/02/2024.")])
    document = read(data, "outlook_2024_Q1.pdf")
    assert (document.title, document.published) == ("Market Outlook (outlook 2024 Q1)", "")


def test_a_pdf_is_known_by_its_content_whatever_the_address_and_the_header_say():
    data = pdf([text(40, 60, "Sales rose 4%.")])
    document = read(data, "x", url="https://example.org/x?download=1", content_type="text/html")
    assert (document.format, document.passages[0].text) == ("pdf", "Sales rose 4%.")


@pytest.mark.parametrize(
    ("data", "reason"),
    [(pdf([], encrypted=True), "encrypted"), (pdf([])[:60], "damaged"), (pdf([]), "no text")],
    ids=["encrypted", "cut", "blank"],
)
def test_an_unreadable_pdf_gives_its_reason(data, reason):
    with pytest.raises(UnreadableError, match=reason):
        read(data, "a.pdf")


def test_too_many_pages_are_refused():
    with pytest.raises(UnreadableError, match="5,001 pages, and the limit is 5,000"):
        read(pdf(*[[]] * (limits.PAGES + 1)), "a.pdf")


def test_without_ocr_a_scan_is_named_and_never_taken_as_empty(monkeypatch):
    monkeypatch.setattr(limits, "ocr_installed", lambda: False)
    typed = pdf([text(40, 60, "Sales rose 4%.")])
    assert read(scanned(typed, after=typed), "a.pdf").unread == ("page 2 (scanned)",)
    with pytest.raises(UnreadableError, match=r"scanned.*\[ocr\]"):
        read(scanned(typed), "a.pdf")


@pytest.mark.skipif(not limits.ocr_installed(), reason="needs the ocr extra")
def test_with_ocr_a_scanned_table_is_read():
    page = [*row(100, "", "2023", "2022"), *row(118, "Cloud", "1,250", "980"), *row(136, "Devices", "734", "815")]
    [table] = tables(scanned(pdf(page)))
    assert (table.header, table.rows) == (("", "2023", "2022"), (("Cloud", "1,250", "980"), ("Devices", "734", "815")))


def test_many_threads_read_the_same():
    data = pdf(*[statement()] * 2)
    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(lambda _: read(data, "a.pdf"), range(64))) == {read(data, "a.pdf")}


WORDS = ["2022", "June 25,", "1,200", "$", "(5)", "%", "Total", "Net sales:", "(In millions)", "and", "Change", "1"]
PIECES = st.tuples(st.integers(1, 9), st.integers(4, 20), st.sampled_from(WORDS), st.sampled_from([6, 10, 10, 14]))


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(st.lists(PIECES, max_size=60), st.booleans())
def test_no_layout_loses_the_prose_around_it(pieces, in_order):
    pieces = sorted(pieces, key=lambda piece: piece[1::-1]) if in_order else pieces
    page = [*(text(x * 55, y * 12, words, size) for x, y, words, size in pieces), text(40, 500, f"{PROSE} year.")]
    assert any(f"{PROSE} year." in passage.text for passage in read(pdf(page), "a.pdf").passages)


def test_a_header_in_larger_type_than_its_figures_is_still_the_header():
    head = [
        text(296, 112, "2031", 13),
        text(376, 112, "2030", 13),
        text(456, 98, "Net", 13),
        text(456, 112, "rise", 13),
    ]
    body = [*row(130, "Boots", "1,200", "1,000", "20%"), *row(144, "Coats", "3,300", "3,000", "10%")]
    (table,) = tables(pdf([text(40, 60, "Northern region", 20), *head, *body]))
    assert table.header == ("", "2031", "2030", "Net rise")


def test_names_that_stand_close_are_parted_where_their_words_stand_closer():
    names = [(300, "Year"), (321.5, "2031"), (348.5, "Year"), (370, "2030"), (420, "Change")]
    body = [
        [text(40, y, "Boots"), text(315, y, "1,200"), text(365, y, "1,000"), text(425, y, "20%")] for y in (130, 144)
    ]
    (table,) = tables(pdf([*(text(x, 112, f"{word} ") for x, word in names), *body[0], *body[1]]))
    assert table.header == ("", "Year 2031", "Year 2030", "Change")
