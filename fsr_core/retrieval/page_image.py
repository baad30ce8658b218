"""A page of an archived PDF as a picture."""

import io
from contextlib import closing
from pathlib import Path

import pypdfium2

from fsr_core.errors import FsrError
from fsr_core.retrieval.readers.pdf.glyphs import PDFIUM

LONGEST_SIDE = 1700


def page_image(pdf: Path, number: int) -> bytes:
    """A JPEG. Pages count from 1."""
    picture = io.BytesIO()
    try:
        with (
            PDFIUM,
            closing(pypdfium2.PdfDocument(pdf)) as document,
            closing(_with_forms(document)[number - 1]) as page,
            closing(page.render(scale=LONGEST_SIDE / max(page.get_size()))) as bitmap,
        ):
            bitmap.to_pil().convert("RGB").save(picture, "JPEG", quality=85)
    except (OSError, pypdfium2.PdfiumError):
        raise FsrError(f"Page {number} cannot be shown: the original PDF is missing or damaged.") from None
    return picture.getvalue()


def _with_forms(document: pypdfium2.PdfDocument) -> pypdfium2.PdfDocument:
    document.init_forms()
    return document
