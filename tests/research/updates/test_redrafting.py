"""What goes out of date, and that a redraft changes nothing else."""

import io
import zipfile
from dataclasses import replace

import pytest

from fsr_core.citations.gate import Gate
from fsr_core.errors import FsrError
from fsr_core.export.formats import export
from fsr_core.research.pipeline import write_further_reports
from fsr_core.research.start import add_question
from fsr_core.research.updates import follow_up
from fsr_core.research.updates.out_of_date.outstanding import READY, outstanding
from fsr_core.research.updates.redrafts import redline
from fsr_core.research.updates.sources import striking
from fsr_core.workspace.outline import Section
from fsr_core.workspace.reports import ReportRequest
from tests.support.histories import OUTDATED
from tests.support.researches import AGENT, due_in, report_of, sections_of
from tests.support.shipments import FIRST, both_engines, figures_in

WITH_COCOA = FIRST | {"cocoa-gault": 4550}


def sentences(text):
    return {one.strip(" >-") for line in text.splitlines() for one in line.replace("]. ", "].\n").splitlines()} - {""}


def with_sections(it, change):
    report = it.workspace.report()
    report.save_outline(replace(report.outline(), sections=change(report.outline().sections)), replaces=None)


@both_engines
def test_a_new_document_is_researched_and_reaches_the_body_and_a_later_brief(it, backbone, tmp_path):
    it.start(backbone)
    tea, coffee, outline = it.text("tea"), it.text("coffee"), it.read("outline.md")
    follow_up.go_deeper(it.workspace, documents=[it.put("tea-elsby", 5550, tmp_path / "later")])
    it.resume()
    assert 5550 in figures_in(it.text("tea")) and "weak currency" in it.read(it.workspace.notes()[-1]) + it.text("tea")
    assert (it.text("coffee"), it.read("outline.md")) == (coffee, outline)
    assert backbone != AGENT or sentences(tea) < sentences(it.text("tea"))
    follow_up.add_report(it.workspace, "brief", ReportRequest(words=900))
    write_further_reports(it.workspace, it.the.credentials)
    assert 5550 in figures_in(report_of(it.workspace, "brief"))


@both_engines
def test_a_changed_figure_changes_that_figure_in_the_body_and_the_takeaways(it, backbone):
    it.start(backbone)
    figure = min(figures_in(it.text("takeaways")))
    name = next(name for name in FIRST if FIRST[name] == figure)
    before = {word: it.text(word) for word in ("tea", "coffee", "takeaways")}
    it.put(name, 7770)
    body, takeaways = it.refresh()
    with pytest.raises(FsrError, match="Decide on that redraft first"):
        redline.accept(it.workspace, takeaways)
    redline.accept(it.workspace, body)
    redline.accept(it.workspace, takeaways)
    port = name.split("-")[1].title()
    for word, text in before.items():
        assert figures_in(it.text(word)) == {7770 if one == figure else one for one in figures_in(text)}
        assert [one for one in it.text(word).split("\n") if port not in one] == [
            one for one in text.split("\n") if port not in one
        ]
        assert {one for one in sentences(text) if port not in one} <= sentences(it.text(word))
    assert outstanding(it.workspace).line() == READY


@both_engines
def test_a_rejected_redraft_leaves_its_claims_marked_in_every_download_and_the_takeaways_as_they_are(it, backbone):
    it.start(backbone)
    takeaways, figure = it.text("takeaways"), min(figures_in(it.text("takeaways")))
    it.put(next(name for name in FIRST if FIRST[name] == figure), 7770)
    redline.reject(it.workspace, it.refresh()[0])
    assert it.update() == [] and it.text("takeaways") == takeaways
    for text in (it.download(), report_of(it.workspace), export(it.workspace, "html").decode()):
        assert text.count(OUTDATED) >= 2
    word = zipfile.ZipFile(io.BytesIO(export(it.workspace, "docx"))).read("word/document.xml").decode()
    assert OUTDATED in word and "rest on a passage that has changed" in outstanding(it.workspace).line()


@both_engines
def test_the_analysts_note_is_said_to_be_waiting_and_then_reaches_the_report(it, backbone):
    it.start(backbone)
    note, cited = next(note for note in it.workspace.notes() if "tea" in note), f"{it.source('tea-arlen').id}.1"
    it.workspace.files.save(note, f"{it.read(note)}\nArlen is the port to watch for tea [{cited}].\n", replaces=None)
    it.workspace.files.save("knowledge_base/mine.md", f"# Outlook\n\nBuyers favour Arlen [{cited}].\n", replaces=None)
    assert outstanding(it.workspace).sections[:2] == (it.section("tea").title, "Outlook")
    outline = it.read("outline.md")
    assert [proposal.title for proposal in it.update() if proposal.new_section] == ["Outlook"]
    assert it.read("outline.md") == outline
    redline.accept_all(it.workspace)
    assert "the port to watch" in it.text("tea") and "Buyers favour Arlen" in it.text("outlook")
    assert not outstanding(it.workspace).needs_a_run


