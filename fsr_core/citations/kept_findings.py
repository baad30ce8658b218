"""The rules' findings on a published text, kept in the cache folder so that a new process need not make them again."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from fsr_core.citations.claims import Claim
from fsr_core.citations.rules import Finding, check_claims
from fsr_core.errors import FsrError
from fsr_core.workspace.files import fingerprint, write_atomically

_FILE = TypeAdapter(dict[str, list[Finding]])
_OWN_RULES = ("citations/**/*.py", "citations/**/*.toml", "text/*.py", "text/*.toml", "workspace/tables.py")
_LIBRARIES = ("babel", "pint", "py3langid", "pystemmer", "sentencex")


def check_and_keep(
    file: Path, claims: Sequence[Claim], evidence: Mapping[str, str], titles: Mapping[str, str]
) -> list[Finding]:
    """Like `check_claims`. A finding is void once its sentence, its evidence or the rules have changed."""
    # A row may be computed from those above it, so a table's rows are kept together.
    groups: dict[str | int, list[Claim]] = {}
    for claim in claims:
        groups.setdefault(claim.context or claim.start, []).append(claim)
    kept, current, findings = {}, {}, dict[Claim, Finding]()
    with suppress(OSError, ValidationError):
        kept = _FILE.validate_json(file.read_bytes())
    for group in groups.values():
        read = [(claim.alone(), [(evidence.get(id), titles.get(id)) for id in claim.ids]) for claim in group]
        key = fingerprint(_rules_version(), repr(read))
        current[key] = kept.get(key) or check_claims(group, evidence, titles)
        findings.update(zip(group, current[key], strict=True))
    if current.keys() != kept.keys():
        with suppress(FsrError):  # A report can be read where the cache cannot be written.
            write_atomically(file, _FILE.dump_json(current))
    return [findings[claim] for claim in claims]


@cache
def _rules_version() -> str:
    files = sorted(file for pattern in _OWN_RULES for file in Path(__file__).parents[1].glob(pattern))
    return fingerprint(*(file.read_text(encoding="utf-8") for file in files), *map(version, _LIBRARIES))
