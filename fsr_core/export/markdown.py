"""A report as Markdown that needs no workspace beside it."""

from fsr_core.report.assembly import link_target, to_markdown
from fsr_core.report.composition import Report
from fsr_core.workspace.sources import Evidence


def write(report: Report) -> bytes:
    return to_markdown(report, public_url).encode()


def public_url(evidence: Evidence) -> str:
    """Where anyone can read a passage: at its page, in a PDF. Empty for an attached file."""
    url, page = evidence.source.url, evidence.passage.page
    return link_target(f"{url.partition('#')[0]}#page={page}" if url and page else url)
