"""An evidence table as its file holds it."""

from typing import Literal, Self

from pydantic import BaseModel, ConfigDict

from fsr_core.citations.rules.finding import Working
from fsr_core.workspace.files import fingerprint

ColumnKind = Literal["any", "figure", "choice", "text", "formula"]
CellStatus = Literal["found", "derived", "doubtful", "open"]


class _Stored(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class PickedLine(_Stored):
    """A line of a source's table that the analyst chose as a column's answer."""

    passage: str
    line: int
    """Counted from 0 below the header."""


class Column(_Stored):
    name: str
    question: str = ""
    """Empty when the name is the question. For a formula, its expression, such as `{Profit} / {Sales}`."""
    kind: ColumnKind = "any"
    """`any` is a figure where the answer is one, and otherwise a short text."""
    choices: tuple[str, ...] = ()
    percent: bool = False
    """Show a formula's result as a percentage."""
    picked: tuple[PickedLine, ...] = ()

    @property
    def asks(self) -> str:
        return self.question or self.name

    @property
    def version(self) -> str:
        return fingerprint(self.asks, self.kind, *self.choices)


class CellInput(_Stored):
    """A figure that a cell is computed from."""

    printed: str
    passage: str
    value: float
    """With its sign and scale."""


def inputs_of(working: Working) -> tuple[CellInput, ...]:
    pairs = zip(working.inputs, working.values, strict=True)
    return tuple(CellInput(printed=printed, passage=id, value=value) for (printed, id), value in pairs)


class Cell(_Stored):
    status: CellStatus = "open"
    value: str = ""
    """A figure has its unit and scale, in English notation: `$1,250.5 million`."""
    period: str = ""
    basis: str = ""
    """For a figure, what the source calls it. For any other answer, what the source says."""
    passages: tuple[str, ...] = ()
    """Its citations. For an open cell, the closest passages."""
    arithmetic: str = ""
    inputs: tuple[CellInput, ...] = ()
    formula: str = ""
    """The arithmetic on the inputs' values, such as `{0} - {1}`."""
    unrounded: float | None = None
    """The figure in full, such as 1250500000. A percentage is a fraction."""
    remark: str = ""
    """Why it is doubtful or open."""
    searched: bool = False
    """An open cell was searched for and not found."""
    by: Literal["nobody", "rules", "model", "formula", "analyst"] = "nobody"
    asked: str = ""
    """The version of the column that it answers."""
    picks: str = ""
    """A fingerprint of the lines that had been picked for its column."""
    read: tuple[str, ...] = ()
    """The sources that its row had."""
    checked: str = ""
    """A fingerprint of what passed the gate. A cell that no longer has it was edited by hand."""

    @property
    def citation(self) -> str:
        working = f" = {self.arithmetic}" * bool(self.arithmetic)
        return f"[{', '.join(self.passages)}{working}]" if self.passages else ""

    def sealed(self) -> Self:
        return self.model_copy(update={"checked": self._content()})

    @property
    def is_corrected(self) -> bool:
        return self.by == "analyst" or (bool(self.value) and self.checked != self._content())

    def _content(self) -> str:
        return fingerprint(self.status, self.value, self.period, self.basis, self.citation, repr(self.unrounded))


class TableRow(_Stored):
    """A source, a subject, or a subject that is looked for in given sources."""

    subject: str = ""
    sources: tuple[str, ...] = ()
    cells: dict[str, Cell] = {}
    """By the column's name."""

    @property
    def key(self) -> str:
        return fingerprint(self.subject.casefold(), *self.sources)


class EvidenceTable(_Stored):
    title: str
    backbone: str = ""
    """Empty for the workspace's builder."""
    planned: bool = False
    """A research made it, and keeps it filled. The analyst's own tables are filled only when they ask."""
    columns: tuple[Column, ...] = ()
    rows: tuple[TableRow, ...] = ()

    @property
    def questions(self) -> list[Column]:
        """The columns that are filled from sources."""
        return [column for column in self.columns if column.kind != "formula"]
