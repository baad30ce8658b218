import hashlib
import os
import sys

import pytest

from fsr_core import settings
from fsr_core.errors import FsrError
from fsr_core.research import pipeline
from fsr_core.research.collecting import add_documents, create_collection
from fsr_core.retrieval import parsers, readers
from fsr_core.retrieval.documents import find_files, forget, read_files
from fsr_core.retrieval.readers import limits


def write(folder, name, data=b"Sales rose."):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
    return path


@pytest.fixture
def parsed(monkeypatch):
    """The bytes that were really parsed."""
    calls = []
    monkeypatch.setattr(parsers, "parse", lambda data, suffix: calls.append(data) or readers.parse(data, suffix))
    return calls


def cached():
    return list(settings.cache_folder().rglob("*.json"))


def test_folders_are_walked_in_order_without_hidden_files_locks_or_repeats(tmp_path):
    for name in ("b.txt", "a.txt", "sub/c.txt", ".DS_Store", ".git/config", "~$a.docx", "Thumbs.db"):
        write(tmp_path, name)
    assert find_files([tmp_path, tmp_path / "a.txt"]) == [tmp_path / name for name in ("a.txt", "b.txt", "sub/c.txt")]


def test_links_that_lead_out_of_a_folder_are_not_followed(tmp_path):
    inside, outside = write(tmp_path, "docs/a.txt"), write(tmp_path, "docs-private/b.txt")
    try:
        (tmp_path / "docs/file.txt").symlink_to(outside)
        (tmp_path / "docs/folder").symlink_to(outside.parent)
    except OSError:
        pytest.skip("this account may not make links")
    skipped = {}
    assert find_files([tmp_path / "docs"], skipped.__setitem__) == [inside]
    assert [path.name for path, reason in skipped.items() if "leads out" in reason] == ["file.txt", "folder"]


def collected(tmp_path, path):
    collection = create_collection("Staff", folder=tmp_path / "collection")
    add_documents(collection, [path])
    pipeline.research(collection)
    return collection


def test_an_unreadable_subfolder_is_named(tmp_path, monkeypatch):
    def scandir(path, real=os.scandir):  # an administrator may read any folder, whatever its mode
        if str(path).endswith("locked"):
            raise PermissionError(13, "Permission denied", path)
        return real(path)

    write(tmp_path, "docs/a.txt"), write(tmp_path, "docs/locked/b.txt")
    monkeypatch.setattr(os, "scandir", scandir)
    gaps = collected(tmp_path, tmp_path / "docs").open_gaps()
    assert [(gap.subject, gap.reason) for gap in gaps] == [("locked", "it could not be opened (Permission denied)")]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
@pytest.mark.parametrize("attach", ["the folder", "the file"])
def test_a_file_named_in_latin_1_is_archived_under_its_name(tmp_path, attach):
    file = write(tmp_path / "docs", os.fsdecode(b"r\xe9sum\xe9.txt"))
    sources = collected(tmp_path, file if attach == "the file" else file.parent).sources.all()
    assert [(source.filename, source.title) for source in sources] == [("résumé.txt", "résumé")]


def test_a_missing_path_is_named(tmp_path):
    with pytest.raises(FsrError, match="nowhere"):
        find_files([tmp_path / "nowhere"])


def test_a_bad_file_comes_with_its_reason_and_the_rest_go_on(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 100)
    files = [write(tmp_path, "a.pdf", b"%PDF-1.4 cut"), tmp_path / "gone", write(tmp_path, "b", bytes(101))]
    broken, gone, large, good = read_files([*files, write(tmp_path, "c.txt")])
    assert "damaged" in broken.problem and "could not be opened" in gone.problem and "too large" in large.problem
    assert (broken.document, large.original) == (None, b"")
    assert (good.problem, good.original, good.document.passages[0].text) == ("", b"Sales rose.", "Sales rose.")


def test_files_come_in_order_and_are_read_only_a_few_ahead(tmp_path, parsed):
    files = [write(tmp_path, f"{n}.txt", b"Number %d." % n) for n in range(60)]
    reading = read_files(files)
    assert next(reading).path == files[0]
    assert len(parsed) < 30
    assert [attached.path for attached in reading] == files[1:]


def test_the_same_bytes_are_parsed_once_and_titled_by_their_own_name(tmp_path, parsed):
    [first], [second] = (read_files([write(tmp_path, name)]) for name in ("a.txt", "b.txt"))
    assert (len(parsed), first.document.title, second.document.title) == (1, "a", "b")
    assert first.document.passages == second.document.passages


@pytest.mark.parametrize("change", ["corrupt", "version", "ocr"])
def test_a_stale_or_corrupt_entry_is_parsed_again(tmp_path, parsed, monkeypatch, change):
    files = [write(tmp_path, "a.txt")]
    before = list(read_files(files))
    if change == "corrupt":
        cached()[0].write_bytes(b'{"how": \xff')
    elif change == "version":
        monkeypatch.setattr(readers, "VERSION", -1)
    else:
        monkeypatch.setattr(limits, "ocr_installed", lambda was=limits.ocr_installed: not was())
    assert (list(read_files(files)), len(parsed)) == (before, 2)


def test_forgetting_leaves_no_text_in_the_cache(tmp_path):
    [file] = read_files([write(tmp_path, "a.txt")])
    assert cached()
    for _ in range(2):
        forget(hashlib.sha256(file.original).hexdigest())
    assert not cached()
