"""The lines of a source's tables, and which of them are plainly a given measure."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby

from fsr_core.tables.measures import asked_measure, gist_of, standard_measure, statement_titled, terms_of
from fsr_core.tables.spans import is_only_a_period
from fsr_core.workspace.sources import Archive, Evidence
from fsr_core.workspace.tables import Table

_CLOSES_A_GROUP = re.compile(r"(?i)total\b|net cash\b|cash (?:generated|provided|used)\b")
_OF_MOVEMENTS = re.compile(r"(?i)change|increase|decrease")
_A_SHARE = re.compile(r"(?i)\bper\b|percent|%")
_SCALED = re.compile(r"(?i)\b(?:thousand|[mb]illion)s\b")


@dataclass(frozen=True, eq=False)
class TableLine:
    evidence: Evidence
    table: Table
    number: int
    group: str
    """The line without figures that it stands under."""
    statement: str
    """The main financial statement that it is part of, if any."""
    currency: str
    """The only one in its whole table. Accounts print the sign on few lines."""
    among_scaled: bool
    """Whether other tables of its source are in thousands or more, so that its own may have lost its unit line."""

    @property
    def label(self) -> str:
        return self.table.rows[self.number][0]

    @property
    def cells(self) -> tuple[str, ...]:
        return self.table.rows[self.number]

    @property
    def place(self) -> tuple[object, ...]:
        """The same in another period's report."""
        return terms_of(self.group), self.statement or terms_of(re.sub(r"\d", "", self.evidence.passage.heading))


def lines_of(archive: Archive, source_id: str) -> Sequence[TableLine]:
    return _lines(tuple(item for item in archive.passages(source_id) if item.passage.is_table))


def lines_naming(lines: Sequence[TableLine], measure: str) -> list[TableLine]:
    """Those with the best claim to be the measure. They may still disagree."""
    asked, standard = terms_of(measure), asked_measure(measure)
    # Under such a heading, `Inventories` is how much they moved.
    lines = [line for line in lines if asked and not _OF_MOVEMENTS.search(line.group)]
    same = [line for line in lines if terms_of(line.label) == asked]
    statements = {line.statement for line in lines} - {""}
    if standard:
        alike = [line for line in lines if standard_measure(line.label) == standard and not _A_SHARE.search(line.group)]
        # Who asks for a profit attributable to someone does not want the whole of it.
        alike = [line for line in alike if asked in standard.names or terms_of(line.label) not in standard.names]
        if stated := [line for line in alike if line.statement == standard.statement]:
            named = [line for line in stated if terms_of(line.label) in standard.names]
            return _wholes([line for line in stated if line in same], stated) or named or stated
        # Without its statement, a balance could not be told from its movement, nor one table's figure from a part's.
        is_repeated = standard.statement != "balance" and len({line.evidence.passage.heading for line in alike}) > 1
        return [line for line in alike if not line.statement] if is_repeated or not statements else []
    same = same or _with_their_group(lines, gist_of(measure))
    if stated := [line for line in same if line.statement]:
        return stated
    # In the notes to accounts, one label stands in tables of every kind: of taxes, of pay, of a business that was sold.
    is_plain = len({line.evidence.id for line in same}) > 1 or any(_is_introduced(line, asked) for line in same)
    return same if is_plain or not statements else []


def lines_like(lines: Sequence[TableLine], picked: TableLine) -> list[TableLine]:
    """The picked line itself, or those with its label in the same place, or else the plainest with its label."""
    if itself := [line for line in lines if (line.evidence.id, line.number) == (picked.evidence.id, picked.number)]:
        return itself
    placed = [line for line in lines if terms_of(line.label) == terms_of(picked.label) and line.place == picked.place]
    if placed or not picked.statement:
        return placed
    return [line for line in lines_naming(lines, picked.label) if line.statement == picked.statement]


def _wholes(same: list[TableLine], alike: list[TableLine]) -> list[TableLine]:
    """Where a measure stands both as a part and as a total, such as `Sales` above `Total revenue`, the name decides."""
    totals = [line for line in same or alike if _CLOSES_A_GROUP.match(line.label)]
    return totals or same


def _with_their_group(lines: Sequence[TableLine], asked: frozenset[str]) -> list[TableLine]:
    """`Exports` under `Sales by market:` is the sales of exports."""

    def is_asked(line: TableLine) -> bool:
        label, group = gist_of(line.label), gist_of(re.split(r"(?i) by ", line.group)[0])
        return bool(label and group) and label < asked == label | group

    return list(filter(is_asked, lines))


def _is_introduced(line: TableLine, asked: frozenset[str]) -> bool:
    above = " ".join([line.evidence.passage.heading, *line.table.lead, line.group])
    return asked <= terms_of(above) or terms_of(line.label) != asked


@lru_cache(maxsize=256)
def _lines(tables: tuple[Evidence, ...]) -> tuple[TableLine, ...]:
    return tuple(_read(tables))


def _read(passages: Sequence[Evidence]) -> Iterator[TableLine]:
    tables = [(evidence, table) for evidence in passages if (table := Table.parse(evidence.text))]
    among_scaled = any(_SCALED.search(" ".join([*table.lead, table.header[0]])) for _, table in tables)
    # A long table is cut into passages that each repeat its top, and a group runs on into the next.
    for _, run in groupby(tables, key=lambda pair: (pair[0].passage.heading, pair[1].lead, pair[1].header)):
        parts, group = list(run), ""
        signs = {sign for evidence, _ in parts for sign in re.findall(r"(?<![A-Z])[$€£]", evidence.text)}
        currency = signs.pop() if len(signs) == 1 else ""
        statement = _statement(*parts[0])
        for evidence, table in parts:
            for number, row in enumerate(table.rows):
                if not any(row[1:]):
                    group = row[0]
                    continue
                closes = bool(_CLOSES_A_GROUP.match(row[0]))
                own_group = "" if closes and _OF_MOVEMENTS.search(group) else group
                yield TableLine(evidence, table, number, own_group, statement, currency, among_scaled)
                group = "" if closes else group


def _statement(evidence: Evidence, table: Table) -> str:
    """Its title may stand above the table, in its corner, or above a heading that only gives a name or a date."""
    *above, nearest = evidence.passage.heading.split(" › ")
    says_little = is_only_a_period(nearest, evidence.source.profile.subject)
    titles = [*table.lead, table.header[0], nearest, *above[-1:] * says_little]
    return next(filter(None, map(statement_titled, titles)), "")
