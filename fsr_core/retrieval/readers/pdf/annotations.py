"""What was added on top of a page: the values of a form's fields, typed notes, and strikes."""

import ctypes
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import pypdfium2
from pypdfium2 import raw

from fsr_core.retrieval.readers.marks import TICKED, UNTICKED
from fsr_core.retrieval.readers.pdf.drawing import Box

_NOT_SHOWN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
_BOXES = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
_VALUES = (raw.FPDF_FORMFIELD_TEXTFIELD, raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX)
_PASSWORD = 1 << 13


@dataclass
class Annotations:
    values: list[tuple[str, Box]] = field(default_factory=list)
    strikes: list[Box] = field(default_factory=list)


def annotations_of(page: pypdfium2.PdfPage) -> Annotations:
    found = Annotations()
    for n in range(raw.FPDFPage_GetAnnotCount(page)):
        one = raw.FPDFPage_GetAnnot(page, n)
        kind = raw.FPDFAnnot_GetSubtype(one) if not raw.FPDFAnnot_GetFlags(one) & _NOT_SHOWN else None
        if kind == raw.FPDF_ANNOT_STRIKEOUT:
            found.strikes += _strikes(one)
        elif kind == raw.FPDF_ANNOT_FREETEXT:
            found.values.append((_string(partial(raw.FPDFAnnot_GetStringValue, one, b"Contents")), _box(one)))
        elif kind == raw.FPDF_ANNOT_WIDGET and page.formenv:
            found.values.append((_value(page.formenv, one), _box(one)))
        raw.FPDFPage_CloseAnnot(one)
    found.values = [(text, box) for text, box in found.values if text]
    return found


def _value(form: Any, one: Any) -> str:
    kind = raw.FPDFAnnot_GetFormFieldType(form, one)
    if kind in _BOXES:
        return TICKED if raw.FPDFAnnot_IsChecked(form, one) else UNTICKED
    if kind not in _VALUES or raw.FPDFAnnot_GetFormFieldFlags(form, one) & _PASSWORD:
        return ""
    # A list stores a code, and shows that option's label.
    options = range(raw.FPDFAnnot_GetOptionCount(form, one))
    chosen = (n for n in options if raw.FPDFAnnot_IsOptionSelected(form, one, n))
    labels = ", ".join(_string(partial(raw.FPDFAnnot_GetOptionLabel, form, one, n)) for n in chosen)
    return labels or _string(partial(raw.FPDFAnnot_GetFormFieldValue, form, one))


def _strikes(one: Any) -> Iterator[Box]:
    corners = raw.FS_QUADPOINTSF()
    for n in range(raw.FPDFAnnot_CountAttachmentPoints(one)):
        raw.FPDFAnnot_GetAttachmentPoints(one, n, corners)
        xs, ys = (corners.x1, corners.x2, corners.x3), (corners.y1, corners.y2, corners.y3)
        yield min(xs), (min(ys) + max(ys)) / 2, max(xs), (min(ys) + max(ys)) / 2


def _box(one: Any) -> Box:
    box = raw.FS_RECTF()
    raw.FPDFAnnot_GetRect(one, box)
    return box.left, max(box.top, box.bottom), box.right, min(box.top, box.bottom)


def _string(read: Callable[[Any, int], int]) -> str:
    buffer = ctypes.create_string_buffer(size := read(None, 0))
    read(ctypes.cast(buffer, ctypes.POINTER(raw.FPDF_WCHAR)), size)
    return " ".join(buffer.raw[:-2].decode("utf-16-le", "replace").split())
