import random
import re
from types import SimpleNamespace

import pytest

from fsr_core.citations.gate import Gate
from fsr_core.citations.rules import check_claim
from fsr_core.report.composition import compose
from fsr_core.research.agents.absence import best_passages
from fsr_core.research.agents.reviewing.briefing import ReviewBriefing
from fsr_core.research.agents.reviewing.controls import near_miss
from fsr_core.research.agents.reviewing.reviewer import parse_problems
from fsr_core.settings import Settings
from fsr_core.workspace.passages import Document, Passage
from fsr_core.workspace.profiles.profile import Profile
from fsr_core.workspace.workspace import Workspace
from tests.support.model_server import Answer
from tests.support.researches import TEA_ONLY, report_of, world
from tests.support.scripted import PAGES, Scripted, block, is_near_miss
from tests.support.window import long_page


def numbered(conversation):
    return re.findall(r"^(\d+)\. (.*)", block(conversation.briefing, "claims"), re.MULTILINE)


def verdicts_on(tmp_path, text, passage):
    workspace = Workspace.create(tmp_path / "research", "Trade", Settings.of(web=False))
    workspace.sources.add(Document("Trade", "text", (Passage(passage),)), origin="trade")
    return Gate(workspace).check(text)


@pytest.mark.parametrize(
    ("text", "passage"),
    [
        ("Sales abroad rose by 12%, to $450 million [S1.1].", "Exports rose 12% to $450 million."),
        ("Die Marge erreichte 8,2 % [S1.1].", "Der Umsatz stieg auf 12,6 Mrd. Euro. Die Marge lag bei 8,2 %."),
        ("| $m [S1.1] | 2023 |\n|---|---|\n| Sales | 450 |", "(in millions)\n|  | 2023 |\n|---|---|\n| Sales | $450 |"),
        ("Unsold leaf was blamed [S1.1].", "Brokers blamed large unsold stocks of the leaf."),
    ],
)
def test_the_control_varies_is_false_and_is_in_the_writers_own_words(tmp_path, text, passage):
    verdicts = verdicts_on(tmp_path, text, passage)[-1:]
    controls = {near_miss(verdicts, verdicts, random.Random(seed)).claim for seed in range(12)}
    assert len(controls) > 1
    for control in controls:
        assert check_claim(control, {"S1.1": passage}).outcome != "pass"
        assert len(set(verdicts[0].claim.text.split()) - set(control.text.split())) <= 1


def test_the_control_has_no_twin_in_the_list_when_another_claim_will_do(tmp_path):
    text = "Exports grew by 12% [S1.1]. They came to $450 million [S1.1]."
    verdicts = verdicts_on(tmp_path, text, "Exports rose 12% to $450 million.")
    controls = [near_miss(verdicts[:1], verdicts, random.Random(seed)).claim.text for seed in range(6)]
    assert all(control.startswith("They came to $") and "450" not in control for control in controls)


def test_the_reviewer_is_shown_a_scale_that_was_declared_far_above(tmp_path):
    workspace = Workspace.create(tmp_path / "research", "Trade", Settings.of(web=False))
    texts = ("(Dollars in millions)", "Trade was brisk.", "Ports were full.", "Exports were $450.")
    workspace.sources.add(Document("Trade", "text", tuple(map(Passage, texts))), origin="trade")
    verdicts = Gate(workspace).check("Exports came to $450 million [S1.4].")
    run = SimpleNamespace(workspace=workspace, model=lambda _: SimpleNamespace(room=8000))
    briefing = ReviewBriefing(run, verdicts, verdicts, "").with_control(random.Random(0))[0]
    assert block(briefing, "declared_scales").strip() == 'Above S1.4, S1.1 says "(Dollars in millions)".'


def test_a_reply_that_was_cut_off_clears_nothing():
    assert parse_problems("2 partly: only in women\n**5, 6 not**: no\n7 supported\n8. wrong year\nEND") == {
        8: ("not", "wrong year"),
        2: ("partly", "only in women"),
        5: ("not", "no"),
        6: ("not", "no"),
    }
    assert parse_problems("2 partly: only in women\n5 no") == {}


def test_a_reviewer_that_misses_the_control_once_is_asked_again_with_another():
    class Nodding(Scripted):
        def verify(self, conversation):
            passages = block(conversation.briefing, "passages")
            controls.extend((n, claim) for n, claim in numbered(conversation) if is_near_miss(claim, passages))
            return Answer("END") if len(controls) == 1 else super().verify(conversation)

    controls = []
    with world(Nodding(TEA_ONLY)) as the:
        workspace = the.finished()
    assert len(set(controls)) == len(controls) > 2 and len({place for place, _ in controls}) > 1
    assert {verdict.state for part in compose(workspace).parts for verdict in part.verdicts} == {"reviewed"}


