"""Text in its background's colour, pictures and conditional formats, in each Office format."""

import io

import docx
import pptx
import pytest
import xlwt
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from PIL import Image
from pptx.dml.color import RGBColor
from pptx.enum.dml import MSO_THEME_COLOR
from pptx.util import Pt

from fsr_core.retrieval.readers import read
from fsr_core.retrieval.readers.office.drawings import IN_FRONT
from tests.retrieval.readers.test_office import saved
from tests.retrieval.readers.test_sheets import workbook
from tests.retrieval.readers.test_word_as_seen import run

WHITE, NAVY = RGBColor(255, 255, 255), RGBColor(0, 0, 128)


def seen(data):
    document = read(data, "file")
    return "\n".join(passage.text for passage in document.passages), document.unread


def image(colour="red"):
    Image.new("RGB", (400, 300), colour).save(made := io.BytesIO(), "png")
    return made


def paint(thing, colour):
    thing.fill.solid()
    setattr(thing.fill.fore_color, "rgb" if isinstance(colour, RGBColor) else "theme_color", colour)


@pytest.mark.parametrize(
    ("ink", "on", "ground", "is_seen"),
    [
        (WHITE, "nothing", None, False),
        (MSO_THEME_COLOR.BACKGROUND_1, "nothing", None, False),
        (None, "box", RGBColor(0, 0, 0), False),
        *((NAVY, on, NAVY, False) for on in ("box", "panel", "slide", "master")),
        *((WHITE, on, NAVY, True) for on in ("box", "panel", "slide", "master", "picture")),
    ],
)
def test_text_on_a_slide_is_left_out_where_it_has_the_colour_behind_it(ink, on, ground, is_seen):
    deck = pptx.Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[5])
    slide.shapes.title.text = "Rent"
    if on == "picture":
        slide.shapes.add_picture(image(), 0, Pt(190), Pt(120))
    panel = slide.shapes.add_shape(1, 0, Pt(190), Pt(200), Pt(90)) if on == "panel" else None
    box = slide.shapes.add_textbox(Pt(10), Pt(200), Pt(100), Pt(30))
    box.text = "We would take 390."
    if ink:
        paint(box.text_frame.paragraphs[0].runs[0].font, ink)
    if behind := {"box": box, "panel": panel, "slide": slide.background, "master": deck.slide_master.background}.get(
        on
    ):
        paint(behind, ground)
    words, unread = seen(saved(deck))
    assert ("390" in words, unread) == (is_seen, () if is_seen else ("slide 1 (hidden text)",))


def test_text_under_a_later_shape_is_left_out():
    deck = pptx.Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[5])
    slide.shapes.title.text = "Rent"
    slide.shapes.add_textbox(Pt(10), Pt(200), Pt(100), Pt(30)).text = "We would take 390."
    paint(slide.shapes.add_shape(1, 0, Pt(190), Pt(200), Pt(90)), NAVY)
    assert seen(saved(deck)) == ("Rent", ("slide 1 (hidden text)",))


@pytest.mark.parametrize(
    ("cover", "width", "is_named"), [("box", 30, True), ("picture", 200, True), ("picture", 20, False)]
)
def test_a_slide_says_so_where_part_of_its_text_may_be_covered(cover, width, is_named):
    deck = pptx.Presentation()
    shapes = deck.slides.add_slide(deck.slide_layouts[6]).shapes
    shapes.add_textbox(Pt(10), Pt(200), Pt(150), Pt(30)).text = "We would take 390."
    if cover == "box":
        paint(shapes.add_shape(1, Pt(100), Pt(200), Pt(width), Pt(30)), WHITE)
    else:
        shapes.add_picture(image(), Pt(10), Pt(200), Pt(width), Pt(30))
    assert seen(saved(deck)) == ("We would take 390.", (f"slide 1 ({IN_FRONT})",) * is_named)


@pytest.mark.parametrize(("wrap", "behind", "is_named"), [("None", 0, True), ("None", 1, False), ("Square", 0, False)])
def test_a_word_file_says_so_where_a_shape_floats_in_front_of_its_text(wrap, behind, is_named):
    made = docx.Document()
    box = '<a:prstGeom prst="rect"/><a:solidFill><a:srgbClr val="FFFFFF"/></a:solidFill>'
    shape = '<wsp xmlns="http://schemas.microsoft.com/office/word/2010/wordprocessingShape">'
    shape = f"<a:graphic><a:graphicData>{shape}<spPr>{box}</spPr></wsp></a:graphicData></a:graphic>"
    anchor = f'<wp:anchor behindDoc="{behind}"><wp:wrap{wrap}/>{shape}</wp:anchor>'
    drawing = parse_xml(f"<w:drawing {nsdecls('w', 'wp', 'a')}>{anchor}</w:drawing>")
    made.add_paragraph().add_run("We would take 390.")._r.append(drawing)
    assert seen(saved(made)) == ("We would take 390.", (IN_FRONT,) * is_named)


