"""What each reader finds in its format, before it is split into passages."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from fsr_core.workspace.tables import Table

_SPANS_MOST = 12


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = field(default=0, compare=False)
    """As in HTML, where 1 is the title. 0 when the format does not tell."""


@dataclass(frozen=True)
class Paragraph:
    text: str
    runs_over: bool = False
    """Its last sentence ends on the next page."""


@dataclass(frozen=True)
class NumberedTable:
    """A table of a sheet, with the sheet's own number for each body row."""

    table: Table
    numbers: Sequence[int]


Block = Heading | Paragraph | Table | NumberedTable


@dataclass(frozen=True)
class Part:
    """A page, slide or sheet; or the whole of a document that has none."""

    blocks: Sequence[Block]
    where: str = ""


@dataclass(frozen=True)
class Content:
    parts: Sequence[Part]
    title: str = ""
    publisher: str = ""
    published: str = ""
    unread: tuple[str, ...] = ()
    authors: tuple[str, ...] = ()
    doi: str = ""


def notices(unit: str, reasons: Sequence[Iterable[str]]) -> list[str]:
    """Such as `pages 3-5, 9 (scanned)`, from the reasons why something is left out of each page."""
    numbers = defaultdict(list)
    for number, own in enumerate(reasons, 1):
        for reason in own:
            numbers[reason].append(number)
    return [f"{listed(unit, found)} ({reason})" for reason, found in numbers.items()]


def listed(unit: str, numbers: Sequence[int], name: Callable[[int], str] = str) -> str:
    """Such as `row 4` or `rows 4-6, 9`."""
    runs = [[n for _, n in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])]
    spans = ["-".join(map(name, dict.fromkeys([run[0], run[-1]]))) for run in runs]
    more = f" and {sum(map(len, runs[_SPANS_MOST:]))} more" if len(runs) > _SPANS_MOST else ""
    return f"{unit}{'s' * (len(numbers) > 1)} {', '.join(spans[:_SPANS_MOST])}{more}"
