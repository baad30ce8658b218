"""A report as XLSX: its tables as a model, then its claims, passages and sources."""

import io
from collections.abc import Iterator, Sequence

from fsr_core.citations.rules.arithmetic import calculate
from fsr_core.citations.verdicts import STATE_NAMES, Verdict
from fsr_core.export.amounts import Amount, read_amount
from fsr_core.export.chapters import Chapter, chapters_of, claim_words, remarks_on, spelled_out
from fsr_core.export.excel.model_sheets import ModelCell, ModelSheets, number_format, power_of_ten
from fsr_core.export.excel.sheets import Entry, new_workbook
from fsr_core.export.tree import Node, line_of, tables_in
from fsr_core.report.composition import Report
from fsr_core.tables.spans import span_in
from fsr_core.tables.table_file import inputs_of
from fsr_core.workspace.source_file import Source

_CLAIMS = {"Section": 24, "Claim": 80, "Check": 16, "Remark": 36, "Arithmetic": 36, "Passages": 16, "References": 12}
_PASSAGES = {"Passage": 10, "Reference": 11, "Source": 36, "Place": 14, "Heading": 24, "Text": 110}
_SOURCES = {
    "Reference": 11,
    "Source": 9,
    "Title": 60,
    "Publisher": 22,
    "Published": 12,
    "URL or file": 60,
    "Archived": 12,
}


def write(report: Report) -> bytes:
    chapters = chapters_of(report)
    cited = {item.id: item for one in report.references for item in one.evidence}
    with new_workbook(buffer := io.BytesIO(), report.title, report.right_to_left) as sheets:
        model = ModelSheets(sheets, cited.get)
        tables = [(chapter, table) for chapter in chapters for table in tables_in(chapter.blocks)]
        for number, (chapter, table) in enumerate(tables, 1):
            model.add(f"Table {number}", *_table(chapter, table), title=table.caption or chapter.title)
        model.add_inputs()
        sheets.add("Claims", _CLAIMS.items(), _claims(report, chapters))
        passages: list[list[Entry]] = [
            [item.id, one.number, item.source.title, item.passage.where, item.passage.heading, item.text]
            for one in report.references
            for item in one.evidence
        ]
        sheets.add("Passages", _PASSAGES.items(), passages)
        sheets.add("Sources", _SOURCES.items(), (_source(one.number, one.source) for one in report.references))
    return buffer.getvalue()


def _source(number: int, source: Source) -> list[Entry]:
    published, where = span_in(source.published).last_day or source.published, source.url or source.filename
    return [number, source.id, source.title, source.publisher, published, where, source.archived.date()]


def _claims(report: Report, chapters: Sequence[Chapter]) -> Iterator[list[Entry]]:
    for chapter in chapters:
        for verdict in chapter.statements:
            numbers = sorted({found[0] for found in map(report.resolve, verdict.claim.ids) if found})
            yield [
                chapter.title,
                claim_words(verdict.claim),
                STATE_NAMES[verdict.state],
                remarks_on(verdict),
                "\n".join(map(spelled_out, verdict.workings)),
                ", ".join(verdict.claim.ids),
                "".join(f"[{number}]" for number in numbers),
            ]


def _table(chapter: Chapter, table: Node) -> tuple[list[str], list[list[ModelCell]]]:
    """`83.0 (+41%)` becomes a number, and what stands in the brackets goes to a column of its own."""
    header, *rows = table.children
    by_line = {line_of(chapter.text, verdict.claim.start): verdict for verdict in chapter.verdicts}
    verdicts = [by_line.get(row.lines.start) for row in rows]
    columns: list[tuple[str, list[ModelCell]]] = []
    for n, top in enumerate(header.children):
        cells, asides = [], []
        for cell, verdict in zip((row.children[n] for row in rows), verdicts, strict=True):
            # Among words, `5G` is a name.
            amount = cell.amount if cell.amount and (top.numeric or cell.amount.unit in ("", "%")) else None
            aside = amount.aside if amount else ""
            cells.append(_cell(cell, cell.plain.removesuffix(f"({aside})"), amount, verdict, n))
            asides.append(_cell(cell, aside, read_amount(aside), verdict, n) if aside else ModelCell(""))
        columns += [(top.plain, cells), *[(f"({top.plain})", asides)] * any(aside.text for aside in asides)]
    columns.append(("Check", [ModelCell(STATE_NAMES[verdict.state] if verdict else "") for verdict in verdicts]))
    return [name for name, _ in columns], [list(row) for row in zip(*(cells for _, cells in columns), strict=True)]


def _cell(node: Node, text: str, amount: Amount | None, verdict: Verdict | None, column: int) -> ModelCell:
    """Its passages are those in which the check found its figure or inputs, or else those that it cites itself."""
    workings = [w for w in (verdict.workings if verdict else ()) if w.position == column and _states(text, w.figure)]
    located = [at for at in (verdict.located if verdict else ()) if at.position == column and _states(text, at.figure)]
    inputs = inputs_of(workings[0]) if workings else ()
    printed = {one.passage: one.printed for one in inputs} or {at.source: at.text for at in located[:1]}
    ids = printed or [id for part in node.walk() if part.citation for id in part.citation.ids]
    evidence = tuple(item for item in (verdict.evidence if verdict else ()) if item.id in ids)
    if amount is None:
        return ModelCell(text, evidence=evidence)
    is_percent = amount.unit == "%" and not amount.scale
    shown = round(amount.value / 100, amount.decimals + 2) if is_percent else amount.value
    exact = located[0].value if located else shown
    if workings:
        exact = calculate(workings[0].formula.format(*(f"({one.value!r})" for one in inputs)))
    after = f"{amount.scale} {amount.unit}".strip()
    return ModelCell(
        text,
        abs(exact) * (-1 if shown < 0 else 1),
        power_of_ten(exact, shown),
        number_format(
            "~" * amount.about + amount.currency,
            amount.decimals,
            after if is_percent else f" {after}".rstrip(),
            grouped=amount.grouped,
        ),
        workings[0].formula if workings else "",
        inputs,
        evidence,
        (*(one.printed for one in inputs), *printed.values()),
    )


def _states(text: str, figure: str) -> bool:
    return "".join(filter(str.isdecimal, text)) == "".join(filter(str.isdecimal, figure))
