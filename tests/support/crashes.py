"""Researches that are killed at seeded random moments and resumed."""

import os
import random
import subprocess
import sys
import time
from collections import Counter

from fsr_core.research.runs.status import status
from fsr_core.workspace.workspace import Workspace
from tests.support.researches import assert_valid_report, due_in, report_of, world
from tests.support.scripted import PAGES, Scripted

ROUNDS = (("tea", "auction"), ("coffee", "smallholders"))
OWN_SENTENCE = "The analyst doubts that this will last."
KILLS_A_RESEARCH = 4


def finished_work(workspace):
    """Sources, the notes of complete todos, and sections that are not due, by path."""
    due = {workspace.report().section_path(id) for id in due_in(workspace)}
    notes = [
        note for todo in workspace.todos.all() if todo.status == "COMPLETE" for note in workspace.notes(todo.folder)
    ]
    sections = [path for path in workspace.files.markdown_files("sections") if path not in due]
    return {
        path: workspace.files.read(path).text
        for path in [*(s.path for s in workspace.sources.all()), *notes, *sections]
    }


def crash_one_research(chance, kills):
    """Returns the stage that each kill fell in. Raises AssertionError when something was lost."""
    stages, kept, reads, edited = [], {}, {}, []
    with world(Scripted(ROUNDS), PAGES, latency=lambda *_: 0.03) as the:
        workspace = the.create()
        command = [sys.executable, "-m", "fsr_core", "resume", str(workspace.root)]
        while status(workspace).state != "done":
            # The moment is counted in requests, so that it falls inside the run on a machine of any speed.
            moment = len(the.model.requests) + chance.randint(1, 7) if len(stages) < kills else float("inf")
            with subprocess.Popen(command, env=os.environ | the.environment, stdout=-3, stderr=-1) as process:
                while process.poll() is None and len(the.model.requests) < moment:
                    time.sleep(0.002)
                time.sleep(chance.uniform(0, 0.12))
                process.kill()
                assert process.wait() in (0, -9), process.stderr.read()
            workspace = Workspace(workspace.root)
            now = finished_work(workspace)
            assert now.items() >= kept.items(), "finished work was lost or changed"
            assert workspace.sources.damaged() == []
            assert all(the.site.reads[path] == count for path, count in reads.items()), "a page was fetched again"
            reads = {
                path: the.site.reads[path]
                for s in workspace.sources.all()
                for path in [s.url.removeprefix(the.site.url)]
            }
            if status(workspace).state != "done":
                assert status(workspace).state == "interrupted"
                stages.append([event.stage for event in workspace.events.read() if event.stage][-1])
                for path in [path for path in now if path.startswith(("sections/", "knowledge_base/"))][-1:]:
                    now[path] += f"\n{OWN_SENTENCE}\n"
                    (workspace.root / path).write_text(now[path], encoding="utf-8")
                    edited.append(path)
            kept = now
    assert_valid_report(workspace)
    # A kill between a review's new todos and its record folds two rounds into one, so their number is not checked.
    complete = [todo.folder for todo in workspace.todos.all() if todo.status == "COMPLETE"]
    assert complete == [subject for subjects in ROUNDS for subject in subjects], "a question was skipped"
    assert workspace.rounds.read()[-1].verdict != "continue", "the last review was skipped"
    assert len(workspace.spending.read()) >= len(the.model.requests), "a call that reached the server is not counted"
    assert all(OWN_SENTENCE in workspace.files.read(path).text for path in edited)
    assert OWN_SENTENCE in report_of(workspace) or not any(path.startswith("sections/") for path in edited)
    return stages


def crash(kills, seed):
    chance, stages = random.Random(seed), Counter()
    while stages.total() < kills:
        stages.update(crash_one_research(chance, min(KILLS_A_RESEARCH, kills - stages.total())))
    return stages
