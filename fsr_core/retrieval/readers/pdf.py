import threading

import pypdfium2

from fsr_core.errors import UnreadableError
from fsr_core.retrieval.readers.blocks import Content, Part
from fsr_core.retrieval.readers.lines import blocks_of_text

_PDFIUM = threading.Lock()


def read_pdf(data: bytes, name: str) -> Content:
    with _PDFIUM:
        try:
            with pypdfium2.PdfDocument(data) as pdf:
                pages = [page.get_textpage().get_text_range() for page in pdf]
        except pypdfium2.PdfiumError as error:
            raise UnreadableError("the PDF is damaged or protected by a password") from error
    return Content([Part(blocks_of_text(text), f"page {n}") for n, text in enumerate(pages, 1)])
