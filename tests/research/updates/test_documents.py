"""Attached files that change, move, vanish and are purged."""

import os
from pathlib import Path

import pytest

from fsr_core.citations.authorship import Authorship
from fsr_core.errors import FsrError
from fsr_core.jobs import list_search, listing
from fsr_core.research.ask import ask
from fsr_core.research.updates import follow_up
from fsr_core.research.updates.out_of_date.outstanding import NOTHING_NEW, outstanding
from fsr_core.research.updates.out_of_date.placement import with_section
from fsr_core.research.updates.redrafts import redline
from fsr_core.research.updates.refresh import refresh
from fsr_core.research.updates.sources import rereading, striking
from fsr_core.research.updates.sources.purging import purge
from fsr_core.settings import home
from fsr_core.workspace.notes import named_notes
from fsr_core.workspace.outline import Section
from fsr_core.workspace.sources import Archive
from tests.support.histories import Killed
from tests.support.researches import report_of, world
from tests.support.scripted import PAGES
from tests.support.shipments import FIRST, both_engines, document, figures_in

CORRECTED = {7770, 4220, 4330, 4440}
SECRET = """# Zorblat tea memo

## Quixmere tea shipments

Tea shipments from Vandelow reached 9,876 tonnes last season, which surprised the buyers of tea.

| Tea shipments | Tonnes |
|---|---|
| Xanthorp tea | 8,765 |
"""
MARKERS = [b"zorblat", b"quixmere", b"vandelow", b"xanthorp", b"9,876", b"8,765"]


def notices(it):
    return " ".join(event.text for event in it.workspace.latest_events() if event.kind == "notice")


@both_engines
@pytest.mark.parametrize("way", ["upload", "renamed folder", "replace"])
def test_a_corrected_file_takes_the_place_of_the_old_one(it, backbone, way, tmp_path):
    it.start(backbone)
    if way == "upload":
        follow_up.go_deeper(it.workspace, documents=[it.put("tea-arlen", 7770, tmp_path / "upload")])
    elif way == "renamed folder":
        it.folder = it.folder.rename(tmp_path / "renamed")
        it.put("tea-arlen", 7770)
        follow_up.go_deeper(it.workspace, documents=[it.folder])
    else:
        file = it.put("tea-arlen", 7770, tmp_path / "upload").rename(tmp_path / "final.md")
        follow_up.replace_source(it.workspace, it.source("tea-arlen").id, file)
    it.resume()
    assert figures_in(report_of(it.workspace)) == CORRECTED
    assert it.refresh() == [] and outstanding(it.workspace).line() == NOTHING_NEW


@pytest.mark.parametrize(
    ("old", "new", "first_is_there"),
    [("last season", "in 2019", True), ("from Arlen", "from Orkil", True), ("from Arlen", "from Orkil", False)],
)
def test_another_document_under_the_same_name_is_kept_beside_the_first(it, tmp_path, old, new, first_is_there):
    it.start("extractive")
    other = it.put("tea-arlen", 7770, tmp_path / "upload")
    other.write_text(document("tea-arlen", 7770).replace(old, new))
    if not first_is_there:
        (it.folder / "tea-arlen.md").unlink()
    follow_up.go_deeper(it.workspace, documents=[other])
    it.resume()
    assert len(it.workspace.sources.live()) == 5 and "both are kept" in notices(it)


def test_a_kill_between_archiving_a_version_and_marking_the_old_one_leaves_one(it, tmp_path, monkeypatch):
    def die(*_):
        raise Killed

    it.start("extractive")
    follow_up.go_deeper(it.workspace, documents=[it.put("tea-arlen", 7770, tmp_path / "upload")])
    with monkeypatch.context() as patched, pytest.raises(Killed):
        patched.setattr(Archive, "_supersede", die)
        it.resume()
    it.resume()
    assert figures_in(report_of(it.workspace)) == CORRECTED


@both_engines
def test_absent_files_change_nothing_until_the_analyst_strikes_one(it, backbone):
    it.start(backbone)
    before = report_of(it.workspace), [it.read(note) for note in it.workspace.notes()]
    for path in it.folder.iterdir():
        path.unlink()
    assert it.refresh() == [] and "Not found, and left as archived" in notices(it)
    it.resume()
    for name in FIRST.keys() - {"tea-arlen"}:
        it.put(name, FIRST[name])
    assert it.refresh() == []
    assert (report_of(it.workspace), [it.read(note) for note in it.workspace.notes()]) == before
    (missing,) = [id for id, state in it.workspace.sources.states().items() if state.missing]
    striking.strike(it.workspace, missing)
    assert figures_in(report_of(it.workspace)) == {4220, 4330, 4440}


