from tests.support.model_server import Answer
from tests.support.researches import TEA_ONLY, report_of, world
from tests.support.scripted import Scripted, block
from tests.support.site import article


def test_the_lead_author_and_every_writer_begin_with_the_same_notes_and_passages():
    with world() as the:
        the.finished()
    requests = the.requests("outline") + the.requests("write")
    assert len(requests) == 4 and len({(request.system, str(request.tools)) for request in requests}) == 1
    (shared,) = {"".join(request.briefing.partition("</passages>")[:2]) for request in requests}
    assert "=== tea/" in block(shared, "notes") and "=== coffee/" in block(shared, "notes")
    assert "Pakistan bought 41.7%" in block(shared, "passages") and "Belgium" in block(shared, "passages")


def test_a_writer_sees_what_a_note_left_out_of_a_short_source():
    filler = "The brokers met in the old hall on the quay, as they have done every week for many years. " * 6
    pages = {"/tea": article("Tea", f"Tea exports grew strongly. {filler}", filler.upper(), "Frost hit the highlands.")}
    with world(Scripted(TEA_ONLY, note_words=1), pages) as the:
        the.finished()
    briefing = the.requests("write")[0].briefing
    assert "Frost" in block(briefing, "passages") and "Frost" not in block(briefing, "notes")


def test_the_lead_authors_findings_reach_the_writers_and_not_the_report():
    class Analysing(Scripted):
        def outline(self, conversation):
            findings = "Findings:\n1. One buyer dominates.\n2. Stocks are large."
            return Answer(super().outline(conversation).text.replace("Trade is mixed.", findings))

    with world(Analysing()) as the:
        workspace = the.finished()
    for request in the.requests("write"):
        assert "1. One buyer dominates.\n2. Stocks are large." in block(request.briefing, "lead_authors_analysis")
    assert "dominates" not in report_of(workspace)


def test_the_editor_names_a_long_stretch_by_its_ends():
    class Editing(Scripted):
        def review_report(self, conversation):
            edit = {"section": 2, "old": "Belgium was … coffee harvest", "new": "The harvest's top buyer was Belgium"}
            return Answer(calls=[("finish", {"edits": [edit]})])

    with world(Editing()) as the:
        coffee = the.finished().report().section("coffee").text
    assert "The harvest's top buyer was Belgium, reports say" in coffee and "largest buyer" not in coffee
