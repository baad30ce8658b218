from fsr_core.citations.markers import strip_citations
from fsr_core.report.composition import compose
from tests.support.model_server import Answer
from tests.support.researches import TEA_ONLY, assert_valid_report, world
from tests.support.scripted import Scripted

RETOLD = "Pakistan bought 41.7% of the tea exports"


class NeverCiting(Scripted):
    """Sends its note as a plain reply, gets one figure wrong, and adds what no source says."""

    def gather(self, conversation):
        lines = [f"{RETOLD}.", "Pakistan bought 71.4% of the tea exports.", "Growers expect a long drought next year."]
        return Answer("<note>\n\n## Buyers\n\n" + "\n".join(f"- {line}" for line in lines) + "\n\n</note>")

    def draft(self, conversation):
        return f"{RETOLD}. Pakistan bought 71.4% of the tea exports. Growers expect a long drought next year."


def test_a_model_that_never_cites_has_what_it_retold_cited_and_the_rest_left_out():
    with world(NeverCiting(TEA_ONLY)) as the:
        workspace = the.finished()
    (note,) = (workspace.files.read(path).text for path in workspace.notes())
    assert strip_citations(note) == f"## Buyers\n\n- {RETOLD}.\n"
    (verdict,) = compose(workspace).parts[1].verdicts
    assert strip_citations(verdict.claim.text) == f"{RETOLD}." and "41.7%" in verdict.evidence[0].text
    assert not workspace.report().digest_paths()
    assert_valid_report(workspace)
