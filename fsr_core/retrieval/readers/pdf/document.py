"""PDF."""

from collections import Counter
from contextlib import closing, suppress
from dataclasses import replace
from itertools import pairwise

import pypdfium2

from fsr_core.errors import UnreadableError
from fsr_core.retrieval.readers import limits
from fsr_core.retrieval.readers.blocks import Block, Content, Paragraph, Part, notices
from fsr_core.retrieval.readers.layout import blocks_of_pages
from fsr_core.retrieval.readers.lines import Line, ends_sentence, runs_on, unwrap
from fsr_core.retrieval.readers.margins import without_margins
from fsr_core.retrieval.readers.metadata import published_on
from fsr_core.retrieval.readers.pdf import ocr, titles
from fsr_core.retrieval.readers.pdf.broken_words import mend_headings, mend_hyphens
from fsr_core.retrieval.readers.pdf.glyphs import PDFIUM
from fsr_core.retrieval.readers.pdf.page import PageContent, read_page
from fsr_core.retrieval.readers.pictures import PICTURE, with_own_picture
from fsr_core.text.sentences import sentences
from fsr_core.workspace.tables import Table

SCAN_PIXELS = 2000


def read_pdf(data: bytes) -> Content:
    metadata, pages, unread = _load(data)
    if unread and not any(pages):
        advice = "" if limits.ocr_installed() else f"; to read scans, install OCR with {ocr.INSTALL}"
        raise UnreadableError(f"no page has text that could be read, starting with {unread[0]}{advice}")
    mend_hyphens(pages)
    mend_headings(pages)
    heights: Counter[float] = Counter()
    for line in (line for lines in pages for line in lines):
        heights[round(line.height, 1)] += len(line.text)
    body_height = max(heights, key=heights.__getitem__, default=1)
    blocks = list(blocks_of_pages(without_margins(pages, body_height), body_height))
    for above, below in pairwise(blocks):
        if above and below:
            _carry_over(above, below)
    cover = next(filter(None, pages), [])
    front = "\n".join([metadata.get("Subject", ""), metadata.get("Title", ""), *(line.text for line in cover)])
    return Content(
        [Part(page, f"page {n}") for n, page in enumerate(blocks, 1)],
        titles.title_of(metadata.get("Title", "").strip(), cover, body_height),
        published=published_on(front, "\n".join(line.text for lines in pages[-3:] for line in lines)),
        unread=tuple(unread),
        authors=titles.authors_of(metadata.get("Author", ""), cover),
    )


def _load(data: bytes) -> tuple[dict[str, str], list[list[Line]], list[str]]:
    with PDFIUM:
        try:
            pdf = pypdfium2.PdfDocument(data)
        except pypdfium2.PdfiumError as error:
            locked = error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY)
            reason = "encrypted; save a copy without the password" if locked else "damaged or cut short"
            raise UnreadableError(f"the PDF is {reason}") from error
        pdf.init_forms()
        count = len(pdf)
    try:
        limits.check(count, limits.PAGES, "pages")
        read = [_page(pdf, n) for n in range(count)]
        metadata = {}
        with PDFIUM, suppress(UnicodeDecodeError):
            metadata = {key: pdf.get_metadata_value(key) for key in ("Title", "Subject", "Author")}
    finally:
        with PDFIUM:
            pdf.close()
    pictured = with_own_picture([page.pictures for page in read])
    reasons = [[*page.left_out, *[PICTURE] * has] for page, has in zip(read, pictured, strict=True)]
    return metadata, [page.lines for page in read], notices("page", reasons)


def _page(pdf: pypdfium2.PdfDocument, number: int) -> PageContent:
    """The lock is held a page at a time, and not during OCR."""
    try:
        with PDFIUM, closing(pdf[number]) as page:
            typed = read_page(page)
            if not typed.looks_scanned:
                return typed
            if not limits.ocr_installed():
                return PageContent(typed.lines, ["scanned"])
            scale = SCAN_PIXELS / max(page.get_size())
            with closing(page.render(scale=scale)) as bitmap:
                image = bitmap.to_numpy().copy()
    except pypdfium2.PdfiumError:
        return PageContent([], ["damaged"])
    try:
        seen = ocr.recognise(image, scale)
    except ImportError as error:  # OpenCV needs system libraries that a server may lack
        return PageContent(typed.lines, [f"scanned, and OCR could not load: {error}"])
    # A title over a photograph is better as the PDF spells it.
    if sum(len(line.text) for line in seen) > sum(len(line.text) for line in typed.lines) * 1.3:
        return PageContent(seen)
    return typed if typed.lines else PageContent([], ["a picture with no legible text"])


def _carry_over(above: list[Block], below: list[Block]) -> None:
    """A sentence that runs over the page is finished where it starts, and a table keeps its header."""
    last, first = above[-1], below[0]
    if isinstance(last, Paragraph) and isinstance(first, Paragraph):
        if not ends_sentence(last.text) and (len(last.text) > 80 or runs_on(last.text, first.text)):
            end, *rest = sentences(first.text)
            above[-1] = Paragraph(unwrap([last.text, end.strip()]), runs_over=True)
            below[:1] = [Paragraph("".join(rest))] if rest else []
    elif isinstance(last, Table) and isinstance(first, Table) and not first.lead:
        same_width = max(map(len, first.rows)) == len(last.header)
        if same_width and first.header in ((), last.header):
            below[0] = replace(first, lead=last.lead, header=last.header)
