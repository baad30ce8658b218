"""Ask on a model, through the real loop and gate."""

from dataclasses import dataclass, field

import pytest

from fsr_core.errors import FsrError
from fsr_core.research.ask import add_to_report, ask, keep_as_note, threads
from tests.support.filings import add_reports
from tests.support.model_server import Answer
from tests.support.researches import report_of, world
from tests.support.scripted import Scripted, block


@dataclass
class Replies(Scripted):
    replies: list = field(default_factory=list)

    def ask(self, conversation):
        return self.replies.pop(0)

    def mend(self, conversation):
        return Answer("I cannot.")


def test_an_answer_comes_from_the_workspace_alone_and_keeping_it_leaves_the_report():
    with world() as the:
        workspace = the.finished()
        fetched, report = len(the.site.requests), report_of(workspace)
        answer = ask(workspace, "Who was the largest buyer of the coffee harvest?", the.credentials)
        assert "Belgium" in answer.answer and not answer.digest
        assert ask(workspace, "When did Vesuvius erupt?", the.credentials).answer == ""
        assert len(threads(workspace)) == 2 and len(the.site.requests) == fetched
        assert "Belgium" in workspace.files.read(keep_as_note(workspace, answer)).text
        the.run(workspace)
    assert report_of(workspace) == report


def test_a_follow_up_is_given_the_thread_and_both_subjects_evidence_and_a_new_thread_is_not():
    first = Answer("Understood: Acme's net sales in 2022\nAcme's net sales were 4,022 million in 2022 [S2.4].")
    second = Answer("Understood: Target's net sales in 2022\nTarget's were 7,022 million in 2022 [S5.4].")
    with world(Replies(replies=[first, second, Answer("Understood: nothing\nNOT FOUND")])) as the:
        workspace = add_reports(the.create())
        thread = ask(workspace, "What were Acme's net sales in 2022?", the.credentials).thread
        answer = ask(workspace, "And how does that compare with Target's?", the.credentials, thread=thread)
        ask(workspace, "And how does that compare with Target's?", the.credentials)
    _, follow_up, fresh = (request.briefing for request in the.requests("ask"))
    assert "4,022 million" in block(follow_up, "conversation") and not block(fresh, "conversation")
    assert "[S2.4]" in block(follow_up, "passages") and "[S5.4]" in block(follow_up, "passages")
    assert (answer.understood, answer.thread) == ("Target's net sales in 2022", thread)
    assert answer.answer.startswith("Target's were 7,022")
    assert [len(one) for one in threads(workspace).values()] == [1, 2]
    assert len(the.model.requests) == 5, "one call to answer and one to check"


def test_a_wrong_figure_is_left_out_and_that_is_said():
    reply = Answer("Acme's net sales were 4,022 million in 2022 [S2.4]. Net income was 999 million [S2.4].")
    with world(Replies(replies=[reply])) as the:
        answer = ask(add_reports(the.create()), "How did Acme do in 2022?", the.credentials)
    assert "4,022" in answer.answer and "999" not in answer.answer and "did not pass the check: 1" in answer.remark


def test_a_model_that_cites_nothing_gives_way_to_the_closest_passages():
    with world(Replies(replies=[Answer("About four billion.")] * 8)) as the:
        answer = ask(add_reports(the.create()), "What were Acme's net sales in 2022?", the.credentials)
    assert answer.digest and "4,022" in answer.answer and "four billion" not in answer.answer


def test_an_answer_is_added_to_a_report_through_its_sections_redraft():
    with world() as the:
        workspace = the.finished()
        answer = ask(workspace, "Who was the largest buyer of the coffee harvest?", the.credentials)
        with pytest.raises(FsrError, match="no section"):
            add_to_report(workspace, answer, workspace.report(), "absent")
        add_to_report(workspace, answer, workspace.report(), "tea")
        written = len(the.requests("write"))
        the.run(workspace)
    task = block(the.requests("write")[written].briefing, "your_task")
    assert task.startswith("Section: Tea") and answer.answer.strip() in task
