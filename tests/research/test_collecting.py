import shutil

import pytest

from fsr_core.errors import FsrError
from fsr_core.research import collecting
from fsr_core.research.pipeline import research
from fsr_core.research.start import create_research
from fsr_core.research.updates.sources.striking import strike
from fsr_core.workspace import catalog
from tests.support.researches import assert_valid_report
from tests.support.scripted import PAGES, TOPIC


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "documents").mkdir()
    for name in ("tea", "coffee"):
        (tmp_path / f"documents/{name}.html").write_text(PAGES[f"/{name}"])
    return tmp_path / "documents"


def collected(*paths, **options):
    collection = collecting.create_collection("Drinks", **options)
    collecting.add_documents(collection, paths)
    assert research(collection).state == "done"
    return collection


def files_of(workspace):
    return sorted(source.filename for source in workspace.sources.live())


def started_from(paths, **options):
    workspace = create_research(TOPIC, documents=paths, **options)
    research(workspace)
    return workspace


def test_a_collection_has_sources_and_no_report_and_grows(folder):
    collection = collected(folder / "tea.html")
    collecting.add_documents(collection, [folder])
    assert research(collection).message == "Sources: 2. Added last time: 1."
    assert files_of(collection) == ["coffee.html", "tea.html"]
    assert not collection.notes()
    (folder / "broken.pdf").write_bytes(b"%PDF-1.7 and no more")
    assert research(collection).message == "Sources: 2. Added last time: 0. Left out, in whole or in part: 1."
    assert not (collection.root / "report.md").exists()


def test_a_research_starts_from_a_collection_whose_files_are_gone(folder):
    collection = collected(folder)
    shutil.rmtree(folder)
    workspace = started_from([collection.root])
    assert files_of(workspace) == ["coffee.html", "tea.html"]
    assert not workspace.settings.web
    assert all((workspace.root / source.original_path).exists() for source in workspace.sources.all())
    assert_valid_report(workspace)


def test_a_research_from_part_of_a_collection_has_only_that_part(folder):
    collection = collected(folder)
    tea = next(source.id for source in collection.sources.all() if source.filename == "tea.html")
    assert files_of(started_from(collecting.part_of(collection, [tea]))) == ["tea.html"]


def test_a_struck_source_is_not_handed_on(folder):
    collection = collected(folder)
    strike(collection, "S1")
    assert files_of(started_from([collection.root])) == ["tea.html"]


def test_later_documents_reach_a_research_only_while_the_collection_is_shared(folder):
    collection = collected(folder / "tea.html", owner="ann@example.org")
    catalog.register(collection, readers=("bo@example.org", "cy@example.org"))
    kept, dropped = (started_from([collection.root], owner=f"{name}@example.org") for name in ("bo", "cy"))
    catalog.register(collection, readers=("bo@example.org",))
    collecting.add_documents(collection, [folder])
    for workspace in (collection, kept, dropped):
        research(workspace)
    assert (files_of(kept), files_of(dropped)) == (["coffee.html", "tea.html"], ["tea.html"])


def test_a_collection_inside_its_own_folder_of_documents_does_not_read_itself(folder):
    collection = collected(folder, folder=folder / "library")
    research(collection)
    assert files_of(collection) == ["coffee.html", "tea.html"]
    with pytest.raises(FsrError, match="part of the collection itself"):
        collecting.add_documents(collection, [collection.root])


def test_a_research_is_not_taken_for_a_collection(folder):
    with pytest.raises(FsrError, match="holds a research"):
        collecting.open_collection(create_research(TOPIC, documents=[folder]).root)
