import sys

import pytest

from fsr_core.retrieval import parsers
from fsr_core.retrieval.documents import read_files
from fsr_core.retrieval.readers import limits

FAULTY = """
import os, re
from fsr_core.retrieval import parsers, readers

def parse(data, *args, real=readers.parse, **options):
    if data == b"crash":
        os._exit(139)
    if data == b"hang":
        re.match("(a+)+$", "a" * 99 + "b")
    if data == b"fault":
        raise KeyError
    print("a library's chatter", flush=True)
    return real(data, *args, **options)

readers.parse = parse
parsers.serve()
"""


@pytest.mark.parametrize(("fault", "reason"), [("crash", "crashed"), ("hang", "within 1 sec"), ("fault", "KeyError")])
def test_a_parser_that_fails_costs_one_file(tmp_path, monkeypatch, fault, reason):
    monkeypatch.setattr(parsers, "COMMAND", [sys.executable, "-c", FAULTY])
    monkeypatch.setattr(parsers, "WORKERS", 1)
    monkeypatch.setattr(parsers, "_idle", [])
    monkeypatch.setattr(limits, "seconds_for", lambda data: 1 if data == b"hang" else 100)
    (tmp_path / "a.txt").write_text(fault)
    (tmp_path / "b.txt").write_text("Sales rose.")
    bad, good = read_files([tmp_path / "a.txt", tmp_path / "b.txt"])
    assert reason in bad.problem
    assert good.document.passages[0].text == "Sales rose."
