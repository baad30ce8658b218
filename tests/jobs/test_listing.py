import shutil

import pytest

from fsr_core.errors import AlreadyRunningError
from fsr_core.export import bundle
from fsr_core.jobs import housekeeping, list_search, listing
from fsr_core.settings import cache_folder, home
from fsr_core.workspace import catalog
from fsr_core.workspace.files import write_atomically
from fsr_core.workspace.passages import Document, Passage
from fsr_core.workspace.records import RunMark, Spend
from fsr_core.workspace.workspace import Workspace
from tests.support.team import listed

NOTE = "knowledge_base/ports/delays.md"


def summaries(user="local"):
    return [row.summary for row in listing.researches(user)[0]]


def found(query, user="local"):
    return [(row.summary.title, row.found_in) for row in list_search.search(listing.researches(user)[0], query)]


def test_the_list_follows_the_files():
    workspace = Workspace(listed("Tea").folder)
    listed("Coffee")
    assert [(s.title, s.state, s.cost) for s in summaries()] == [("Coffee", "new", 0), ("Tea", "new", 0)]
    workspace.change(name="Kenyan tea")
    workspace.spending.add(Spend(role="writer", model="m", round=0, input=1, cached=0, output=1, cost=1.25))
    with workspace.running():
        workspace.runs.add(RunMark(state="started"))
        assert [(s.title, s.state, s.cost) for s in summaries()][1] == ("Kenyan tea", "running", 1.25)
    assert summaries()[1].state == "interrupted"


@pytest.mark.parametrize("text", ["{", '{"format": 99}', None])
def test_one_broken_workspace_does_not_break_the_list(text):
    listed("Tea", files={NOTE: "Port delays"})
    broken = listed("Coffee")
    summaries()
    (broken.folder / "research.json").write_text(text, "utf-8") if text else shutil.rmtree(broken.folder)
    good, bad = summaries()
    assert (good.title, bad.state) == ("Tea", None)
    assert "research.json" in bad.message
    assert found("delays") == [("Tea", NOTE)]
    housekeeping.delete(housekeeping.trash(broken))
    assert summaries() == [good]


def test_a_damaged_entry_is_named_and_a_damaged_cache_is_rebuilt():
    listed("Tea", files={NOTE: "Port delays"})
    damaged = catalog.entry_file(listed("Coffee").id)
    found("delays")
    damaged.write_text("{", "utf-8")
    (cache,) = (cache_folder() / "lists").iterdir()
    cache.write_bytes(b"not a database" * 500)
    assert found("delays") == [("Tea", NOTE)]
    assert listing.researches("local")[1] == [f"{damaged} is damaged. Mend or delete it."]
    assert listing.researches("ann@example.org") == ([], [])


def test_search_finds_titles_first_then_notes_and_reports_as_they_are_now():
    listed("Shipping delays")
    tea = listed("Tea", files={NOTE: "Shipments were delayed at Mombasa [S1.2].", "report.md": "肯尼亚茶叶出口增长"})
    assert found("DELAYS") == [("Shipping delays", ""), ("Tea", NOTE)]
    assert found("delayed momb") == [("Tea", NOTE)]
    assert found("茶叶") == [("Tea", "report.md")]
    assert found('delayed "coffee" OR (') == found("*") == []
    (tea.folder / NOTE).write_text("Nothing to report from Lamu.", "utf-8")
    assert (found("mombasa"), found("lamu")) == ([], [("Tea", NOTE)])


def test_search_finds_the_titles_of_sources_as_they_arrive():
    sources = Workspace(listed("Tea").folder).sources
    assert found("yearbook") == []
    sources.add(Document("Mombasa auction yearbook", "html", (Passage("Prices fell."),)), origin="1")
    assert (found("yearbook"), found("prices")) == ([("Tea", listing.SOURCES)], [])
    (row,) = list_search.search(listing.researches("local")[0], "yearbook")
    assert list_search.excerpt(row, "yearbook") == "Mombasa auction yearbook"


def test_an_excerpt_shows_the_match_without_markup():
    listed("Tea", files={NOTE: "Filler words. " * 40 + "**Shipments** were delayed at Mombasa [S1.2] in May."})
    (row,) = list_search.search(listing.researches("local")[0], "mombasa")
    assert list_search.excerpt(row, "mombasa").endswith("words. Shipments were delayed at Mombasa in May.")


def test_only_the_owner_and_its_readers_find_a_research():
    entry = listed("Tea", files={NOTE: "Port delays"}, owner="ann@example.org", readers=["bob@example.org"])
    assert found("delays", "ann@example.org") == found("delays", "bob@example.org") == [("Tea", NOTE)]
    assert found("delays", "cy@example.org") == found("delays") == []
    housekeeping.trash(entry)
    assert found("delays", "bob@example.org") == []


def test_a_folder_that_is_used_again_drops_its_earlier_entry_and_readers(tmp_path):
    catalog.register(Workspace.create(tmp_path / "out", "Tea"), readers=["bob@example.org"])
    shutil.rmtree(tmp_path / "out")
    catalog.register(Workspace.create(tmp_path / "out", "Coffee"))
    assert ([s.title for s in summaries()], summaries("bob@example.org")) == (["Coffee"], [])


def test_deleting_takes_uploads_that_nothing_else_uses_and_never_the_users_own_files(tmp_path):
    upload, own = home() / "uploads/a/1/tea.txt", tmp_path / "own.txt"
    for path in (upload, own):
        write_atomically(path, "Tea")
    first, second = listed(documents=[upload, own]), listed(documents=[upload])
    elsewhere = catalog.register(Workspace.create(tmp_path / "out", "Tea"))
    housekeeping.delete(first)
    assert (first.folder.exists(), upload.exists()) == (False, True)
    housekeeping.delete(second)
    housekeeping.delete(elsewhere)
    assert (upload.exists(), own.exists(), (tmp_path / "out/research.json").exists()) == (False, True, True)
    assert summaries() == []


def test_an_imported_research_is_its_importers_and_held_to_the_highest_cap(monkeypatch):
    monkeypatch.setenv("FSR_MAX_COST", "2")
    original = listed(owner="ann@example.org", readers=["cy@example.org"])
    copy = housekeeping.import_zip(bundle.write(Workspace(original.folder)), "../tea.zip", "bob@example.org")
    assert (copy.owner, copy.readers, copy.folder.parent) == ("bob@example.org", (), original.folder.parent)
    assert catalog.find(original.id) == original
    assert Workspace(copy.folder).settings.max_cost == 2


def test_a_running_research_is_stopped_by_the_trash_and_not_deleted_under_its_run():
    entry = listed()
    workspace = Workspace(entry.folder)
    with workspace.running():
        workspace.runs.add(RunMark(state="started"))
        with pytest.raises(AlreadyRunningError):
            housekeeping.delete(housekeeping.trash(entry))
    assert workspace.stop_flag.exists()


def test_a_research_is_listed_by_its_reports_title_and_twins_differ():
    for _ in range(2):
        listed("How have the harvests of pears changed?", files={"outline.md": "# Pear harvests\n\n## Size\n"})
    assert [row.summary.title for row in listing.researches(catalog.LOCAL_USER)[0]] == [
        "Pear harvests (2)",
        "Pear harvests",
    ]
