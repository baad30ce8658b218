"""Makes the fixture of the current workspace format, for a release that brings a new one. It never replaces one.

python -m tests.workspace.make_format_fixture
"""

import os
import tempfile
from pathlib import Path

from fsr_core.export.formats import export
from fsr_core.research.ask import ask
from fsr_core.research.pipeline import write_further_reports
from fsr_core.research.start import add_question
from fsr_core.research.updates import follow_up
from fsr_core.research.updates.redrafts import redline
from fsr_core.research.updates.sources import striking
from fsr_core.research.updates.sources.purging import purge
from fsr_core.tables import editing
from fsr_core.tables.definitions import parse_column, parse_row
from fsr_core.workspace.reports import ReportRequest
from fsr_core.workspace.workspace import FORMAT
from tests.support.researches import AGENT, world
from tests.support.shipments import FIRST, Restless, Shipments


def workspace_with_a_history(folder):
    """It has a hand edit, a table, a struck and a purged source, and redrafts accepted, rejected and waiting."""
    with world(Restless()) as the:
        (it := Shipments(the, folder)).start(AGENT, FIRST | {"tea-elsby": 4550, "coffee-farrow": 4660})
        workspace = it.workspace
        it.edit("coffee", lambda text: f"{text}\nMy own view is gloomy.")
        editing.extend(workspace, "Ports", [parse_row("Arlen")], [parse_column("How large were shipments?")])
        purge(workspace, it.source("coffee-farrow").id)
        (folder / "coffee-farrow.md").unlink()
        striking.strike(workspace, it.source("tea-elsby").id)
        it.resume()
        ask(workspace, "How large were tea shipments?", the.credentials)
        follow_up.add_report(workspace, "brief", ReportRequest(words=500))
        write_further_reports(workspace, the.credentials)
        it.put("coffee-dunmar", 7440)
        for proposal in it.refresh():
            (redline.reject if proposal.report else redline.accept)(workspace, proposal)
        it.put("tea-arlen", 7110)
        it.refresh()
        add_question(workspace, "What about cocoa?")
    return workspace


def make(path):
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(FSR_HOME=f"{folder}/home", FSR_CACHE=f"{folder}/cache", FSR_EMBEDDINGS="off")
        with path.open("xb") as file:
            file.write(export(workspace_with_a_history(Path(folder, "documents")), "zip"))


if __name__ == "__main__":
    make(Path(__file__).with_name(f"format-{FORMAT}.zip"))
