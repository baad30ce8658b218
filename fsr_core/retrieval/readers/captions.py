"""Gives each table the heading or sentence that introduces it, and the line that says what its figures count."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from fsr_core.retrieval.readers.blocks import Block, Heading, Paragraph, Part
from fsr_core.retrieval.readers.cells import gives_scale, is_unit
from fsr_core.retrieval.readers.lines import SECTION, ends_sentence
from fsr_core.text.sentences import sentences
from fsr_core.workspace.tables import Row, Table

CAPTION_MOST = 400

_NUMBERED = re.compile(r"(?:Table|TABLE|Exhibit|Tabelle|Tableau|Tabla|表|표) ?[\dIVX]")
_POINTS_TO_TABLE = re.compile(r"\b(?:following tables?|tables? below)\b", re.I)
_SEVERAL = re.compile(r"\btables\b", re.I)


@dataclass(frozen=True)
class _Scale:
    """A line with a scale that holds for tables further down, past their own titles."""

    text: str
    width: int | None = None
    """Of the first table under it. A table of another shape is not known to be one of those meant."""
    header: Row | None = None
    """Where the line was one table's own, it holds only for the same columns again, under no new title."""


def captioned(parts: Sequence[Part]) -> list[Part]:
    """What ends a page introduces what starts the next. Slides and sheets stand alone."""
    done: list[Part] = []
    last: Block | None = None
    scale: _Scale | None = None
    shared: tuple[str, ...] = ()
    for part in parts:
        if not part.where.startswith("page"):
            last = scale = None
        found: list[Block] = []
        for block in part.blocks:
            if isinstance(block, Table):
                lead = (*_take_units(found), *block.lead)
                above = found[-1] if found else last
                if isinstance(above, Table) and _is_sequel(above, block, lead, same_page=bool(found)):
                    caption = shared
                else:
                    caption = _caption(above) if isinstance(above, Heading | Paragraph) else ()
                    shared = (*caption, *filter(is_unit, lead))
                if found and isinstance(above, Paragraph) and caption == (above.text,):
                    found.pop()
                block, scale = _scaled(replace(block, lead=(*caption, *lead)), scale)
            elif isinstance(block, Heading | Paragraph):
                scale = _scale_after(block, scale, under_table=bool(found) and isinstance(found[-1], Table))
            found.append(block)
        done.append(replace(part, blocks=found))
        # A stray line at the foot of a page, such as a chart's label, names nothing on the next.
        last = next((end for end in found[-1:] if not (isinstance(end, Paragraph) and _is_title(end))), None)
    return done


def _take_units(found: list[Block]) -> list[str]:
    units: list[str] = []
    while found and isinstance(above := found[-1], Heading | Paragraph) and is_unit(above.text):
        units.insert(0, above.text)
        found.pop()
    return units


def _is_sequel(above: Table, table: Table, lead: Sequence[str], *, same_page: bool) -> bool:
    """The same table again for another period, or its rest on the next page."""
    if same_page:
        return len(above.header) == len(table.header) and not any(map(is_unit, lead))
    return bool(table.header) and above.header == table.header and set(lead) <= set(above.lead)


def _scaled(table: Table, scale: _Scale | None) -> tuple[Table, _Scale | None]:
    """The table with the scale that it lacks, and the scale that holds after it."""
    width = max(map(len, (table.header, *table.rows)))
    if scale and scale.width in (None, width) and scale.header in (None, table.header) and not _has_scale(table):
        table = replace(table, lead=(scale.text, *table.lead))
    text = next(filter(gives_scale, (*table.lead, *filter(is_unit, table.header[:1]))), "")
    if _SEVERAL.search(text):
        return table, _Scale(text, width)
    return table, _Scale(text, width, table.header) if text and any(table.header[1:]) else None


def _has_scale(table: Table) -> bool:
    return any(map(gives_scale, (*table.lead, *table.header)))


def _scale_after(block: Heading | Paragraph, scale: _Scale | None, *, under_table: bool) -> _Scale | None:
    """A scale holds until other prose or a new section starts. Right under a table, it may be a note to that one."""
    if is_unit(block.text) and gives_scale(block.text):
        return None if under_table else _Scale(block.text)
    if _is_title(block):
        return None if SECTION.match(block.text) or (scale and scale.header) else scale
    return next((_Scale(text) for text in _caption(block) if gives_scale(text) and not _NUMBERED.match(text)), None)


def _is_title(block: Heading | Paragraph) -> bool:
    return isinstance(block, Heading) or (len(block.text) < 120 and not ends_sentence(block.text))


def _introduces_table(text: str) -> bool:
    points = "table" in text.lower() and _POINTS_TO_TABLE.search(text) is not None
    return points or "下表" in text or text.removesuffix("\n").endswith((":", "："))


def _caption(above: Heading | Paragraph) -> tuple[str, ...]:
    if _is_title(above):
        return (above.text[:CAPTION_MOST],)
    if _NUMBERED.match(above.text):
        return (above.text if len(above.text) <= CAPTION_MOST else "".join(sentences(above.text)[:2]).strip(),)
    if not _introduces_table(above.text):
        return ()
    last = (sentence.strip() for sentence in reversed(sentences(above.text)[-3:]))
    return tuple(text for text in last if _introduces_table(text) and len(text) <= CAPTION_MOST)[:1]
