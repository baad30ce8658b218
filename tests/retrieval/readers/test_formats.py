import io
import subprocess
import sys
import zipfile

import pytest

from fsr_core.errors import UnreadableError
from fsr_core.retrieval.readers import limits, read

COMPOUND = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(500)


def zipped(name, content="<broken"):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as package:
        package.writestr(name, content)
    return file.getvalue()


REFUSED = [
    (b"", "empty"),
    (b" \n\n", "no text"),
    (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not the kind of file that its name says"),
    (b"\0\1 startxref\n12\n%%EOF\n", "PDF is damaged"),
    (b"{\\rtf1 hello}", "RTF"),
    (zipped("notes.txt"), "not supported"),
    (zipped("word/document.xml")[:40], "cut short"),
    (zipped("word/document.xml"), "Word file is damaged"),
    (zipped("ppt/presentation.xml"), "PowerPoint file is damaged"),
    (zipped("xl/workbook.xml"), "Excel file is damaged"),
    (COMPOUND + "Workbook\0".encode("utf-16-le"), "Excel file is damaged"),
    (COMPOUND + "EncryptedPackage\0".encode("utf-16-le"), "encrypted"),
    (COMPOUND + "WordDocument\0".encode("utf-16-le"), "save it as DOCX"),
]


@pytest.mark.parametrize(("data", "reason"), REFUSED, ids=[reason for _, reason in REFUSED])
def test_a_refusal_names_its_cause(data, reason):
    with pytest.raises(UnreadableError, match=reason):
        read(data, "report.docx")


def test_a_package_that_unpacks_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 10_000)
    with pytest.raises(UnreadableError, match="20,000 bytes unpacked"):
        read(zipped("word/document.xml", " " * 20_000), "a.docx")


@pytest.mark.parametrize(
    ("text", "name", "kind"),
    [
        ("<!DOCTYPE html><p>An error page.</p>", "report.pdf", "html"),
        ("<table><tr><td>An export</td></tr></table>", "export.xls", "html"),
        ("# Notes\n\nSome words.", "download", "markdown"),
        ("A file starts with %PDF-1.4, as a rule.", "a.txt", "text"),
        ("First, we met.\nThen, we ate.\nLast, we left.", "a", "text"),
    ],
)
def test_the_content_decides_the_format(text, name, kind):
    assert read(text.encode(), name).format == kind


def test_the_name_is_the_last_resort_for_a_title():
    assert read(b"Sales rose.", "board_notes.TXT").title == "board notes"


def test_importing_loads_no_format_library():
    heavy = "{'pypdfium2', 'trafilatura', 'lxml', 'mammoth', 'pptx', 'chardet', 'rapidocr', 'numpy'}"
    script = f"import sys, fsr_core.retrieval.documents; print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