def test_reviewer_and_mender_see_the_passages_on_either_side():
    class Selective(Scripted):
        def draft(self, conversation):
            first = re.search(r"^\[S1\.2\] (?:\([^()]*\) )?(.*?)\. ", conversation.briefing, re.MULTILINE)
            return f"{first[1]}, reports say [S1.2]. Drought was the cause [S1.2]."

        def doubts(self, claim):
            return claim.startswith("Drought")

    with world(Selective(TEA_ONLY), {"/long": long_page("tea", 1, 9)}) as the:
        the.finished()
    for request in (next(r for r in the.requests("verify") if "Drought" in r.briefing), the.requests("mend")[0]):
        assert re.findall(r"^\[(S\S+)\]", block(request.briefing, "passages"), re.MULTILINE) == ["S1.1", "S1.2", "S1.3"]


class Overlooking(Scripted):
    """Notes only the exports, although the auction's price was archived too."""

    def note(self, conversation):
        subject, text = super().note(conversation)
        return subject, re.sub(r"(?:The average|Brokers).*?\]\.", "", text)

    def price_passage(self, briefing):
        return re.search(r"^\[(S\d+\.\d+)\].*\$2\.24", block(briefing, "passages"), re.MULTILINE)[1]

    def absence(self, conversation):
        subjects = re.findall(r"^(\d+)\. (.*)", block(conversation.briefing, "missing"), re.MULTILINE)
        found = self.price_passage(conversation.briefing)
        return Answer("\n".join(f"{n}: {found if 'price' in subject else 'none'}" for n, subject in subjects))


def test_what_a_researcher_did_not_find_is_searched_for_and_reaches_the_writer():
    class Giving(Overlooking):
        def gather(self, conversation):
            write, _ = super().gather(conversation).calls
            return Answer(calls=[write, ("finish", {"not_found": ["the auction price of tea", "tea pickers' wages"]})])

    with world(Giving(TEA_ONLY)) as the:
        workspace = the.finished()
    assert [(limit.kind, limit.subject) for limit in compose(workspace).limits if limit.kind == "not_found"] == [
        ("not_found", "tea pickers' wages")
    ]
    assert "$2.24" in block(the.requests("write")[0].briefing, "notes")


def test_a_gap_that_no_reviewer_confirmed_is_not_told_as_not_found():
    class Mumbling(Scripted):
        def gather(self, conversation):
            write, _ = super().gather(conversation).calls
            return Answer(calls=[write, ("finish", {"not_found": ["the price of tea"]})])

        def absence(self, conversation):
            return Answer("Hard to say.")

    with world(Mumbling(TEA_ONLY)) as the:
        workspace = the.finished()
    assert "has not yet covered “the price of tea”" in report_of(workspace)


@pytest.mark.parametrize("sentence", ["The auction price of tea could not be established.", "Tea's price eludes us."])
def test_a_sentence_of_absence_that_the_archive_answers_goes_to_the_mender_with_the_passage(sentence):
    class Denying(Overlooking):
        def draft(self, conversation):
            return super().draft(conversation) + f" {sentence}" * ("(body)" in conversation.briefing)

        def verify(self, conversation):
            own = [
                f"{n} not: a passage gives it" if "a search" in claim else f"{n} search: the price of tea"
                for n, claim in numbered(conversation)
                if claim.startswith(sentence) and not is_near_miss(claim, "")
            ]
            return Answer("\n".join([*own, super().verify(conversation).text]))

    with world(Denying(TEA_ONLY)) as the:
        workspace = the.finished()
    (asked,) = the.requests("mend")
    assert Denying().price_passage(asked.briefing) in block(asked.briefing, "problems")
    assert sentence not in report_of(workspace)


def test_a_writers_not_found_is_answered_with_the_passages_that_bear_on_it():
    class Resigned(Overlooking):
        def absence(self, conversation):
            return Answer(f"1: {self.price_passage(conversation.briefing)}")

        def write(self, conversation):
            if "(body)" not in conversation.briefing:
                return super().write(conversation)
            found = re.search(r"\[(S\d+\.\d+)\]", conversation.last[-1]) if conversation.turn else None
            return Answer(f"Tea fetched $2.24 a kilogram [{found[1]}]." if found else "NOT FOUND")

    with world(Resigned(TEA_ONLY), PAGES) as the:
        workspace = the.finished()
    assert "Tea fetched $2.24" in report_of(workspace)


