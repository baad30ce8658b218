"""The files of a DOCX. python-docx has no call for footnotes, links or numbering, so the XML is written here."""

import io
import zipfile
from html import escape
from importlib.resources import files
from string import Template

from fsr_core.export.house_style import HouseStyle
from fsr_core.export.tree import printable
from fsr_core.export.word import xml
from fsr_core.export.word.body import Body, PageSize
from fsr_core.export.word.direction import with_directions
from fsr_core.export.word.sections import with_pages
from fsr_core.export.word.template import WordTemplate
from fsr_core.report.composition import Report

_PARTS = {
    "[Content_Types].xml": "content_types.xml",
    "_rels/.rels": "package_links.xml",
    "docProps/core.xml": "properties.xml",
    "word/_rels/document.xml.rels": "document_links.xml",
    **{
        f"word/{name}.xml": f"{name}.xml"
        for name in ("document", "styles", "numbering", "footnotes", "footer", "settings")
    },
}
_EAST_ASIAN = {"ja": ("ja-JP", "Yu Gothic"), "ko": ("ko-KR", "Malgun Gothic")}
_PAPERS = {"a4": (11906, 16838), "letter": (12240, 15840)}
_MARGIN = 1418


def write(report: Report, style: HouseStyle) -> bytes:
    template, (width, height) = WordTemplate(style.template) if style.template else None, _PAPERS[style.paper]
    own_page = PageSize(width - 2 * _MARGIN, height - 2 * _MARGIN, numbers_headings=True)
    page = PageSize(*template.text_widths, template.numbers_headings) if template else own_page
    body = Body(report, page, style)
    code = report.labels.code
    east_asian, font = _EAST_ASIAN.get(code, ("zh-CN", "Microsoft YaHei"))
    values = {
        "body": body.text(),
        "footnotes": "".join(body.footnotes.values()),
        "lists": "".join(body.lists),
        "pictures": "".join(xml.picture_link(n) for n in range(1, len(body.pictures) + 1)),
        "title": escape(printable(report.title)),
        "author": escape(printable(style.author)),
        "footer": xml.run(" · ".join(filter(None, [style.author, report.title])) + "\t"),
        "language": "en" if code in ("zh", "ja", "ko", "he", "ar") else code,
        "right_to_left": "he-IL" if code == "he" else "ar-SA",
        "east_asian": east_asian,
        "east_asian_font": font,
        "dark": style.dark[1:],
        "accent": style.accent[1:],
        "tint": style.tint[1:],
        "width": width,
        "height": height,
        "margin": _MARGIN,
        "text_width": page.width,
    }
    folder = files("fsr_core.export") / "templates" / "word"
    parts = {
        name: Template((folder / file).read_text(encoding="utf-8")).substitute(values).encode()
        for name, file in _PARTS.items()
    }
    parts |= {f"word/media/picture-{n}.png": picture for n, picture in enumerate(body.pictures, 1)}
    for name in ("word/document.xml", "word/footnotes.xml", "word/footer.xml"):
        parts[name] = with_directions(parts[name], report.right_to_left)
    parts = template.dress(parts) if template else parts
    parts["word/document.xml"] = with_pages(parts["word/document.xml"])
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in parts.items():
            archive.writestr(name, data)
    return buffer.getvalue()
