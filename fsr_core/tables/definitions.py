"""Rows and columns as the analyst or a model writes them, on one line each."""

import re
from typing import cast

from fsr_core.errors import FsrError
from fsr_core.tables.table_file import Column, ColumnKind, TableRow

_LONGEST = 600
_KIND = re.compile(r"\s*\[(figure|text|percent|[^\[\]]*\|[^\[\]]*)\]$", re.IGNORECASE)
_NAMED = re.compile(r"([^={}?]{1,60}?) = (.+)")
_FORMULA = re.compile(r"([^={}]+?) ?= ?(.*\{.*)")
_SOURCES = re.compile(r"(S\d+(?:, ?S\d+)*)(?:: ?(.+))?")


def parse_column(line: str) -> Column:
    """`Sales`, `Sales = What were the quarter's sales? [figure]`, `Effect [better | worse]` or `Share = {A} / {B}`."""
    line, said = _one_line(line, "column"), ""
    if found := _KIND.search(line):
        line, said = _one_line(line[: found.start()], "column"), found[1]
    if formula := _FORMULA.fullmatch(line):
        return Column(name=formula[1], question=formula[2], kind="formula", percent=said.lower() == "percent")
    name, question = named.groups() if (named := _NAMED.fullmatch(line)) else (line, "")
    if "|" not in said:
        kind = cast(ColumnKind, said.lower().replace("percent", "figure") or "any")
        return Column(name=name, question=question, kind=kind)
    choices = tuple(dict.fromkeys(filter(None, map(str.strip, said.split("|")))))
    if len(choices) < 2:
        raise FsrError(f"“{name}” needs at least two choices, as in [yes | no].")
    return Column(name=name, question=question, kind="choice", choices=choices)


def column_line(column: Column) -> str:
    """What `parse_column` reads back."""
    kinds = {"figure": "figure", "text": "text", "choice": " | ".join(column.choices)}
    kind = "percent" if column.percent else kinds.get(column.kind, "")
    return column.name + f" = {column.question}" * bool(column.question) + f" [{kind}]" * bool(kind)


def parse_row(line: str) -> TableRow:
    """A subject (`Acme, Q2 2031`), a source (`S12`), or a subject in given sources (`S12, S14: Acme`)."""
    line = _one_line(line, "row")
    if found := _SOURCES.fullmatch(line):
        return TableRow(subject=found[2] or "", sources=tuple(dict.fromkeys(re.findall(r"S\d+", found[1]))))
    return TableRow(subject=line)


def _one_line(text: str, what: str) -> str:
    line = " ".join(text.split())
    if not any(map(str.isalnum, line)):
        raise FsrError(f"A {what} is empty.")
    if len(line) > _LONGEST:
        raise FsrError(f"A {what} may have at most {_LONGEST} characters.")
    return line
