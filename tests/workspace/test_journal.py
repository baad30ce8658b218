import codecs
import pkgutil
from importlib import import_module

import pytest

from fsr_core import workspace as package
from fsr_core.errors import FsrError
from fsr_core.workspace.journal import Record
from fsr_core.workspace.record_files import JOURNALS
from fsr_core.workspace.records import Event, TranscriptStep
from fsr_core.workspace.workspace import Workspace


@pytest.fixture
def workspace(tmp_path):
    workspace = Workspace.create(tmp_path / "research", "Ferries")
    workspace.notice("one")
    workspace.notice("two")
    return workspace


def texts(workspace):
    return [event.text for event in workspace.events.read()]


@pytest.mark.parametrize(
    "saved_again",
    [
        lambda data: codecs.BOM_UTF8 + data,
        lambda data: data.replace(b"\n", b"\r\n"),
        lambda data: data.replace(b"\n", b"\n\n"),
        lambda data: data.replace(b"\n", b"\r"),
        lambda data: data.rstrip(),
    ],
    ids=["BOM", "CRLF", "blank lines", "CR", "no last newline"],
)
def test_what_an_editor_does_to_a_journal_loses_no_record(workspace, saved_again):
    workspace.events.path.write_bytes(saved_again(workspace.events.path.read_bytes()))
    assert texts(workspace) == ["one", "two"]
    workspace.events.add(Event(kind="notice", text="three"))
    assert texts(workspace) == ["one", "two", "three"]


@pytest.mark.parametrize("line", [b'{"kind": "notice", "te\n', b'{"kind": "notice"}\n', b"\xff\xfe\n", b"{}"])
def test_a_damaged_line_is_named_with_its_file(workspace, line):
    assert texts(workspace) == ["one", "two"]
    workspace.events.path.write_bytes(workspace.events.path.read_bytes() + line)
    with pytest.raises(FsrError, match=r"Line 3 of .*events\.jsonl is damaged"):
        workspace.events.read()


def test_every_kind_of_record_is_declared_with_a_file_of_its_own():
    modules = [import_module(one.name) for one in pkgutil.walk_packages(package.__path__, f"{package.__name__}.")]
    kinds = {kind for module in modules for kind in vars(module).values() if isinstance(kind, type)}
    assert {kind for kind in kinds if issubclass(kind, Record)} - {Record, TranscriptStep} <= set(JOURNALS)
    assert len({name for name, _ in JOURNALS.values()}) == len(JOURNALS)
