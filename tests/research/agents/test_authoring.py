import re

from fsr_core.research.tables.corrections import correct
from fsr_core.tables.view import view
from tests.support.model_server import Answer
from tests.support.researches import TEA_ONLY, due_in, report_of, world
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


def test_a_comparison_gets_an_evidence_table_that_a_section_shows_without_retyping(tmp_path):
    class Comparing(Scripted):
        def plan(self, conversation):
            ((name, arguments),) = super().plan(conversation).calls
            table = {"title": "Harvests", "rows": ["S1", "S2"], "columns": ["Harvest = How much tea? [figure]"]}
            return Answer(calls=[(name, {**arguments, "table": table})])

        def draft(self, conversation):
            line = block(conversation.briefing, "evidence_tables").splitlines()[1]
            return super().draft(conversation) + f"\n\n{line}" * ("(body)" in conversation.briefing)

        def table_row(self, conversation):
            id, tonnes = re.search(r"\[(S\d\.1)\] .*?(\d+) tonnes", conversation.briefing).groups()
            return Answer(f"1 | {tonnes} tonnes | | Tea harvest | [{id}]")

    for estate, tonnes in (("Ashby", 120), ("Birchfield", 340)):
        (tmp_path / f"{estate}.md").write_text(f"# {estate}\n\nThe tea harvest at {estate} was {tonnes} tonnes.")
    with world(Comparing(TEA_ONLY)) as the:
        workspace = the.finished(documents=[tmp_path])
    assert "|" not in workspace.report().section("tea").text
    assert re.search(r"\| Ashby \| 120 tonnes .*\n\| Birchfield \| 340 tonnes ", report_of(workspace))
    assert "| Birchfield | 340 tonnes " in block(the.requests("review_report")[0].briefing, "evidence_tables")
    assert due_in(workspace) == []
    shown = view(workspace, "harvests")
    correct(workspace, "harvests", shown.rows[0].stored, shown.columns[0], "125 tonnes")
    assert "tea" in due_in(workspace)


def test_figures_that_the_planner_makes_up_do_not_reach_the_index():
    class Inventing(Scripted):
        def plan(self, conversation):
            ((name, arguments),) = super().plan(conversation).calls
            overview = "The request is about trade. Tea exports were 12,500 tonnes."
            return Answer(calls=[(name, {**arguments, "overview": overview})])

    with world(Inventing(TEA_ONLY)) as the:
        index = the.finished().files.read("index.md").text
    assert "The request is about trade." in index and "12,500" not in index


def test_an_outline_that_keeps_the_forms_own_title_gives_way_after_three_tries():
    class Parroting(Scripted):
        def outline(self, conversation):
            sections = super().outline(conversation).text.partition("\n")[2]
            return Answer(f"# A specific title, with no figures\nTry {conversation.turn}.\n{sections}")

    with world(Parroting(TEA_ONLY)) as the:
        assert "A specific title" not in report_of(the.finished())
    assert len(the.requests("outline")) == 3
