"""Sequences of ordinary steps in which work, or the truth of the report, could be lost."""

import pytest

from fsr_core.citations.gate import Gate
from fsr_core.errors import FsrError
from fsr_core.research.checking import audit
from fsr_core.research.start import add_question
from fsr_core.research.updates import follow_up
from fsr_core.research.updates.redrafts import redline
from fsr_core.research.updates.refresh import refresh
from fsr_core.research.updates.sources.purging import purge
from fsr_core.workspace.outline import parse_outline
from fsr_core.workspace.passages import Document, Passage
from fsr_core.workspace.todos import parse_todos
from fsr_core.workspace.workspace import Workspace
from tests.support.model_server import Answer, Fault
from tests.support.researches import AGENT, due_in, report_of, world
from tests.support.scripted import PAGES, Scripted, block
from tests.support.site import article


@pytest.fixture
def the():
    with world() as the:
        yield the


@pytest.fixture
def folder(tmp_path):
    for name in ("tea", "coffee"):
        (tmp_path / f"{name}.html").write_text(PAGES[f"/{name}"])
    return tmp_path


def edit(workspace, id, change):
    text = workspace.report().section(id)
    audit.save_section(workspace, "", id, change(text.text), replaces=text.version)


def accept_all(the, workspace):
    refresh(workspace, the.credentials)
    for proposal in redline.pending(workspace):
        redline.accept(workspace, proposal)


def test_a_login_page_is_no_new_version(the):
    the.site.pages["/tea"] = PAGES["/tea"].replace("<article>", f"<article><p>{'Tea grows on hills. ' * 30}</p>")
    workspace = the.finished()
    the.site.pages["/tea"] = article("Welcome", "Hello again, please enter your details.")
    assert "could not be checked: 1" in refresh(workspace, the.credentials).message


def test_documents_added_later_turn_search_off_but_pages_are_still_refreshed(the, folder):
    workspace = the.finished()
    searches = list(the.site.searches)
    follow_up.go_deeper(workspace, documents=[folder], questions=["What about Belgium?"])
    the.run(workspace)
    the.site.pages["/farms"] = PAGES["/farms"].replace("71%", "75%")
    accept_all(the, workspace)
    assert the.site.searches == searches and "75%" in report_of(workspace)


def test_a_strike_covers_every_version_of_a_source(the):
    workspace = the.finished()
    old = workspace.index.passages("Smallholders")[0].evidence.source
    the.site.pages["/farms"] = PAGES["/farms"].replace("71%", "75%")
    accept_all(the, workspace)
    purge(workspace, old.id)
    the.run(workspace)
    assert not any(b"109,000" in path.read_bytes() for path in workspace.root.rglob("*") if path.is_file())


def test_the_analysts_blocks_come_back_as_they_were_and_never_inside_a_quotation(the):
    workspace = the.finished("extractive")
    id = workspace.report().outline().sections[-1].id
    own = "I think losses are hidden. Next steps:\n\n1. Call the board.\n2. Sell."
    edit(workspace, id, lambda text: f"{text}\n{own}")
    workspace.report().reopen(id, "Again.")
    the.run(workspace)
    assert f"\n\n{own}\n" in workspace.report().section(id).text


def test_an_old_redline_cannot_overwrite_a_newer_text(the):
    workspace = the.finished()
    edit(workspace, "tea", lambda text: f"{text}\nMy view is gloomy.")
    the.site.pages["/tea"] = PAGES["/tea"].replace("522", "530")
    refresh(workspace, the.credentials)
    workspace.report().reopen("tea", "Again.")
    the.run(workspace)
    assert "tea" not in [proposal.section for proposal in redline.pending(workspace)]


def test_the_analysts_sentence_on_changed_evidence_stays_in_doubt(the):
    workspace = the.finished()
    edit(workspace, "coffee", lambda text: text.replace("earnings rose", "earnings climbed"))
    the.site.pages["/coffee"] = PAGES["/coffee"].replace("$450", "$480")
    accept_all(the, workspace)
    assert any("climbed" in doubt.claim.text and "now reads as" in doubt.reason for doubt in audit.doubts(workspace))


def test_a_new_page_that_fills_a_gap_gets_into_the_report():
    with world(Scripted((("tea", "saffron"),))) as the:
        workspace = the.finished()
        the.site.pages["/saffron"] = article("Saffron", "Growers picked 40 kilograms of saffron in the highlands.")
        accept_all(the, workspace)
    assert "40 kilograms" in report_of(workspace) and "anything on saffron" not in report_of(workspace)


