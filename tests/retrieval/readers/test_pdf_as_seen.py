import pytest
import typst

from fsr_core.retrieval.readers import read
from fsr_core.retrieval.readers.cells import TextCell
from fsr_core.retrieval.readers.lines import Line
from fsr_core.retrieval.readers.pdf.direction import in_order
from fsr_core.workspace.tables import Table
from tests.retrieval.readers.test_pdf import PROSE, row, tables
from tests.support.pdfs import bar, pdf, text

DIGIT = 5.56
"""The width of one, at 10 points."""


def seen(*page, **options):
    document = read(pdf(page, **options), "a.pdf")
    return "\n".join(passage.text for passage in document.passages), document.unread


@pytest.mark.parametrize("drawn_last", [False, True])
@pytest.mark.parametrize(
    ("mark", "y", "written"), [("6", 96, "^6"), ("-3", 96, "^-3"), ("1,2", 96, "^1^2"), ("2", 102, "_2")]
)
def test_a_mark_in_running_prose_never_joins_its_number(mark, y, written, drawn_last):
    start, small = text(40, 100, "10"), text(40 + 2 * DIGIT, y, mark, 7)
    rest = [
        text(44 + (2 + 0.7 * len(mark)) * DIGIT, 100, "cells were found in each litre of the water that was"),
        text(40, 112, "tested."),
    ]
    words, _ = seen(*([start, *rest, small] if drawn_last else [start, small, *rest]))
    assert words == f"10{written} cells were found in each litre of the water that was tested."


@pytest.mark.parametrize("by", ["a rule", "a reviewer"])
def test_struck_digits_are_left_out_and_underlined_ones_stay(by):
    left, right = 40 + DIGIT, 40 + 3 * DIGIT
    page = [text(40, 100, "$4055 a night."), bar(right, right + 2 * DIGIT, 101)]
    note = f"/Subtype /StrikeOut /Rect [0 0 1 1] /QuadPoints [{left} 700 {right} 700 {left} 690 {right} 690]"
    found = seen(*page, bar(left, right, 97)) if by == "a rule" else seen(*page, annotations=[note])
    assert found == ("$55 a night.", ("page 1 (struck-out text)",))


@pytest.mark.parametrize("rule", [[bar(20, 500, 97)], [bar(40, 62, 97), bar(30, 90, 80, 40, grey=0.9)]])
def test_a_grid_line_or_a_rule_that_was_painted_over_strikes_nothing(rule):
    assert seen(*rule, text(40, 100, "4055")) == ("4055", ())


@pytest.mark.parametrize(
    "secret",
    [
        [text(40, 200, "We would take 390.", state="1 g")],
        [text(40, 200, "We would take 390.", state="3 Tr")],
        [text(40, 200, "We would take 390.", 0.5)],
        [text(700, 200, "We would take 390.")],
        [text(40, 200, "We would take 390."), bar(35, 140, 188, 17)],
        [text(40, 200, "We would take 390."), bar(35, 140, 188, 17, grey=1)],
        [bar(35, 140, 188, 17, grey=0.5), text(40, 200, "We would take 390.", state="0.5 g")],
        [text(40 + DIGIT * n, 200, letter, state="1 g") for n, letter in enumerate("abandoned")],
    ],
    ids=["white", "no ink", "tiny", "off the page", "blacked out", "whited out", "grey on grey", "letter by letter"],
)
def test_text_that_does_not_show_is_left_out_and_named(secret):
    assert seen(text(40, 100, "The rent is 455."), *secret) == ("The rent is 455.", ("page 1 (hidden text)",))


def test_a_figure_that_was_whited_out_and_typed_over_gives_way_to_the_new_one():
    page = [text(40, 100, "Rent: 4550"), bar(66, 95, 89, 15, grey=1), text(67, 100, "3900")]
    assert seen(*page) == ("Rent: 3900", ("page 1 (hidden text)",))


def patch(left, right, y, height, greys="ffff"):
    size = f"/W {len(greys) // 2} /H 1 /BPC 8"
    return f"q {right - left} 0 0 {height} {left} {792 - y - height} cm BI {size} /CS /G /F /AHx ID {greys}> EI Q"


@pytest.mark.parametrize("greys", ["ffff", "00ff" * 20], ids=["blank", "photograph"])
def test_a_figure_under_a_picture_gives_way_to_the_one_typed_on_it(greys):
    page = [text(40, 100, "Rent: 4550"), patch(66, 95, 89, 15, greys), text(67, 100, "3500")]
    assert seen(*page) == ("Rent: 3500", ("page 1 (hidden text)",))


def test_words_are_read_behind_a_scan_and_through_a_clear_picture():
    words = f"{PROSE} year. " * 2
    lines = [text(40, 100 + 12 * n, f"{PROSE} year.") for n in range(2)]
    clear = "q 300 0 0 100 30 650 cm BI /W 1 /H 1 /IM true /F /AHx ID ff> EI Q"
    for picture in (patch(0, 612, 0, 792, "00ff" * 300), clear):
        assert seen(*lines, picture)[0].split() == words.split()