def test_a_page_that_is_not_found_for_a_while_changes_nothing():
    with world() as the:
        workspace = the.finished("extractive")
        del the.site.pages["/tea"]
        assert "could not be checked: 1" in refresh(workspace, the.credentials).message
        assert redline.pending(workspace) == []
        the.site.pages["/tea"] = PAGES["/tea"]
        assert refresh(workspace, the.credentials).message == NOTHING_NEW
    assert not any(state.missing for state in workspace.sources.states().values())


def test_a_refresh_says_when_it_repeats_only_some_of_the_searches(monkeypatch):
    monkeypatch.setattr(rereading, "MOST_SEARCHES", 1)
    with world() as the:
        refresh(workspace := the.finished("extractive"), the.credentials)
    assert any("repeats only the first 1 of" in event.text for event in workspace.latest_events())


def test_a_file_that_reads_the_same_replaces_nothing(it):
    it.start("extractive")
    with pytest.raises(FsrError, match="reads the same"):
        follow_up.replace_source(it.workspace, it.source("tea-arlen").id, it.folder / "tea-arlen.md")


@both_engines
def test_a_purge_leaves_no_byte_of_a_source_and_it_can_be_uploaded_again(it, backbone):
    def upload(number, text):
        (path := home() / "uploads" / str(number) / "1" / "memo.md").parent.mkdir(parents=True)
        path.write_text(text)
        follow_up.go_deeper(it.workspace, documents=[path])
        it.resume()

    def holders():
        roots = [home(), Path(os.environ["FSR_CACHE"]), it.workspace.root]
        files = (path for root in roots for path in root.rglob("*") if path.is_file())
        return [str(p) for p in files if any(m in (p.read_bytes() + bytes(p)).lower() for m in MARKERS)]

    it.start(backbone)
    upload(1, SECRET)
    upload(2, SECRET.replace("surprised", "pleased"))
    assert 9876 in figures_in(report_of(it.workspace))
    it.edit("tea", lambda text: f"{text}\nMy view is gloomy.")
    ask(it.workspace, "How large were the tea shipments of each port?", it.the.credentials)
    it.workspace.log("Accepted by the analyst: | Xanthorp tea | 8,765 |")
    (it.workspace.root / "sections/.0123.tmp").write_text(SECRET)
    assert list_search.search(listing.researches("local")[0], "Vandelow")
    purge(it.workspace, it.source("memo").id)
    assert holders() == [] and outstanding(it.workspace).sections
    it.resume()
    assert holders() == [] and "gloomy" in report_of(it.workspace)
    assert figures_in(report_of(it.workspace)) == set(FIRST.values())
    upload(3, SECRET)
    assert 9876 in figures_in(report_of(it.workspace))


def test_a_purge_renames_the_notes_and_sections_that_were_named_after_the_source(it):
    it.start("extractive")
    workspace, report = it.workspace, it.workspace.report()
    (it.folder / "memo.md").write_text(SECRET)
    workspace.files.save(old := "knowledge_base/vandelow/zorblat-view.md", "# Zorblat\n\nFirst.\n", replaces=None)
    workspace.files.save(old, "# Zorblat\n\nMy view is gloomy.\n", replaces=None)
    named = Section("Outlook", "What is the outlook?", evidence=("vandelow/zorblat-view.md",), id="vandelow-outlook")
    report.save_outline(with_section(report.outline(), named), replaces=None)
    it.resume()
    it.edit("outlook", lambda text: f"{text}\nI stand by it.")
    purge(workspace, it.source("memo").id)
    files = [path for path in workspace.root.rglob("*") if path.is_file()]
    assert [str(p) for p in files if any(m in (p.read_bytes() + bytes(p)).lower() for m in MARKERS)] == []
    (section,) = (one for one in report.outline().sections if one.title == "Outlook")
    (note,) = named_notes(section, workspace.notes())
    assert "gloomy" in workspace.files.read(note).text and len(workspace.files.versions(note)) == 1
    assert report.records()[section.id].basis.brief == section.brief
    assert set(Authorship(workspace).hand_edits(report.section_path(section.id)).written) == {"I stand by it."}
    it.resume()
    assert "I stand by it." in report_of(workspace) and not outstanding(workspace).needs_a_run


def test_a_purged_file_in_an_attached_folder_is_not_read_again_unasked(it):
    it.start("extractive")
    purge(it.workspace, it.source("tea-arlen").id)
    it.resume()
    assert 4110 not in figures_in(report_of(it.workspace)) and "was purged" in notices(it)
    follow_up.go_deeper(it.workspace, documents=[it.folder / "tea-arlen.md"])
    it.resume()
    assert 4110 in figures_in(report_of(it.workspace))
