"""The best report that can still be had when a cap is reached."""

from contextlib import suppress

from fsr_core.errors import CapReachedError, FsrError
from fsr_core.research.extractive.writer import ExtractiveWriter
from fsr_core.research.runs.run import Run
from fsr_core.research.writing import drafting

CUT_SHORT = "Write this section in full: a cap cut the last run short."


def write(run: Run, *, with_model: bool) -> None:
    """The model writes with what was kept back for it, and the extractive writer does the rest."""
    for report in run.workspace.reports() if run.workspace.sources.live() else ():
        had_outline = bool(report.outline())
        with suppress(CapReachedError, FsrError):
            if with_model:
                drafting.outline(run, report, writer := drafting.writer_for(run), again=False)
                drafting.write_due_sections(run, report, writer)
        with suppress(FsrError):
            drafting.outline(run, report, writer := ExtractiveWriter(run), again=False)
            if not had_outline:
                report.set_progress(outline_again=True)
            missing = [one for one in report.due() if not report.section(one.section.id).text]
            drafting.write_due_sections(run, report, writer, only=missing)
            for one in missing:
                report.reopen(one.section.id, CUT_SHORT)
            drafting.finish(run, report, cut_short=True)
