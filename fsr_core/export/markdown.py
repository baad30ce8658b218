"""A report as Markdown that needs no workspace beside it."""

from collections.abc import Sequence

from fsr_core.report.assembly import laid_out, link_target
from fsr_core.report.composition import Report
from fsr_core.workspace.sources import Evidence


def write(report: Report) -> bytes:
    def markers(ids: Sequence[str]) -> str:
        cited = ((f"[{one}]", public_url(one.evidence)) for one in report.by_page(ids))
        unknown = "[?]" * (not all(map(report.resolve, ids)))
        return " ".join(f"[{text}]({url})" if url else text for text, url in cited) + unknown

    text = laid_out(report, markers, with_workings=True)
    # Markdown has no direction of its own.
    return (f'<div dir="rtl">\n\n{text}\n</div>\n' if report.right_to_left else text).encode()


def public_url(evidence: Evidence) -> str:
    """Where anyone can read a passage: at its page, in a PDF. Empty for an attached file."""
    url, page = evidence.source.url, evidence.passage.page
    return link_target(f"{url.partition('#')[0]}#page={page}" if url and page else url)