def test_white_on_black_is_read_and_so_is_a_figure_that_runs_off_the_page():
    words, unread = seen(bar(35, 140, 88, 17), text(40, 100, "Sales rose.", state="1 g"), text(590, 200, "1,234,567"))
    assert (words, unread) == ("Sales rose.\n1,234,567", ())


def test_a_form_gives_its_values_and_boxes_beside_their_labels():
    fields = [
        "/Subtype /Widget /FT /Tx /T (a) /V ($4,820) /Rect [150 686 300 704]",
        "/Subtype /Widget /FT /Btn /T (b) /V /Off /AS /Off /Rect [40 660 50 670]",
        "/Subtype /Widget /FT /Btn /T (c) /V /Yes /AS /Yes /AP << /N << /Yes 6 0 R >> >> /Rect [40 648 50 658]",
    ]
    labels = [text(40, 100, "Turnover:"), text(56, 130, "Has been fined"), text(56, 142, "Is insured")]
    assert seen(*labels, annotations=fields)[0] == "Turnover: $4,820\n☐ Has been fined\n☒ Is insured"


def test_a_narrow_space_that_the_font_calls_a_line_feed_still_parts_words():
    page = "BT /R 10 Tf -2.2 Tw 40 700 Td (Sales of tea rose.) Tj ET"
    table = "1 beginbfchar <20> <000A> endbfchar"
    data = pdf([page], [table]).replace(b"/Encoding /WinAnsiEncoding", b"/ToUnicode 8 0 R".ljust(26), 1)
    assert read(data, "a.pdf").passages[0].text == "Sales of tea rose."


def test_letter_spaced_words_are_closed_up():
    assert seen(text(40, 100, "Harbour Works opened.", state="2.5 Tc"))[0] == "Harbour Works opened."
    assert seen(text(40, 100, "H a r b o u r   W o r k s"))[0] == "Harbour Works"


def test_a_table_drawn_column_by_column_from_the_bottom_is_read_by_rows():
    cells = [("Date", "Firm", "Town", "Kind", "Jobs", "State")]
    cells += [(f"0{n}/22/2015", f"Firm {n}", "Leeds", "Closure", f"{n}50", "Final") for n in range(1, 5)]
    page = [text(40 + 90 * x, 100 + 13 * y, cells[y][x], bold=not y) for x in range(6) for y in reversed(range(5))]
    assert tables(pdf(page)) == [Table((), cells[0], tuple(cells[1:]))]


def test_two_columns_of_prose_stay_apart():
    left, right = "the board met and it agreed that the plant", "a ship came in with the tea that was late"
    page = [text(x, 100 + 12 * n, words) for x, words in ((40, left), (320, right)) for n in range(4)]
    assert " ".join(seen(*page)[0].split()) == " ".join([left] * 4 + [right] * 4)


YEARS = row(100, "", "2023", "2022")
ROWS = [*row(113, "Cloud", "1,200", "1,000"), *row(126, "Devices", "1,700", "1,800")]


def test_a_page_number_that_is_drawn_first_leaves_the_page_in_order():
    body = [text(40, 60, f"{PROSE} year."), text(40, 86, "(In millions)"), *YEARS, *ROWS]
    body += [text(40, 160, f"{PROSE} year and it"), text(40, 172, "agreed.")]
    assert seen(text(200, 760, "162"), *body) == seen(*body, text(200, 760, "162"))
    assert tables(pdf([text(200, 760, "162"), *body]))[0].lead[-1] == "(In millions)"


def test_a_name_covers_the_columns_that_its_rule_covers():
    page = [text(380, 86, "Sales"), bar(295, 490, 89), text(540, 86, "Staff"), bar(535, 570, 89)]
    page += [*row(100, "", "2023", "2022", "2021", "2023"), *row(113, "North", *"1234"), *row(126, "South", *"5678")]
    assert tables(pdf(page))[0].header[1:] == ("Sales 2023", "Sales 2022", "Sales 2021", "Staff 2023")


def test_rows_under_a_later_title_keep_the_header_and_unit_above_unless_the_title_has_its_own_period():
    def second(title):
        more = [
            text(40, 220, title, bold=True),
            *row(233, "Leases", "1,300", "1,400"),
            *row(246, "Tax", "1,500", "1,600"),
        ]
        return tables(pdf([text(40, 86, "(In millions)"), *YEARS, *ROWS, *more]))[1]

    assert (second("Liabilities").header, second("Liabilities").lead[-1]) == (("", "2023", "2022"), "(In millions)")
    assert not any(second("Year ended June 30, 2019").header)


def test_a_header_at_the_foot_of_a_page_goes_with_its_rows_of_ranges():
    first = [text(40, 700, f"{PROSE} year."), *row(740, "", "Now", "April 2023", step=120)]
    second = [
        *row(50, "Sales", "~$660 - $667", "$650 to $660", step=120),
        *row(63, "Cash", ">$81", "$4.1 billion", step=120),
    ]
    [table] = tables(pdf(first, second))
    assert (table.header, table.rows[0]) == (("", "Now", "April 2023"), ("Sales", "~$660 - $667", "$650 to $660"))


