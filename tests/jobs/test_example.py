import io
import zipfile

import pytest

from docs.pack_example import packed
from fsr_core.errors import FsrError
from fsr_core.export.formats import export
from fsr_core.jobs import example
from fsr_core.research.runs.status import status
from fsr_core.research.sample.ferries import LIBRARY
from fsr_core.workspace.workspace import Workspace
from tests.support.researches import assert_valid_report, due_in, world
from tests.support.scripted import Scripted


def test_a_packed_run_opens_as_a_labelled_copy_without_its_transcripts(tmp_path, monkeypatch):
    with world(Scripted((("ferry",),))) as the:
        run = the.finished(topic="How has the ferry market grown?", documents=[LIBRARY], web=False)
        digest = the.finished("extractive", topic="How has the ferry market grown?", documents=[LIBRARY], web=False)
    with pytest.raises(FsrError, match="a model wrote every section"):
        packed(digest, "none")
    data = packed(run, "a test's script")
    assert not [name for name in zipfile.ZipFile(io.BytesIO(data)).namelist() if "transcripts" in name]

    monkeypatch.setattr(example, "PACKED", tmp_path / "example.zip")
    example.PACKED.write_bytes(data)
    first, second = (example.open_copy("ann@example.org") for _ in range(2))
    copy = Workspace(first.folder)
    assert (first.owner, first.folder != second.folder) == ("ann@example.org", True)
    assert (status(copy).state, copy.settings.writer) == ("done", "extractive")
    assert "written by a language model (a test's script)" in export(copy, "md").decode()


def test_the_shipped_example_opens_up_to_date_with_every_claim_sound():
    copy = Workspace(example.open_copy("ann@example.org").folder)
    assert due_in(copy) == []
    assert_valid_report(copy)
