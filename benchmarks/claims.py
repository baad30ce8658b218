"""How well and how fast the rules check claims.

    python -m benchmarks.claims FILE.jsonl [FILE.jsonl ...]

Each row is `{claim, evidence, supported}`, with an optional `kind`.
"""

import argparse
import json
import random
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from fsr_core.citations.claims import split_claims
from fsr_core.citations.rules import check_claims, check_text
from fsr_core.text.quantities import find_figures
from fsr_core.text.words import plain

REPORT_WORDS = 10_000
TRIES_A_FIGURE = 20


@dataclass(frozen=True)
class Row:
    claim: str
    evidence: str
    supported: bool
    kind: str

    @property
    def passes(self) -> bool:
        return check_text(self.claim, self.evidence).outcome == "pass"


def read_rows(path: Path) -> list[Row]:
    rows = map(json.loads, path.read_text(encoding="utf-8").splitlines())
    return [Row(row["claim"], row["evidence"], row["supported"], row.get("kind", "")) for row in rows]


def share(outcomes: list[bool]) -> str:
    return f"{sum(outcomes)} of {len(outcomes)} ({sum(outcomes) / max(len(outcomes), 1):.1%})"


def time_report(rows: list[Row]) -> str:
    """A report in which every claim cites a passage of its own. Nothing is cached at first."""
    paragraphs, evidence, words = [], {}, 0
    for n, row in enumerate(rows, 1):
        paragraphs.append(f"{row.claim} [S{n}.1]")
        evidence[f"S{n}.1"] = row.evidence
        if (words := words + len(row.claim.split())) >= REPORT_WORDS:
            break
    first, again = (time_check("\n\n".join(paragraphs), evidence) for _ in range(2))
    return f"{words:,} words: {first:.2f} s of CPU, and {again:.3f} s to check them again"


def time_check(report: str, evidence: dict[str, str]) -> float:
    start = time.process_time()
    check_claims(split_claims(report), evidence)
    return time.process_time() - start


def altered_figures(rows: list[Row]) -> list[bool]:
    """Whether each true claim is flagged once one of its figures is moved by 15-90%, keeping its decimals."""
    chance, flagged = random.Random(0), []
    for row in (row for row in rows if row.supported and row.passes):
        text = plain(row.claim)
        for figure in find_figures(text):
            written = f"{figure.number:,.{figure.decimals}f}"
            if figure.role != "quantity" or written not in figure.text:
                continue
            for _ in range(TRIES_A_FIGURE):
                number = figure.number * (1 + chance.choice((-1, 1)) * chance.uniform(0.15, 0.9))
                if (wrong := f"{number:,.{figure.decimals}f}") != written:
                    claim = text[: figure.start] + figure.text.replace(written, wrong) + text[figure.end :]
                    flagged.append(check_text(claim, row.evidence).outcome != "pass")
    return flagged


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path)
    files = {path: read_rows(path) for path in parser.parse_args().files}
    print(time_report([row for rows in files.values() for row in rows]))
    for path, rows in files.items():
        print(path.name)
        print("  true claims passed:     ", share([row.passes for row in rows if row.supported]))
        print("  false claims flagged:   ", share([not row.passes for row in rows if not row.supported]))
        print("  altered figures flagged:", share(altered_figures(rows)))
        if wrong := Counter(row.kind for row in rows if row.kind and row.passes != row.supported):
            print("  wrong, by kind:         ", ", ".join(f"{kind} {count}" for kind, count in wrong.most_common()))


if __name__ == "__main__":
    main()
