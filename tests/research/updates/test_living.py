import pytest

from fsr_core.errors import FsrError
from fsr_core.research.checking import audit
from fsr_core.research.updates import follow_up
from fsr_core.research.updates.out_of_date.outstanding import NOTHING_NEW
from fsr_core.research.updates.redrafts import redline
from fsr_core.research.updates.refresh import refresh
from fsr_core.workspace.reports import ReportRequest
from tests.support.researches import AGENT, assert_valid_report, report_of, sections_of, world
from tests.support.scripted import PAGES, Scripted
from tests.support.site import Response, article

both_engines = pytest.mark.parametrize("backbone", [AGENT, "extractive"])
ROASTERS = article("Coffee roasters", "Coffee exports from Kenya to roasters in Korea reached 3,100 tonnes this year.")


@pytest.fixture
def the():
    with world() as the:
        yield the


def refreshed(the, workspace):
    return refresh(workspace, the.credentials).message, redline.pending(workspace)


def affected(proposals):
    return {
        (one.claim.split(" [")[0].removesuffix(", reports say").rstrip("."), bool(one.now))
        for p in proposals
        for one in p.affected
    }


@both_engines
def test_a_refresh_with_nothing_new_calls_no_writer(the, backbone):
    workspace = the.finished(backbone)
    calls, sources = len(the.model.requests), workspace.sources.all()
    the.site.pages["/tea"] = Response("", 500)
    assert refreshed(the, workspace) == ("No change was found. Sources or searches that could not be checked: 1.", [])
    assert (len(the.model.requests), workspace.sources.live()) == (calls, sources)


@both_engines
def test_a_passage_that_only_moved_keeps_its_claims(the, backbone):
    workspace = the.finished(backbone)
    the.site.pages["/farms"] = PAGES["/farms"].replace(
        "<article>", f"<article><p>{'The photographs are by our own staff. ' * 25}</p>"
    )
    for proposal in refreshed(the, workspace)[1]:
        assert not proposal.affected
        assert proposal.section == "key-takeaways" or set(proposal.before.split()) <= set(proposal.draft.split())
    assert len(workspace.sources.all()) == len(workspace.sources.live()) + 1
    assert_valid_report(workspace)


@both_engines
def test_a_refresh_lists_the_affected_claims_and_changes_nothing_until_accepted(the, backbone):
    workspace = the.finished(backbone)
    before, report = sections_of(workspace), report_of(workspace)
    the.site.pages["/coffee"] = PAGES["/coffee"].replace("$450", "$475")
    the.site.pages["/roasters"] = ROASTERS
    the.site.pages["/farms"] = article("Coffee farms", "Our survey of farms will be back in spring.")
    _, proposals = refreshed(the, workspace)
    claims = affected(proposals)
    assert {
        ("Coffee earnings rose 12% to $450 million last season", True),
        ("Smallholders grow 71% of the coffee crop", False),
    } <= claims
    assert not any("tea" in claim for claim, _ in claims)
    assert (sections_of(workspace), report_of(workspace)) == (before, report)
    assert "$475" in workspace.files.read(redline.CHANGES).text

    calls = len(the.model.requests)
    assert refreshed(the, workspace)[1] == proposals and len(the.model.requests) == calls
    for proposal in proposals:
        redline.accept(workspace, proposal)
    report = report_of(workspace)
    assert "$475" in report and "Korea" in report and "$450" not in report and "Smallholders" not in report
    untouched = before.keys() - {proposal.section for proposal in proposals}
    assert untouched and all(sections_of(workspace)[id] == before[id] for id in untouched)
    assert_valid_report(workspace)
    assert refreshed(the, workspace) == (NOTHING_NEW, [])


def test_a_rejected_redraft_is_not_proposed_again_and_its_old_citations_open(the):
    workspace = the.finished()
    the.site.pages["/tea"] = PAGES["/tea"].replace("522", "530")
    for proposal in refreshed(the, workspace)[1]:
        redline.reject(workspace, proposal)
    assert refreshed(the, workspace)[1] == []
    the.run(workspace)
    assert "522 million" in report_of(workspace)
    assert_valid_report(workspace)


def test_a_hand_edit_survives_an_accepted_redraft(the):
    workspace = the.finished()
    the.site.pages["/tea"] = PAGES["/tea"].replace("522", "530")
    _, proposals = refreshed(the, workspace)
    text = workspace.report().section("tea")
    audit.save_section(workspace, "", "tea", text.text + "\nMy own view is gloomy.", replaces=text.version)
    for proposal in proposals:
        redline.accept(workspace, proposal)
    assert "530 million" in report_of(workspace) and "My own view is gloomy." in report_of(workspace)


def test_changed_and_added_documents_are_picked_up_but_an_absent_folder_is_no_change(the, tmp_path):
    (folder := tmp_path / "documents").mkdir()
    (folder / "tea.html").write_text(PAGES["/tea"])
    (folder / "coffee.html").write_text(PAGES["/coffee"])
    workspace = the.finished(documents=[folder])
    folder.rename(tmp_path / "elsewhere")
    assert refreshed(the, workspace)[1] == []
    assert the.run(workspace).state == "done"
    (tmp_path / "elsewhere").rename(folder)
    (folder / "tea.html").write_text(PAGES["/tea"].replace("522", "530"))
    (folder / "roasters.html").write_text(ROASTERS)
    for proposal in refreshed(the, workspace)[1]:
        redline.accept(workspace, proposal)
    assert "530 million" in report_of(workspace) and "Korea" in report_of(workspace)
    assert the.site.requests == []


@both_engines
def test_an_added_url_is_fetched_once_and_reopens_only_what_it_bears_on(the, backbone):
    workspace = the.finished(backbone)
    before, reads = sections_of(workspace), the.site.reads.copy()
    the.site.pages["/roasters"] = ROASTERS
    follow_up.go_deeper(workspace, urls=[f"{the.site.url}/roasters"])
    the.run(workspace)
    assert the.site.reads - reads == {"/roasters": 1}
    assert "Korea" in report_of(workspace)
    assert any(sections_of(workspace)[id] == text for id, text in before.items())


def test_an_added_question_gets_a_round_and_a_section():
    with world(Scripted((("tea",),))) as the:
        workspace = the.finished(rounds=1)
        tea = sections_of(workspace)["tea"]
        follow_up.go_deeper(workspace, questions=["What about coffee?"])
        the.run(workspace)
    assert "Belgium" in report_of(workspace) and sections_of(workspace)["tea"] == tea


def test_a_digest_is_written_up_by_a_model_without_reading_anything_again(the):
    workspace = the.finished("extractive")
    digest, fetched = report_of(workspace), len(the.site.requests)
    assert "This is a digest" in digest
    follow_up.change_writer(workspace, AGENT)
    the.run(workspace)
    assert "digest" not in report_of(workspace) and "reports say" in report_of(workspace)
    assert len(the.site.requests) == fetched
    assert workspace.files.read(workspace.files.versions("report.md")[0].path).text == digest


@both_engines
def test_another_report_leaves_the_first_alone(the, backbone):
    workspace = the.finished(backbone)
    first = report_of(workspace)
    follow_up.add_report(workspace, "One page", ReportRequest(instructions="A brief", words=200))
    the.run(workspace)
    assert report_of(workspace) == first
    assert "](../../sources/S" in report_of(workspace, "one-page")
    with pytest.raises(FsrError, match="already"):
        follow_up.add_report(workspace, "one page", ReportRequest())