@both_engines
def test_a_deleted_section_takes_its_takeaway_along_and_leaves_nothing_to_inherit(it, backbone):
    it.start(backbone)
    it.edit("coffee", lambda text: f"{text}\nMy view is gloomy.")
    coffee, outline = it.section("coffee"), it.workspace.files.read("outline.md")
    with_sections(it, lambda sections: tuple(section for section in sections if section != coffee))
    assert "gloomy" not in zipfile.ZipFile(io.BytesIO(export(it.workspace, "zip"))).read("report.md").decode()
    assert due_in(it.workspace) == [it.section("takeaways").id]
    it.resume()
    assert figures_in(report_of(it.workspace)) == {4110, 4220}

    version = it.workspace.files.read("outline.md").version
    it.workspace.report().restore_outline(outline.text, replaces=version)
    assert "gloomy" in it.text("coffee")
    with_sections(it, lambda sections: tuple(section for section in sections if section != coffee))
    with_sections(it, lambda sections: (*sections, Section(coffee.title)))
    assert it.text("coffee") == ""


@both_engines
def test_another_report_leaves_an_outdated_first_one_alone(it, backbone):
    it.start(backbone, WITH_COCOA)
    before = report_of(it.workspace), sections_of(it.workspace), it.read("outline.md")
    it.put("tea-elsby", 5550)
    add_question(it.workspace, "What about cocoa?")
    follow_up.add_report(it.workspace, "brief", ReportRequest(words=900))
    write_further_reports(it.workspace, it.the.credentials)
    assert (report_of(it.workspace), sections_of(it.workspace), it.read("outline.md")) == before
    assert outstanding(it.workspace).needs_a_run


@both_engines
def test_more_evidence_goes_to_the_section_that_asked(it, backbone):
    it.start(backbone, WITH_COCOA)
    with_sections(it, lambda sections: (*sections, Section("The third crop", "What about cocoa?")))
    outline, report = it.read("outline.md"), it.workspace.report()
    with pytest.raises(FsrError, match="sums up the other sections"):
        follow_up.find_more_evidence(it.workspace, report, it.section("takeaways"))
    follow_up.find_more_evidence(it.workspace, report, it.section("third"))
    it.resume()
    assert 4550 in figures_in(it.text("third")) and it.read("outline.md") == outline


@both_engines
def test_a_new_question_is_only_proposed_as_a_section_and_not_again_once_rejected(it, backbone):
    it.start(backbone, WITH_COCOA)
    outline = it.read("outline.md")
    add_question(it.workspace, "What about cocoa?")
    assert outstanding(it.workspace).line() == "1 question has not been researched."
    (section,) = [proposal for proposal in it.update() if proposal.new_section]
    redline.reject(it.workspace, section)
    it.resume()
    assert it.read("outline.md") == outline and not outstanding(it.workspace).needs_a_run


@both_engines
def test_undoing_a_strike_after_the_redraft_brings_every_claim_back(it, backbone):
    it.start(backbone)
    before, source = report_of(it.workspace), it.source("tea-arlen")
    striking.strike(it.workspace, source.id)
    assert "Arlen" not in it.download()
    it.resume()
    calls = len(it.the.model.requests)
    striking.unstrike(it.workspace, source.id)
    it.resume()
    assert (report_of(it.workspace), len(it.the.model.requests)) == (before, calls)


def test_what_other_sources_support_of_a_struck_claim_comes_back_and_a_stranded_inference_goes(it):
    it.start(AGENT)
    arlen, brisk, corvo = (it.source(name).id for name in ("tea-arlen", "tea-brisk", "coffee-corvo"))
    kept = f"Corvo shipped 4,330 tonnes of coffee [{corvo}.1]."
    text = f"Arlen shipped 4,110 tonnes and Brisk 4,220 [{arlen}.1, {brisk}.1].\n\nSo they are level.\n\n{kept}"
    assert Gate(it.workspace).admit(it.workspace.report().section_path(it.section("tea").id), text, replaces=None) == []
    striking.strike(it.workspace, arlen)
    it.resume()
    assert figures_in(it.text("tea")) == {4220, 4330} and kept in it.text("tea") and "level" not in it.text("tea")


@both_engines
def test_striking_the_only_source_says_so_and_can_be_undone(it, backbone):
    it.start(backbone, {"tea-arlen": 4110})
    striking.strike(it.workspace, "S1")
    assert "Arlen" not in report_of(it.workspace)
    assert "Every source is struck" in it.resume().message
    striking.unstrike(it.workspace, "S1")
    it.resume()
    assert figures_in(it.text("tea")) == {4110}
