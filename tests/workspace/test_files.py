import errno
import json
import os
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from fsr_core.errors import AlreadyRunningError, ConflictError, FsrError
from fsr_core.workspace.files import ABSENT, write_atomically
from fsr_core.workspace.passages import Document, Passage
from fsr_core.workspace.records import Event
from fsr_core.workspace.todos import Todo
from fsr_core.workspace.workspace import Workspace


@pytest.fixture
def workspace(tmp_path):
    return Workspace.create(tmp_path / "workspace", "Tea")


def archive(workspace, title, *texts, origin=None):
    return workspace.sources.add(Document(title, "text", tuple(map(Passage, texts))), origin=origin or title)


def earlier_texts(workspace, name):
    return [workspace.files.read(version.path).text for version in workspace.files.versions(name)]


def test_a_save_from_a_stale_version_loses_neither_text(workspace):
    first = workspace.files.save("note.md", "one", replaces=ABSENT)
    workspace.files.save("note.md", "two", replaces=first)
    with pytest.raises(ConflictError, match=r"note\.md"):
        workspace.files.save("note.md", "three", replaces=first)
    assert workspace.files.read("note.md").text == "two"
    assert earlier_texts(workspace, "note.md") == ["three", "one"]


def test_a_full_disk_names_the_file_and_leaves_it_whole(workspace, monkeypatch):
    workspace.todos.add([Todo("Who buys it?")])
    before = sorted(workspace.root.rglob("*"))

    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(FsrError, match=r"todos\.md: No space left"):
        workspace.todos.add([Todo("Who grows it?")])
    assert [todo.question for todo in workspace.todos.all()] == ["Who buys it?"]
    assert sorted(workspace.root.rglob("*")) == before


def test_a_half_written_event_costs_only_itself(workspace):
    workspace.notice("before")
    with workspace.events.path.open("ab") as file:
        file.write(b'{"kind": "notice", "te')
    workspace.events.add(Event(kind="notice", text="after"))
    assert [event.text for event in workspace.events.read()] == ["before", "after"]


def test_a_file_that_is_not_utf8_is_named(workspace):
    (workspace.root / "todos.md").write_bytes("- [PENDING] Café?".encode("cp1252"))
    with pytest.raises(FsrError, match=r"todos\.md: it is not UTF-8"):
        workspace.todos.all()


@pytest.mark.parametrize("name", ["../workspace-2/secret.md", "link/secret.md", "sources/../../workspace-2/secret.md"])
def test_no_path_leads_out_of_the_workspace(workspace, name):
    other = workspace.root.with_name("workspace-2")
    other.mkdir()
    (other / "secret.md").write_text("secret")
    (workspace.root / "link").symlink_to(other)
    with pytest.raises(FsrError, match="outside the workspace"):
        workspace.files.read(name)


def test_a_newer_format_is_refused_untouched(tmp_path):
    (tmp_path / "research.json").write_text(json.dumps({"format": 99, "shape": "unknown"}))
    with pytest.raises(FsrError, match="format 99"):
        Workspace(tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["research.json"]


def test_a_second_process_cannot_run_it_until_the_first_dies(workspace):
    hold = "import sys; from fsr_core.workspace.workspace import Workspace\nwith Workspace(sys.argv[1]).running(): print(flush=True); input()"  # noqa: E501
    with subprocess.Popen([sys.executable, "-c", hold, workspace.root], stdin=-1, stdout=-1) as other:
        other.stdout.readline()
        assert workspace.is_running()
        with pytest.raises(AlreadyRunningError), workspace.running():
            pass
        other.kill()
    assert not workspace.is_running()


def test_sources_that_share_a_title_are_both_kept_and_one_text_is_one_source(workspace):
    first = archive(workspace, "2024年报告", "销量增长。", origin="a")
    second = archive(workspace, "2024年报告", "销量下降。", origin="b")
    assert archive(workspace, "2024年报告", "销量增长。", origin="c") == first
    assert Workspace(workspace.root).sources.origins() == {"a": first, "b": second, "c": first}


def test_parallel_sessions_never_share_an_id(workspace):
    with ThreadPoolExecutor(8) as pool:
        sources = list(pool.map(lambda n: archive(Workspace(workspace.root), f"Page {n}", f"Text {n}."), range(24)))
    assert sorted(source.number for source in sources) == list(range(1, 25))


def test_an_edited_source_is_reported_but_new_line_endings_are_no_edit(workspace):
    source = archive(workspace, "Tea", "Exports were 522 tonnes.\nMost went east.")
    path = workspace.root / source.path
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert workspace.sources.damaged() == []
    path.write_bytes(path.read_bytes().replace(b"522 tonnes", b"9,522 tonnes"))
    assert workspace.sources.damaged() == [source.path]


def found(workspace, query):
    return [match.evidence.id for match in workspace.index.passages(query)]


@pytest.mark.parametrize("harm", ["delete", "overwrite", "truncate", "drop a table"])
def test_a_lost_or_corrupt_index_is_rebuilt(workspace, harm):
    archive(workspace, "Tea", "Prices fell.", "Exports rose.")
    assert found(workspace, "export") == ["S1.2"]
    path = workspace.index.path
    if harm == "delete":
        path.unlink()
    elif harm == "drop a table":
        with closing(sqlite3.connect(path)) as db:
            db.executescript("drop table entries; create table entries (other)")
    else:
        path.write_bytes(b"not a database" * 500 if harm == "overwrite" else path.read_bytes()[:5000])
    assert found(workspace, "export") == ["S1.2"]


def test_search_finds_chinese_words_and_takes_any_query_as_text(workspace):
    archive(workspace, "报告", "新能源汽车的市场规模持续扩大。", "Other text.")
    assert found(workspace, "规模") == found(workspace, "车") == ["S1.1"]
    assert found(workspace, 'text" OR (NEAR * ; drop table') == ["S1.2"]
    assert found(workspace, "?!") == []


def test_search_follows_edits_and_leaves_out_struck_sources(workspace):
    archive(workspace, "Tea", "Exports rose.")
    workspace.files.save("knowledge_base/tea/a.md", "About auctions", replaces=None)
    assert workspace.index.notes("auction") == ["knowledge_base/tea/a.md"]
    workspace.files.save("knowledge_base/tea/a.md", "About farms", replaces=None)
    workspace.sources.set_state("S1", struck=True)
    assert workspace.index.notes("auction") == found(workspace, "exports") == []


def test_a_save_waits_for_a_reader_as_windows_requires(tmp_path, monkeypatch):
    refusals, replace = [PermissionError(13, "Access is denied")] * 3, Path.replace

    def replace_when_free(scratch, target):
        if refusals:
            raise refusals.pop()
        return replace(scratch, target)

    monkeypatch.setattr(Path, "replace", replace_when_free)
    write_atomically(tmp_path / "note.md", "Tea")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("note.md", "Tea")]