def test_resume_finishes_a_refresh_that_was_cut_short(the):
    workspace = the.finished()
    report = report_of(workspace)
    the.site.pages["/tea"] = PAGES["/tea"].replace("522", "530")
    workspace.change(max_tokens=1)
    assert refresh(workspace, the.credentials).state == "cut_short"
    workspace.change(max_tokens=10**6)
    assert "redraft" in the.run(workspace).message
    assert report_of(workspace) == report


@pytest.mark.parametrize("reply", [Answer("NOT FOUND"), Answer(stop="refused")])
def test_a_rewrite_that_fails_leaves_the_section_as_it_was(reply):
    class Failing(Scripted):
        def write(self, conversation):
            return reply if block(conversation.briefing, "current_text") else super().write(conversation)

    with world(Failing()) as the:
        workspace = the.finished()
        report = report_of(workspace)
        workspace.report().reopen("tea", "Again.")
        the.run(workspace)
    assert report_of(workspace) == report and len(due_in(workspace)) == 1


def test_a_write_up_that_fails_leaves_the_digest():
    with world(lambda _: Fault(404, "model not found")) as the:
        workspace = the.finished("extractive")
        follow_up.change_writer(workspace, AGENT)
        with pytest.raises(FsrError):
            the.run(workspace)
    assert audit.audit(workspace).report.parts


def test_an_invented_title_and_a_claim_that_the_reviewer_passes_over_are_not_published():
    class Inventing(Scripted):
        def outline(self, conversation):
            text = super().outline(conversation).text
            return Answer(text.replace("The state of trade", "The board was dissolved for fraud"))

        def verify(self, conversation):
            answer = super().verify(conversation).text
            return Answer(answer.replace(" not: ", " is wrong, since "))

        def doubts(self, claim):
            return "fraud" in claim or "Pakistan" in claim or super().doubts(claim)

    with world(Inventing()) as the:
        workspace = the.finished()
    assert "fraud" not in report_of(workspace) and "Pakistan" not in report_of(workspace)


def test_a_question_added_during_the_last_review_gets_a_round():
    class Late(Scripted):
        def review_knowledge(self, conversation):
            if not workspace.rounds.read():
                add_question(Workspace(workspace.root), "What about coffee?")
            return super().review_knowledge(conversation)

    with world(Late((("tea",),))) as the:
        the.run(workspace := the.create(rounds=1))
    assert "Belgium" in report_of(workspace)


def test_a_hand_written_outline_gets_ids_so_that_renaming_keeps_the_text(the):
    workspace = the.create()
    (workspace.root / "outline.md").write_text("# Trade\n\n## Tea buyers\nWho bought tea?\n")
    the.run(workspace)
    edit(workspace, "tea-buyers", lambda text: f"{text}\nMy view is gloomy.")
    workspace.files.update("outline.md", lambda text: text.replace("## Tea buyers", "## Customers"))
    the.run(workspace)
    assert "## Customers" in report_of(workspace) and "My view is gloomy." in report_of(workspace)


def test_a_deleted_sources_id_is_not_given_out_again(the):
    workspace = the.finished()
    last = workspace.sources.all()[-1]
    (workspace.root / last.path).unlink()
    new = Workspace(workspace.root).sources.add(Document("Rules", "text", (Passage("No dogs."),)), origin="x")
    assert new.number == last.number + 1


def test_a_failing_hand_edit_is_named_in_the_report(the):
    workspace = the.finished()
    edit(workspace, "coffee", lambda text: text.replace("71%", "17%"))
    assert "with caution: “Smallholders grow 17%" in report_of(workspace)
    assert Gate(workspace).objection("Why did exports fall 71.4%?")


def test_lengths_and_todos_are_read_as_people_write_them():
    lengths = ["1.200", "1 200", "1.2k", "about 1,200 words"]
    assert {parse_outline(f"## A\n- words: {text}").sections[0].words for text in lengths} == {1200}
    todos = parse_todos("- **[PENDING]** Who?\n- \\[complete\\] Why?\n- When?\n  - my remark\n")
    assert [(todo.question, todo.status) for todo in todos] == [
        ("Who?", "PENDING"),
        ("Why?", "COMPLETE"),
        ("When?", "PENDING"),
    ]