def test_a_cell_under_a_shape_is_left_out_and_one_that_may_show_is_named():
    def fill(book, sheet):
        sheet.write_column("A1", ["Rent 455", "Floor 390", "Fee 3"])
        sheet.insert_textbox("A2", "", {"width": 64, "height": 25, "fill": {"color": "white"}})
        sheet.insert_textbox("A1", "", {"width": 64, "height": 20, "fill": {"none": True}})

    unread = ("sheet Sales, cell A2 (hidden text)", f"sheet Sales, cell A3 ({IN_FRONT})")
    assert seen(workbook(fill)) == ("Rent 455\nFee 3", unread)


def test_a_slides_picture_is_named_unless_it_is_small_or_on_every_slide():
    deck = pptx.Presentation()
    for width, colour in ((60, "green"), (300, "blue"), (60, "black")):
        slide = deck.slides.add_slide(deck.slide_layouts[5])
        slide.shapes.title.text = colour
        slide.shapes.add_picture(image(), 0, Pt(150), Pt(400))
        slide.shapes.add_picture(image(colour), 0, Pt(150), Pt(width))
    assert seen(saved(deck))[1] == ("slide 2 (a picture)",)


@pytest.mark.parametrize(
    ("look", "fill", "is_seen"),
    [
        ('<w:color w:val="FEFEFE"/>', "auto", False),
        ('<w:color w:val="000080"/>', "000080", False),
        ('<w:highlight w:val="black"/>', "auto", False),
        ('<w:color w:val="FFFFFF"/>', "000080", True),
        ("", "000000", True),
    ],
)
def test_text_in_a_word_table_is_left_out_where_it_has_the_colour_behind_it(look, fill, is_seen):
    made = docx.Document()
    made.add_paragraph("The rent is 455.")
    cell = made.add_table(1, 1).cell(0, 0)._tc
    cell.get_or_add_tcPr().append(parse_xml(f'<w:shd {nsdecls("w")} w:val="clear" w:fill="{fill}"/>'))
    cell.append(parse_xml(f"<w:p {nsdecls('w')}>{run('We would take 390.', look)}</w:p>"))
    words, unread = seen(saved(made))
    assert ("390" in words, unread) == (is_seen, () if is_seen else ("hidden text",))


@pytest.mark.parametrize(("width", "unread"), [(300, ("a picture",)), (60, ())])
def test_a_word_files_picture_is_named_unless_it_is_small(width, unread):
    made = docx.Document()
    made.add_paragraph("Sales are charted below.")
    made.add_picture(image(), Pt(width))
    assert seen(saved(made))[1] == unread


def test_cells_in_their_backgrounds_colour_and_a_sheets_picture_are_named():
    def fill(book, sheet):
        sheet.write("A1", "Shown", book.add_format({"font_color": "white", "bg_color": "navy"}))
        sheet.write("A2", 390, book.add_format({"font_color": "navy", "bg_color": "navy"}))
        sheet.write("A3", 391, book.add_format({"bg_color": "black"}))
        sheet.write_rich_string("A4", "Rent 455", book.add_format({"font_color": "white"}), " or 392")
        sheet.insert_image("D1", "chart.png", {"image_data": image()})

    unread = ("sheet Sales, 3 cells, A2, A3, A4 (hidden text)", "sheet Sales (a picture)")
    assert seen(workbook(fill)) == ("Shown\nRent 455", unread)


def test_white_cells_of_an_old_workbook_are_left_out_unless_they_are_filled():
    sheet = (book := xlwt.Workbook()).add_sheet("Sales")
    sheet.write(0, 0, "Shown", xlwt.easyxf("font: colour white; pattern: pattern solid, fore_colour blue"))
    sheet.write(1, 0, 390, xlwt.easyxf("font: colour white"))
    assert seen(saved(book)) == ("Shown", ("sheet Sales, cell A2 (hidden text)",))


OVER = {"type": "cell", "criteria": ">", "value": 1000}
GONE = {"type": "formula", "criteria": '=$A2="south"'}
UNKNOWN = {"type": "formula", "criteria": "=MOD(ROW(),2)=1"}


@pytest.mark.parametrize(
    ("rule", "look", "south", "notice"),
    [
        (OVER, {"num_format": '0.0,"k"'}, "468.9k", ""),
        (OVER, {"font_color": "white"}, "", "cell B3 (hidden text)"),
        (OVER, {"font_color": "white", "bg_color": "red"}, "468900", ""),
        (GONE, {"font_strikeout": True}, "", "cell B3 (struck-out text)"),
        (UNKNOWN, {"bg_color": "yellow"}, "468900", ""),
        (
            UNKNOWN,
            {"font_strikeout": True},
            "468900",
            "2 cells, B2, B3 (a conditional format that cannot be worked out",
        ),
    ],
)
def test_a_conditional_format_is_applied_or_said_to_be_beyond_telling(rule, look, south, notice):
    def fill(book, sheet):
        for number, row in enumerate([("Region", "Sales"), ("North", 500), ("South", 468_900)]):
            sheet.write_row(number, 0, row)
        sheet.conditional_format("B2:B9", rule | {"format": book.add_format(look)})

    words, unread = seen(workbook(fill))
    assert words.endswith(f"| North | 500 |\n| South | {south} |")
    assert "".join(unread).removeprefix("sheet Sales, ").partition(";")[0] == notice
