import io
import json
import os
import stat
import zipfile

import pytest

from fsr_core.errors import FsrError
from fsr_core.export.bundle import import_workspace
from fsr_core.export.formats import export
from fsr_core.research.runs.status import status
from fsr_core.workspace.records import RunMark, TranscriptStep

MANIFEST = json.dumps({"topic": "Pumps", "settings": {}})


def contents(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(entries, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, data in entries.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def beside_manifest(name, data="x"):
    return zipped({"research.json": MANIFEST, name: data})


def link():
    entry = zipfile.ZipInfo("sources/link.md")
    entry.external_attr = (stat.S_IFLNK | 0o777) << 16
    return entry


def test_an_imported_research_gives_the_same_report_with_the_same_date(research, tmp_path):
    workspace = research(source="会议记录")
    for section in workspace.root.glob("sections/*"):
        os.utime(section, (1_700_000_000, 1_700_000_000))
    copy = import_workspace(export(workspace, "zip"), tmp_path / "copy")
    assert export(copy, "html") == export(workspace, "html")
    assert b"14 November 2023" in export(copy, "html")
    assert copy.sources.damaged() == []


def test_the_zip_leaves_out_what_is_no_part_of_the_research(research, tmp_path):
    workspace = research()
    before = set(contents(export(workspace, "zip")))
    for name in (".fsr/stop", ".fsr/run.lock", "sections/.1f.tmp", ".env", ".git/config", "earlier.zip"):
        workspace.files.update(name, lambda _: "x")
    (tmp_path / "private.md").write_text("private")
    (workspace.root / "link.md").symlink_to(tmp_path / "private.md")
    (workspace.root / "linked").symlink_to(tmp_path)
    assert set(contents(export(workspace, "zip"))) == before
    assert not any(name.endswith(".lock") for name in before)


def test_error_lines_lose_their_paths_keys_and_endpoints(research, monkeypatch):
    monkeypatch.setenv("FSR_COMPATIBLE_API_KEY", "secret-0123456789")
    monkeypatch.setenv("FSR_COMPATIBLE_BASE_URL", "http://secret.example:8080/v1")
    workspace = research()
    line = (
        rf"Could not read {workspace.root}/a.md, '/srv/secret client/b.pdf', C:\Users\Jo Secret\c.pdf,"
        r" \\secret\share\d.pdf,"
        f" file:///secret/e.pdf with secret-0123456789 or sk-{'secret' * 5} at http://secret.example:8080/v1/chat."
        " See https://acme.example/a/b/c and/or sources/S1.md"
    )
    workspace.notice(line)
    workspace.runs.add(RunMark(state="failed", message=line))
    workspace.transcript("one").add(TranscriptStep(kind="error", text=line))
    files = contents(export(workspace, "zip"))
    clean = (
        "Could not read …/a.md, '…/b.pdf', …/c.pdf, …/d.pdf, …/e.pdf with [key] or [key] at [endpoint]/chat."
        " See https://acme.example/a/b/c and/or sources/S1.md"
    )
    for name in ("log.md", ".fsr/events.jsonl", ".fsr/runs.jsonl", ".fsr/transcripts/one.jsonl"):
        assert clean in files[name].decode()


def test_a_zip_drops_no_record_that_has_a_bom_or_is_damaged(research):
    workspace = research()
    workspace.events.path.write_text('\ufeff{"kind": "notice", "text": "A"}\n{"kind": "notice", /srv/x/a\n', "utf-8")
    lines = contents(export(workspace, "zip"))[".fsr/events.jsonl"].decode().splitlines()
    assert lines == ['{"kind": "notice", "text": "A"}', '{"kind": "notice", …/a']


@pytest.mark.parametrize("state", ["queued", "started"])
def test_an_imported_research_is_at_rest(research, tmp_path, state):
    workspace = research()
    workspace.runs.add(RunMark(state=state))
    copy = import_workspace(zipped({**contents(export(workspace, "zip")), ".fsr/stop": ""}), tmp_path / "copy")
    assert status(copy).state == "stopped"
    assert not copy.stop_flag.exists()


@pytest.mark.parametrize("prefix", ["./", "Pumps/", "Pumps\\"])
def test_a_folder_zipped_by_hand_imports(tmp_path, prefix):
    extras = {"__MACOSX/Pumps/._research.json": "x", f"{prefix}.git/hooks/post-merge": "x", f"{prefix}sections/": ""}
    data = zipped({f"{prefix}research.json": MANIFEST, f"{prefix}sections/a.md": "Text", **extras})
    copy = import_workspace(data, tmp_path / "copy")
    assert sorted(path.name for path in copy.root.rglob("*")) == ["a.md", "research.json", "sections"]


BAD = {
    **{
        name: (lambda name=name: beside_manifest(name), "unsafe path")
        for name in (
            "../out.md",
            "a/../../out.md",
            "/out.md",
            "..\\out.md",
            "C:\\out.md",
            "a/b.md:c",
            "a/nul.md",
            "a/.. /b",
        )
    },
    "link": (lambda: beside_manifest(link(), "../../out.md"), "a link"),
    "bomb": (lambda: beside_manifest("sources/a.md", bytes(70 * 2**20)), "would unpack to 70 MB"),
    "bzip2": (lambda: zipped({"research.json": MANIFEST}, zipfile.ZIP_BZIP2), "unusually compressed"),
    "newer": (lambda: zipped({"research.json": '{"format": 99}'}), "^The zip's research.json has format 99"),
    "no manifest": (lambda: zipped({"a.md": "x"}), "holds no research.json"),
    "file and folder": (lambda: zipped({"research.json": MANIFEST, "a/b": "x", "a/b/c": "x"}), "two entries"),
    "cut off": (lambda: beside_manifest("a.md")[:-30], "damaged"),
    "altered": (lambda: zipped({"research.json": MANIFEST, "a.md": "right"}, 0).replace(b"right", b"wrong"), "damaged"),
}


@pytest.mark.parametrize("case", BAD)
def test_a_bad_zip_is_refused_and_leaves_nothing(tmp_path, case):
    make, message = BAD[case]
    with pytest.raises(FsrError, match=message):
        import_workspace(make(), tmp_path / "copy")
    assert list(tmp_path.iterdir()) == []


def test_an_import_overwrites_nothing(research):
    workspace = research()
    with pytest.raises(FsrError, match="holds something else"):
        import_workspace(beside_manifest("outline.md"), workspace.root)
    assert workspace.report().outline().title == "Acme: pumps / valves"
