"""Any document's bytes into passages. Each format's library is imported when that format is first met."""

from pathlib import PurePosixPath

from fsr_core.errors import UnreadableError
from fsr_core.retrieval.readers.blocks import Content, Heading, Part
from fsr_core.workspace.passages import Document, Format

VERSION = 0


def read(data: bytes, name: str, *, url: str = "", content_type: str = "") -> Document:
    import charset_normalizer

    from fsr_core.retrieval.readers.lines import blocks_of_text
    from fsr_core.retrieval.readers.splitting import split

    kind: Format
    if b"%PDF-" in data[:1024]:
        from fsr_core.retrieval.readers.pdf import read_pdf

        kind, content = "pdf", read_pdf(data, name)
    else:
        from fsr_core.retrieval.readers.markup import read_html, read_markdown

        best = charset_normalizer.from_bytes(data).best()
        if best is None:
            raise UnreadableError("not a supported format")
        text = str(best)
        if "<html" in text[:2000].lower() or "html" in content_type:
            kind, content = "html", read_html(text, url)
        elif name.lower().endswith(".md") or text.startswith("# "):
            kind, content = "markdown", read_markdown(text)
        else:
            kind, content = "text", Content([Part(blocks_of_text(text))])
    first = content.parts[0].blocks[:1]
    title = content.title or (first[0].text if first and isinstance(first[0], Heading) else PurePosixPath(name).stem)
    passages = tuple(split(content.parts, title))
    if not passages:
        raise UnreadableError("it holds no text")
    return Document(title, kind, passages, content.publisher, content.published, content.unread)
