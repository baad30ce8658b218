import lxml.html
import pypdfium2
from lxml import etree

from fsr_core.export.formats import export
from tests.support.exports import part

HEBREW = """Acme Group היא חברה שמעסיקה עובדים רבים בשלושה מפעלים ברחבי הארץ.

> The board met in Leeds [S2.1].

| מוצר | שינוי |
|-|-|
| משאבות | -4% |
"""


def test_each_block_runs_in_its_own_direction_in_every_format(research):
    workspace = research(HEBREW, title="מה היו הכנסות החברה?")
    page = lxml.html.fromstring(export(workspace, "html"))

    def direction(words):
        return page.xpath(f"(//section//*[contains(text(), '{words}')])[1]/ancestor-or-self::*/@dir")[-1]

    assert [direction(words) for words in ("Acme Group", "The board", "משאבות", "-4%")] == ["rtl", "ltr", "rtl", "ltr"]

    document = etree.fromstring(part(export(workspace, "docx"), "word/document.xml"))
    paragraphs = {"".join(one.itertext()): one for one in document.iter("{*}p")}
    hebrew, english = (next(p for text, p in paragraphs.items() if text.startswith(x)) for x in ("Acme G", "The board"))
    assert [one.find(".//{*}bidi") is not None for one in (hebrew, english, paragraphs["-4%"])] == [True, False, False]
    assert [run.find(".//{*}rtl") is not None for run in hebrew.iter("{*}r")] == [False, True]
    assert document.find(".//{*}bidiVisual") is not None

    assert export(workspace, "md").decode().startswith('<div dir="rtl">\n\n# מה')
    with pypdfium2.PdfDocument(export(workspace, "pdf")) as pdf:
        text, middle = pdf[0].get_textpage(), pdf[0].get_width() / 2
        left = {words: text.get_charbox(text.search(words).get_next()[0])[0] for words in ("Group", "board")}
    assert left["board"] < middle < left["Group"]