def test_a_chapter_s_unit_stands_above_its_tables_of_money_until_the_chapter_ends():
    def page(words):
        return [text(40, 60, words), *YEARS, *row(113, "Cloud", "$1,200", "$900"), *row(126, words[:4], "700", "800")]

    said = "Unless otherwise noted, tabular dollars are in millions."
    found = tables(pdf(page(said), page(f"{PROSE} year."), page("Item 9. Other Matters")))
    assert [said in table.lead for table in found] == [True, True, False]


def test_a_link_to_the_contents_is_no_heading_wherever_it_stands():
    def page(n):
        link = text(40, 140 + 40 * n, "Table of Contents", bold=True)
        return [
            text(40, 100, f"{PROSE} {n} years."),
            link,
            text(40, 400, f"{PROSE} {n} months, as it had done before."),
        ]

    assert not any("Contents" in one.heading + one.text for one in read(pdf(*map(page, range(4))), "a.pdf").passages)


@pytest.mark.parametrize(
    "words",
    [
        "הכנסות החברה (בשקלים) עלו ב 12.5% מ -3^1 אל 1,500 בשנת 2024.",
        "החברה קנתה את Atlas Works בשנת 2023.",
        "ارتفعت إيرادات الشركة من 120 مليون دولار في 2023.",
    ],
)
def test_right_to_left_text_is_read_in_order(words):
    """Given as it stands on the page, from the left."""
    stands = words[::-1]
    for forwards in ("12.5%", "-3^1", "1,500", "2024", "2023", "120", "Atlas Works"):
        stands = stands.replace(forwards[::-1], forwards)
    assert in_order([Line([TextCell(stands, 0, 300)], 0)])[0].text == words


def test_a_right_to_left_table_has_its_labels_first():
    source = '#set text(lang: "he")\n#table(columns: 3, stroke: none, inset: 9pt, [סעיף], [2023], [2024], '
    [table] = tables(typst.compile(f"{source}[הכנסות], [120], [150], [רווח], [14], [19])".encode()))
    assert table == Table((), ("סעיף", "2023", "2024"), (("הכנסות", "120", "150"), ("רווח", "14", "19")))


def test_a_heading_s_loose_last_letter_is_joined_where_the_text_spells_the_word_so():
    page = [text(40, 80, "Balance Shee t", bold=True), text(40, 100, f"{PROSE} sheet and the balance sheet too.")]
    assert read(pdf(page), "a.pdf").passages[0].heading == "Balance Sheet"


def test_a_drawn_box_is_ticked_or_not_and_a_chart_s_key_is_neither():
    boxes = "q 40 691 9 9 re S 40 679 9 9 re S 40 679 m 49 688 l S Q"
    page = [
        boxes,
        bar(40, 49, 116, 9, grey=0.5),
        text(54, 100, "Fined."),
        text(54, 112, "Insured."),
        text(54, 124, "Sales."),
    ]
    assert seen(*page)[0].split() == ["☐", "Fined.", "☒", "Insured.", "Sales."]


@pytest.mark.parametrize("words", ["$1,200", "Sales"])
def test_a_table_s_square_spacer_on_a_rule_is_no_box(words):
    assert seen(bar(40, 49, 92, 9, grey=1), bar(30, 200, 100.5), text(51, 99, words))[0] == words


def test_rows_of_rough_figures_are_rows_and_no_header():
    rows = [("Sales", "$400 million", "$410 million"), ("Buybacks", "approximately $9 million", "no change")]
    rows += [("Tax rate", "about 24.6%", "up to 23.9%"), ("Outlays", "$40 million", "$45 million")]
    lines = enumerate([header := ("", "Less than 3 years", "More than 3 years"), *rows])
    page = [text(40 + 170 * x, 100 + 13 * y, cell, bold=not y) for y, cells in lines for x, cell in enumerate(cells)]
    assert tables(pdf(page)) == [Table((), header, tuple(rows))]


def test_a_compound_that_breaks_at_its_own_hyphen_keeps_it():
    lines = ["Sales of the new stores rose in each month of the twenty-six-", "week period, and costs fell."]
    assert "twenty-six-week" in seen(*(text(40, 100 + 12 * n, line) for n, line in enumerate(lines)))[0]


def test_a_picture_on_a_page_of_text_is_named_unless_it_is_a_logo_a_letterhead_or_a_backdrop():
    def picture(width, height, y, data="00"):
        return f"q {width} 0 0 {height} 30 {y} cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID ff{data}> EI Q"

    def page(number, *pictures):
        return [*pictures, *(text(40, 100 + 12 * n, f"{PROSE} {number} {n}") for n in range(3))]

    letterhead = picture(500, 60, 730)
    others = [picture(90, 90, 300, "0000"), picture(300, 200, 300, "000000"), picture(560, 700, 20, "00000000")]
    pages = [page(n, letterhead, other) for n, other in enumerate(others)]
    assert read(pdf(*pages), "a.pdf").unread == ("page 2 (a picture)",)
