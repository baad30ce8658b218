"""Make the package's finished example from a real run on the fictional library.

fsr run "$(python -m docs.pack_example --topic)" --docs fsr_core/research/sample/library --workspace DIR ...
python -m docs.pack_example DIR "the model's name"
"""

import io
import re
import shutil
import sys
import tempfile
import zipfile
from pathlib import Path

from fsr_core.errors import FsrError
from fsr_core.export import bundle
from fsr_core.jobs.example import PACKED
from fsr_core.report.assembly import assemble
from fsr_core.report.composition import NOTICE, compose
from fsr_core.research.runs.status import status
from fsr_core.research.sample.ferries import LIBRARY
from fsr_core.tables.references import referred
from fsr_core.workspace.workspace import Workspace

TOPIC = (
    "Compare Veldmark's three electric ferry operators, Skerry Line, Tidewater Link and Northlight Ferries, on their "
    "2031 revenue, growth, operating margin, debt and fleet. Which is best placed for the end of the state subsidy?"
)
NAME = "Example: Veldmark’s ferry operators (fictional, model-written)"
LABEL = (
    "This example was written by a language model ({}) from fictional documents. Every company and figure is invented."
)
_PRIVATE = re.compile(rb"(?<![\w.])/(?:home|Users|tmp|root|var)/|[A-Z]:\\\\|127\.0\.0\.1|localhost|\b(?:sk|tvly)-\w{8}")


def packed(workspace: Workspace, model: str) -> bytes:
    """Without transcripts, earlier versions, keys, endpoints or paths."""
    _check(workspace)
    with tempfile.TemporaryDirectory() as folder:
        copy = bundle.import_workspace(bundle.write(workspace), Path(folder) / "example")
        copy.change(name=NAME)
        copy.files.save(NOTICE, LABEL.format(model) + "\n", replaces=None)
        assemble(copy)
        for name in ("transcripts", "versions"):
            shutil.rmtree(copy.root / ".fsr" / name, ignore_errors=True)
        data = bundle.write(copy)
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        for name in archive.namelist():
            if found := _PRIVATE.search(archive.read(name)):
                raise FsrError(f"{name} holds {found[0].decode()}, which must not be shipped.")
    return data


def _check(workspace: Workspace) -> None:
    report, library = compose(workspace), {path.name for path in LIBRARY.iterdir()}
    if status(workspace).state != "done" or report.notices:
        raise FsrError("The example must be a finished report in which a model wrote every section.")
    if not any(referred(workspace, workspace.report().section(part.section.id).text) for part in report.parts):
        print("No section refers to an evidence table, which the example should show.", file=sys.stderr)
    if any(source.filename not in library for source in workspace.sources.all()):
        raise FsrError("The example must rest on the fictional library alone.")
    if any(verdict.state == "failed" or verdict.by_hand for part in report.parts for verdict in part.verdicts):
        raise FsrError("The example must hold no claim that fails the check or was written by hand.")


if __name__ == "__main__":
    if sys.argv[1:] == ["--topic"]:
        print(TOPIC)
    elif len(sys.argv) == 3:
        Path(str(PACKED)).write_bytes(packed(Workspace(sys.argv[1]), sys.argv[2]))
    else:
        sys.exit(__doc__)
