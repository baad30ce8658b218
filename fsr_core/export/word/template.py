"""A firm's Word template: its styles, header, footer and page, and nothing of the text that it holds."""

import io
import posixpath
import zipfile
import zlib
from copy import deepcopy
from urllib.parse import unquote

from lxml import etree

from fsr_core.errors import FsrError
from fsr_core.export.word.elements import Element, W, parsed, value, written
from fsr_core.export.word.sections import MARGINALS, last_section, text_widths
from fsr_core.export.word.styles import StyleMerge, styles_by_name

_R = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"
_TYPES, _DOCUMENT, _LINKS = "[Content_Types].xml", "word/document.xml", "word/_rels/document.xml.rels"
_MOST_BYTES = 100 * 2**20
_DAMAGED = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, SyntaxError, LookupError, ValueError, OverflowError)
_NOT_WORD = "The template is not a Word file that can be read. Save it in Word as .docx or .dotx, without a password."


class WordTemplate:
    def __init__(self, data: bytes) -> None:
        """Raises FsrError for a file that is no Word document or template."""
        try:
            self._files = _unpacked(data)
            self._main = self._linked("", "officeDocument")[0]
            self._types = parsed(self._files[_TYPES])
            self._document = parsed(self._files[self._main])
            if self._document.tag != f"{W}document":
                raise FsrError(_NOT_WORD)
            self._styles, self._numbering, self._settings = map(self._part, ("styles", "numbering", "settings"))
            self._page = last_section(self._document)
            links = {link.get("Id"): link for link in self._links(self._main)}
            marginals = {mark.get(f"{_R}id") for mark in self._page.iter(*MARGINALS)}
            self._kept = [links[id] for id in sorted(marginals)]
            self._kept += [link for link in links.values() if _kind(link) in ("theme", "fontTable")]
            self._carried = self._with_their_links([_target(self._main, link) for link in self._kept])
            for name in self._linked(self._main, "numbering"):  # for bullets that are pictures
                self._carried |= self._with_their_links([name])
            self.text_widths = text_widths(self._page)
        except _DAMAGED:
            raise FsrError(_NOT_WORD) from None

    @property
    def numbers_headings(self) -> bool:
        heading = styles_by_name(self._styles).get("heading 1")
        return heading is not None and value(heading, "pPr/numPr/numId") not in ("", "0")

    def dress(self, own: dict[str, bytes]) -> dict[str, bytes]:
        """The files of a report, in the template's look."""
        names = (
            _TYPES,
            _LINKS,
            *(f"word/{n}.xml" for n in ("document", "footnotes", "styles", "numbering", "settings")),
        )
        types, links, document, footnotes, styles, numbering, settings = (parsed(own[name]) for name in names)
        merge = StyleMerge(deepcopy(self._styles), deepcopy(self._numbering), self._table_style())
        merge.take(styles, numbering, [document, footnotes])

        page = deepcopy(self._page)
        for mark in page.iter(*MARGINALS):
            mark.set(f"{_R}id", f"firm-{mark.get(f'{_R}id')}")
        document[0].replace(document[0][-1], page)
        links.remove(links.find("*[@Id='footer']"))
        types.remove(types.find("*[@PartName='/word/footer.xml']"))
        for link in self._kept:
            target = posixpath.relpath(_target(self._main, link), "word")
            etree.SubElement(links, link.tag, Id=f"firm-{link.get('Id')}", Type=link.get("Type"), Target=target)
        for name in self._carried:
            if name not in names and not name.endswith(".rels"):
                etree.SubElement(types, types[-1].tag, PartName=f"/{name}", ContentType=self._type_of(name))
        settings[:0] = map(deepcopy, self._settings.iter(f"{W}mirrorMargins", f"{W}evenAndOddHeaders"))

        changed = (types, links, document, footnotes, merge.styles, merge.numbering, settings)
        kept = {name: data for name, data in own.items() if name != "word/footer.xml"}
        return kept | self._carried | dict(zip(names, map(written, changed), strict=True))

    def _table_style(self) -> str:
        """The one that it sets for new tables, or else that of its first table."""
        return value(self._settings, "defaultTableStyle") or value(self._document, "body/tbl/tblPr/tblStyle")

    def _links(self, name: str) -> list[Element]:
        data = self._files.get(_links_file(name))
        return [link for link in parsed(data) if link.get("TargetMode") != "External"] if data else []

    def _linked(self, name: str, kind: str) -> list[str]:
        return [_target(name, link) for link in self._links(name) if _kind(link) == kind]

    def _part(self, kind: str) -> Element:
        found = self._linked(self._main, kind)
        return parsed(self._files[found[0]]) if found else etree.Element(W + kind, nsmap={"w": W[1:-1]})

    def _with_their_links(self, names: list[str]) -> dict[str, bytes]:
        """Such as a header's logo. What only the template's own text uses stays behind."""
        found: dict[str, bytes] = {}
        while names:
            if (name := names.pop()) not in found and name != self._main:
                found[name] = self._files[name]
                found |= {file: self._files[file] for file in [_links_file(name)] if file in self._files}
                names += (_target(name, link) for link in self._links(name))
        return found

    def _type_of(self, name: str) -> str:
        known = {
            (one.get("PartName") or one.get("Extension", "")).lower(): one.get("ContentType") for one in self._types
        }
        return str(known.get(f"/{name}".lower()) or known.get(name.rpartition(".")[2].lower(), "application/xml"))


def _unpacked(data: bytes) -> dict[str, bytes]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        entries = archive.infolist()
        plain = all(entry.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for entry in entries)
        if not plain or sum(entry.file_size for entry in entries) > _MOST_BYTES:
            raise FsrError("The template unpacks to too much, or is unusually compressed. Save it again in Word.")
        return {entry.filename.replace("\\", "/"): archive.read(entry) for entry in entries}


def _kind(link: Element) -> str:
    return str(link.get("Type", "")).rpartition("/")[2]


def _target(source: str, link: Element) -> str:
    return posixpath.normpath(posixpath.join("/", posixpath.dirname(source), unquote(link.get("Target", "")))).lstrip(
        "/"
    )


def _links_file(name: str) -> str:
    return posixpath.join(posixpath.dirname(name), "_rels", f"{posixpath.basename(name)}.rels")
