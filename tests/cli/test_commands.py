import json
import os
import subprocess
import sys

import pytest

from fsr_core.cli import main
from fsr_core.settings import home
from fsr_core.workspace.workspace import Workspace
from tests.support.ferry_lines import report_text
from tests.support.researches import AGENT, assert_valid_report, report_of, world
from tests.support.scripted import PAGES, TOPIC


@pytest.fixture
def fsr(capsys, tmp_path, monkeypatch):
    """Runs the command here, and gives its exit code with what it printed."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "documents").mkdir()
    for name in ("tea", "coffee"):
        (tmp_path / f"documents/{name}.html").write_text(PAGES[f"/{name}"])

    def run(*arguments):
        with pytest.raises(SystemExit) as exit:
            main(arguments)
        printed, code = capsys.readouterr(), exit.value.code
        return (1, printed.out, printed.err + code) if isinstance(code, str) else (code, printed.out, printed.err)

    return run


def test_with_no_key_documents_become_a_digest_that_can_be_checked_asked_and_exported(fsr, tmp_path):
    (tmp_path / "documents/broken.pdf").write_bytes(b"%PDF-1.7 nothing more")
    code, out, progress = fsr("run", TOPIC, "--docs", "documents", "--workspace", "w", "--stop-after", "outline")
    assert (code, out.split()[-1]) == (0, str(tmp_path / "w/outline.md"))
    assert "Skipped broken.pdf" in progress
    assert fsr("resume", "w")[0] == 0
    assert_valid_report(Workspace("w"))
    assert "verbatim" in fsr("check", "w")[1]
    assert "Belgium" in fsr("ask", "w", "Who is the largest buyer of coffee?")[1]
    assert "Nothing has changed" in fsr("refresh", "w")[1]
    assert fsr("report", "w", "brief", "--words", "150")[1].split()[-1].endswith("report.md")
    assert fsr("export", "w", "-o", "out.PDF")[0] == fsr("export", "w", "-o", "out.zip")[0] == 0
    assert (tmp_path / "out.PDF").read_bytes().startswith(b"%PDF")
    assert fsr("import", "out.zip", "--workspace", "copy")[0] == fsr("check", "copy")[0] == 0
    assert "redrafts" in fsr("strike", "w", "S1")[1]
    assert not any(str(tmp_path).encode() in path.read_bytes() for path in tmp_path.glob("w/**/*.*") if path.is_file())


def test_a_collection_is_compared_in_a_table_that_can_be_extended_and_exported(fsr, tmp_path):
    for name in ("Skerry", "Tern"):
        (tmp_path / f"{name}.md").write_text(report_text(name, 1))
    assert "Sources: 2." in fsr("collect", "c", "Skerry.md", "Tern.md")[1]
    assert "needs rows" in fsr("table", "c", "peers", "--column", "Revenue")[2]
    assert (
        "$1,111 million"
        in fsr("table", "c", "peers", "--each-source", "--column", "Inventories", "Revenue in March 2031")[1]
    )
    cells = list(map(json.loads, fsr("table", "c", "peers", "--column", "Crew", "--json")[1].splitlines()))
    assert [(cell["file"], cell["status"], cell["value"]) for cell in cells[1:3]] == [
        ("Skerry.md", "found", "$1,111 million"),
        ("Skerry.md", "open", None),
    ]
    assert [fsr("export", "c", "--table", "peers", "-o", f"t.{kind}")[0] for kind in ("xlsx", "md", "docx")] == [0] * 3
    assert "$1,111 million" in (tmp_path / "t.md").read_text()


def test_check_fails_on_a_wrong_figure(fsr, tmp_path):
    fsr("run", TOPIC, "--docs", "documents", "--workspace", "w")
    for section in tmp_path.glob("w/sections/*.md"):
        section.write_text(section.read_text().replace("41.7%", "71.4%"))
    code, out, _ = fsr("check", "w")
    assert code == 1 and "FAILS" in out and "71.4%" in out


def test_a_local_model_is_remembered_and_a_cap_exits_with_its_own_code(fsr, monkeypatch):
    with world() as the:
        for name, value in the.site.environment().items():
            monkeypatch.setenv(name, value)
        monkeypatch.setenv("OPENAI_API_KEY", "for-openai-only")
        options = ["--backbone", AGENT, "--base-url", the.model.url, "--max-tokens", "11000"]
        code, _, progress = fsr("run", TOPIC, "--workspace", "w", *options)
        assert code == 3 and "Estimate" in progress
        assert fsr("resume", "w", "--max-tokens", "900000")[0] == 0
        the.site.pages["/tea"] = PAGES["/tea"].replace("522", "530")
        assert "Evidence changed" in fsr("refresh", "w", "--accept")[1]
    assert "530 million" in report_of(Workspace("w"))
    assert "% cached" in fsr("status", "w")[1]
    assert "for-openai-only" not in str([request.headers for request in the.model.requests])


def test_claims_are_checked_by_rule_and_then_by_a_model(fsr, tmp_path):
    claims = ["Sales rose 12%.", "Sales fell 12%.", "Sales were $45 billion."]
    rows = ({"id": n, "claim": claim, "evidence": "Sales rose 12% to $450 million."} for n, claim in enumerate(claims))
    (tmp_path / "claims.jsonl").write_bytes("".join(f"{json.dumps(row)}\r\n\r\n" for row in rows).encode("utf-8-sig"))

    def flagged(*options):
        return [
            json.loads(line)["flagged"] for line in fsr("check", "--claims", "claims.jsonl", *options)[1].splitlines()
        ]

    assert flagged() == [False, True, True]
    with world() as the:
        # This reviewer clears what the rules only suspect, and is not asked about what they fail.
        assert flagged("--backbone", AGENT, "--base-url", the.model.url) == [False, False, True]
    assert len(the.model.requests) == 2


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["run", " ", "--docs", "documents"], "topic is empty"),
        (["run", "Tea", "--backbone", "gpt"], "unknown backbone 'gpt'"),
        (["run", "Tea", "--backbone", "anthropic:any"], "ANTHROPIC_API_KEY"),
        (["run", "Tea", "--backbone", "compatible:any"], "--base-url"),
        (["run", "Tea", "--docs", "absent"], "absent"),
        (["run", "Tea", "--no-web"], "nothing to read"),
        (["run", "Tea", "--rounds", "0"], "rounds"),
        (["run", "Tea", "--rounds", "many"], "--rounds"),
        (["run", "Tea", "--since", "yesterday"], "since"),
        (["run", "Tea", "--workspace", "documents"], "holds something else"),
        (["run", "Tea", "--workspace", "documents/tea.html"], "tea.html"),
        (["resume", "documents"], "not a research workspace"),
        (["ask", "absent", "Why?"], "not a research workspace"),
        (["read", "absent.pdf"], "absent.pdf"),
        (["read", "file:///etc/passwd"], "http"),
        (["check", "--claims", "documents/tea.html"], "line 1"),
        (["import", "documents/tea.html"], "zip"),
    ],
)
def test_bad_input_gets_one_line_and_changes_nothing(fsr, tmp_path, arguments, cause):
    before = sorted(tmp_path.rglob("*"))
    code, out, error = fsr(*arguments)
    assert code != 0 and not out
    assert cause in error and len(error.strip().splitlines()) == 1
    assert sorted(tmp_path.rglob("*")) == before
    assert not list(home().glob("researches/*"))


def test_read_prints_any_script_as_text_whatever_the_locale(tmp_path):
    (tmp_path / "note.txt").write_text("茶叶出口增长。\x1b[2J Tea is up.", encoding="utf-8")
    command = [sys.executable, "-m", "fsr_core", "read", tmp_path / "note.txt"]
    done = subprocess.run(command, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert "茶叶出口增长".encode() in done.stdout and b"\x1b" not in done.stdout and b"S1." not in done.stdout
    assert done.stderr == b""
