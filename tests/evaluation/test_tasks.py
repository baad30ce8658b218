import base64
import gzip
import hashlib
import json
from itertools import cycle

import pytest

from fsr_core.errors import FsrError
from fsr_core.evaluation.rows import GivenFile
from fsr_core.evaluation.tasks import read_tasks

LINES = '{"id": 1, "prompt": "Café, or tea?"}\n{"id": 2, "prompt": "茶叶\u2028出口"}\n'
TABLE = 'question,baseline_answer\n"Café, or tea?","One.\nTwo."\n茶叶\u2028出口,\n'


def read(name, data, **options):
    return read_tasks(GivenFile(name, data.encode() if isinstance(data, str) else data), **options)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("t.jsonl", LINES),
        ("t.jsonl", LINES.replace("prompt", "query")),
        ("t.csv", TABLE),
        ("t.csv", 'id, question\n, "Café, or tea?"\n, 茶叶\u2028出口'),
        ("t.jsonl", LINES.replace('"id": 2', '"id": null, "answer": null')),
        ("T.CSV", ";\n Question ;Baseline Answer;\nCafé, or tea?;;\n;;\n茶叶\u2028出口;x;"),
        ("t.txt", "Café, or tea?\n茶叶\u2028出口"),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(name, text):
    for saved in (text, "\ufeff" + text.replace("\n", "\r\n"), f"\n{text}\n \n", gzip.compress(text.encode())):
        tasks = read(name + ".gz" * isinstance(saved, bytes), saved)
        assert [(task.id, task.question) for task in tasks] == [(1, "Café, or tea?"), (2, "茶叶\u2028出口")]


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("t.jsonl", LINES + '\n{"id": 3, "prompt": "Cut', "line 4: this is not one whole JSON object"),
        ("t.json", '[{"prompt": "Tea?"}]', "line 1: this is not one whole JSON object"),
        ("t.jsonl", LINES + '{"id": "1", "prompt": "Again"}', "line 3: the id 1 was used before"),
        ("t.jsonl", '{"id": 1, "text": "Tea?"}', "line 1: question: Field required"),
        ("t.jsonl", '{"question": " ?"}', "line 1: question: it is empty"),
        ("t.jsonl", '{"question": "Tea?", "facts": [{"text": "Up"}]}', "line 1: facts: each needs anchors or quotes"),
        ("t.txt", "Tea?\nCafé?".encode("cp1252"), "line 2: this is not UTF-8"),
        ("t.csv", "question\nTea?".encode("utf-16"), "line 1: this is not UTF-8"),
        ("t.csv", TABLE + "Tea, coffee,or milk?\n", "line 5: it has more cells than the header"),
        ("t.csv", TABLE + '"Tea?\nCoffee?\n', "line 5: a quotation mark is not closed"),
        ("t.csv", "Tea?\nCoffee?\n", "line 1: the first row must name the columns"),
        ("t.csv", "problem,answer,canary\nTea?,Yes,bird\n", "line 2: its canary does not decipher"),
        ("t.jsonl.gz", gzip.compress(LINES.encode())[:-9], "damaged or incomplete gzip"),
        ("t.csv", "\n", "has no rows"),
    ],
)
def test_a_faulty_file_gets_a_message_that_names_the_line(name, data, message):
    with pytest.raises(FsrError, match=message):
        read(name, data)


def test_facts_count_by_figure_only_when_every_fact_in_the_file_has_one():
    figures = '{"question": "Tea?", "facts": [{"anchors": ["522"]}]}\n'
    quotes = '{"question": "Coffee?", "facts": [{"quotes": [{"quote": "It rose."}]}]}'
    assert [read("t.jsonl", text, limit=1)[0].by_figure for text in (figures, figures + quotes)] == [True, False]


def test_a_cell_may_hold_a_long_report():
    assert len(read("t.csv", f"question,baseline_answer\nTea?,{'x' * 200_000}")[0].reference) == 200_000


def test_browsecomp_rows_are_deciphered():
    def cipher(text):
        return base64.b64encode(bytes(a ^ b for a, b in zip(text.encode(), cycle(hashlib.sha256(b"bird").digest()))))

    question = "Which country bought the most Kenyan tea in 2023?"
    [task] = read("t.csv", b"problem,answer,canary\n%b,%b,bird" % (cipher(question), cipher("Pakistan")))
    assert (task.question, task.answer) == (question, "Pakistan")


def test_references_and_criteria_are_matched_by_the_question_and_needed_only_for_the_chosen_tasks():
    references = GivenFile("r.jsonl", b'{"id": 9, "prompt": "Caf\\u00e9,  or tea? ", "article": "Tea."}')
    rubric = {"dimension_weight": {"insight": 1}, "criterions": {"insight": [{"criterion": "Deep", "weight": 1}]}}
    criteria = GivenFile("c.jsonl", json.dumps({"prompt": "Café, or tea?", **rubric}).encode())
    [task] = read("t.jsonl", LINES, references=references, criteria=criteria, limit=1)
    assert (task.id, task.reference, task.rubric.criterions["insight"][0].criterion) == (1, "Tea.", "Deep")
    with pytest.raises(FsrError, match=r"r\.jsonl has no row with the question of task 2"):
        read("t.jsonl", LINES, references=references, ids=["2"])
    with pytest.raises(FsrError, match="against a reference report"):
        read("t.jsonl", LINES, criteria=criteria, limit=1)
    with pytest.raises(FsrError, match="no task with the id 3"):
        read("t.jsonl", LINES, ids=["3"])


def test_ids_that_look_alike_or_like_paths_get_folders_of_their_own():
    keys = [task.key for task in read("t.csv", "id,question\na.1,Tea?\nA-1,Tea?\n../a/1,Tea?")]
    assert len(set(keys)) == 3
    assert all(key.startswith("a-1-") for key in keys)
