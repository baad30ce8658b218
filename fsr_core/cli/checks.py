"""`fsr check`."""

import json
from argparse import Namespace
from collections import Counter

from fsr_core.citations.verdicts import STATE_NAMES
from fsr_core.cli.display import printable
from fsr_core.cli.options import own_credentials
from fsr_core.research.checking import audit
from fsr_core.research.checking.claim_files import check_rows, read_rows, review_rows
from fsr_core.workspace.workspace import Workspace

LIMIT_NAMES = {
    "conflict": "Open conflict",
    "not_found": "Not found",
    "open": "Not researched",
    "unread": "Not read",
    "one_source": "Rests on one source",
    "old_sources": "Rests on old sources",
}


def check(arguments: Namespace) -> int:
    if arguments.claims:
        return _check_claims(arguments)
    workspace = Workspace(arguments.workspace)
    written = [report for report in workspace.reports() if not report.name or workspace.files.read(report.path).text]
    audits = [audit.audit(workspace, report.name) for report in written]
    for report, found in zip(written, audits, strict=True):
        states = Counter(STATE_NAMES[verdict.state] for part in found.report.parts for verdict in part.verdicts)
        lines = [f"{report.path}: {', '.join(f'{count} {state}' for state, count in states.most_common())}"]
        failed = {verdict.claim.text for verdict in found.failures}
        lines += (f"FAILS: {verdict.claim.text}\n  {verdict.reason}" for verdict in found.failures)
        lines += (
            f"{'Withheld' if doubt.withheld else 'Doubtful'}: {doubt.claim.text}\n  {doubt.reason}"
            for doubt in found.doubts
            if doubt.withheld or doubt.claim.text not in failed
        )
        lines += (
            f"{LIMIT_NAMES[limit.kind]}: {limit.subject}{limit.detail and f' ({limit.detail})'}"
            for limit in found.report.limits
        )
        print(printable("\n".join(lines)))
    for path in audits[0].damaged_sources:
        print(f"Changed since it was archived (its hash no longer matches): {path}")
    return int(any(found.failures for found in audits))


def _check_claims(arguments: Namespace) -> int:
    rows = read_rows(arguments.claims)
    if arguments.backbone:
        results = review_rows(rows, arguments.backbone, own_credentials(arguments.base_url))
    else:
        results = check_rows(rows)
    for row, reason in zip(rows, results, strict=True):
        print(json.dumps({"id": row.id, "flagged": bool(reason), "reason": reason}))
    return 0
