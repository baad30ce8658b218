import json

import pytest

from fsr_core.cli import main
from fsr_core.cli.lab_parser import ABLATIONS
from fsr_core.evaluation.ablations import ARMS
from tests.support.lab import GOLD, Judging
from tests.support.researches import world
from tests.support.scripted import PAGES, TOPIC


def fsr_eval(*arguments):
    with pytest.raises(SystemExit) as ending:
        main(["eval", *map(str, arguments)])
    return ending.value.code


def row(text, label):
    return next(line for line in text.splitlines() if line.startswith(label)).removeprefix(label).split()


def test_a_keyless_sweep_over_documents_is_judged_afterwards_and_compared(tmp_path, capsys):
    (tmp_path / "tea.html").write_text(PAGES["/tea"], encoding="utf-8")
    out, gold = tmp_path / "out", tmp_path / "gold.jsonl"
    gold.write_text(json.dumps({"id": "tea", "question": TOPIC, "facts": GOLD}), encoding="utf-8")
    assert fsr_eval("sweep", TOPIC, "--at", "3,1", "--docs", tmp_path / "tea.html", "--out", out) == 0
    assert "Quality was not measured" in capsys.readouterr().out

    class Steady(Judging):
        def mark(self, conversation, tag):
            return 7

    with world(Steady()) as there:
        judge = ["--judge", "compatible:judge", "--base-url", there.model.url]
        assert fsr_eval("resume", out, *judge, "--max-tokens", 100) == 3
        assert fsr_eval("resume", out, *judge, "--max-tokens", 100_000) == 0
    assert row(capsys.readouterr().out, "Judge's mark (0–10)")[0] == "7.00"

    assert "fsr eval resume" in fsr_eval("sweep", TOPIC, "--out", out)
    assert "holds something else" in fsr_eval("sweep", TOPIC, "--out", tmp_path)

    [research] = out.glob("tasks/*/rounds-1")
    assert fsr_eval("compare", research, research, "--tasks", gold) == 0
    assert row(capsys.readouterr().out, "Fact recall") == ["0.333", "0.333"]
    assert fsr_eval("show", research) == 0
    assert row(capsys.readouterr().out, "Sources read") == ["1"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["sweep", "Tea?", "--at", "3,3"], "two or more round counts"),
        (["sweep", "Tea?", "--at", "0,x"], "two or more round counts"),
        (["sweep", "Tea?", "--judge", "extractive"], "must be a language model"),
        (["sweep", "Tea?", "--judge", "gpt"], "unknown backbone"),
        (["sweep", "Tea?", "--no-web"], "nothing to read"),
        (["sweep", "Tea?", "--limit", "1"], "go with --tasks"),
        (["sweep", " "], "question is empty"),
        (["ablate", "Tea?"], "Choose a model"),
        (["bench", "drb", "missing.jsonl"], "missing.jsonl: No such file"),
    ],
)
def test_bad_input_gets_one_line_and_leaves_nothing_behind(tmp_path, arguments, message):
    assert message in fsr_eval(*arguments, "--out", tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_the_parser_offers_every_ablation():
    assert ("full", *ABLATIONS) == tuple(ARMS)