def test_a_gap_that_the_report_itself_answers_is_no_gap():
    class Blind(Scripted):
        def gather(self, conversation):
            write, _ = super().gather(conversation).calls
            return Answer(calls=[write, ("finish", {"not_found": ["Pakistan's share of tea"]})])

        def review_report(self, conversation):
            return Answer(calls=[("finish", {"answered": [{"point": 1, "words": "Pakistan bought 41.7%"}]})])

    with world(Blind(TEA_ONLY)) as the:
        workspace = the.finished()
    assert not [limit for limit in compose(workspace).limits if limit.kind == "not_found"]


def test_a_sentence_on_what_the_report_rests_on_is_judged_against_its_sources():
    class Scoping(Scripted):
        def draft(self, conversation):
            return "This report rests on 2 web pages.\n\n" * ("(takeaways)" in conversation.briefing) + super().draft(
                conversation
            )

    with world(Scoping(TEA_ONLY)) as the:
        workspace = the.finished()
    (asked,) = (request for request in the.requests("verify") if block(request.briefing, "sources"))
    assert "Tea auction prices" in block(asked.briefing, "sources")
    assert "rests on 2 web pages" in report_of(workspace) and not the.requests("mend")


SCOPE = "This report covers tea alone. It is no forecast. Volume means weight shipped. Prices are not adjusted."


@pytest.mark.parametrize("citing", ["", " Pakistan bought 41.7% of it [{0}]. Kenya exported 522 million kg [{0}]."])
def test_a_section_on_the_reports_scope_needs_no_citation_and_is_not_said_to_rest_on_one_source(citing):
    class Scoping(Scripted):
        def sections(self, conversation):
            return [("Scope", 100, "tea"), *super().sections(conversation)]

        def draft(self, conversation):
            if "Section: Scope" not in conversation.briefing:
                return super().draft(conversation)
            return SCOPE + citing.format(re.search(r"^\[(S\S+)\].*41\.7%", conversation.briefing, re.MULTILINE)[1])

    with world(Scoping(TEA_ONLY)) as the:
        report = compose(the.finished())
    assert report.parts[1].text.startswith(SCOPE)
    assert len([request for request in the.requests("write") if "Section: Scope" in request.briefing]) == 1
    assert any(SCOPE[:28] in block(request.briefing, "claims") for request in the.requests("verify"))
    assert "Scope" not in [limit.subject for limit in report.limits]


def test_the_reviewer_can_have_a_thing_searched_for_again_in_better_words():
    class Vague(Overlooking):
        def draft(self, conversation):
            return super().draft(conversation) + " We found no such figure." * ("(body)" in conversation.briefing)

        def verify(self, conversation):
            own = [f"{n} search: the price of tea" for n, claim in numbered(conversation) if "a search for" in claim]
            return Answer("\n".join([*own, super().verify(conversation).text]))

    with world(Vague(TEA_ONLY)) as the:
        workspace = the.finished()
    assert "The archive gives this" in block(the.requests("mend")[0].briefing, "problems")
    assert "no such figure" not in report_of(workspace)


def test_without_a_usable_reviewer_a_sentence_goes_with_the_one_that_it_follows():
    class Useless(Scripted):
        def verify(self, conversation):
            return Answer("All is well.")

        def draft(self, conversation):
            return (
                "Growers everywhere were delighted with this wonderful result [S1.1]. "
                "Pakistan bought 41.7% of all that tea [S1.1].\n\nKenya exported 522 million kilograms of tea [S1.1]."
            )

    with world(Useless(TEA_ONLY), {"/tea": PAGES["/tea"]}) as the:
        text = compose(the.finished()).parts[1].text
    assert text.strip() == "Kenya exported 522 million kilograms of tea [S1.1]."


def test_a_sentence_of_absence_is_searched_for_among_the_sources_on_the_requests_subject(tmp_path):
    workspace = Workspace.create(tmp_path / "research", "How is Ashby doing?", Settings.of(web=False))
    for firm, text in (("Birchfield", "Management explained the rise in stocks."), ("Ashby", "Stocks were higher.")):
        source = workspace.sources.add(Document(firm, "text", (Passage(text),)), origin=firm)
        workspace.sources.set_profile(source.id, Profile(subject=firm, by="analyst"))
    found = best_passages(workspace, "We found no explanation from management for the rise in stocks.", 1000)
    assert [item.source.id for item in found] == ["S2"]
