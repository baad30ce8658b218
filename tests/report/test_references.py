import re

import pytest

from fsr_core.export.formats import export
from fsr_core.report.composition import compose
from fsr_core.workspace.outline import Outline, Section
from fsr_core.workspace.passages import Document, Passage
from fsr_core.workspace.records import Gap
from fsr_core.workspace.workspace import Workspace

SAID = "The mill is in Leeds"


@pytest.fixture
def workspace(tmp_path):
    workspace = Workspace.create(tmp_path / "research", "Where is the mill?")
    workspace.report().save_outline(Outline("Mills", "", (Section("Mills", id="mills"),)), replaces=None)
    return workspace


def written(workspace, text):
    workspace.files.save("sections/mills.md", text, replaces=None)
    return export(workspace, "md").decode()


def test_passages_side_by_side_are_one_citation_with_their_pages(workspace):
    passages = tuple(Passage(f"{SAID}.", f"page {page}") for page in (6, 6, 7, 14, 39))
    workspace.sources.add(Document("Accounts", "pdf", passages), origin="file", filename="accounts.pdf")
    text = written(workspace, f"{SAID} [S1.1][S1.2] [S1.3, S1.4]. {SAID} [S1.5].")
    assert "Leeds [1, pp. 6–7, 14]. The mill is in Leeds [1, p. 39]." in text


@pytest.mark.parametrize(
    ("pages", "markers"),
    [
        ({"Mills, page 9": "a/page-9", "Mills, page 2": "a/page-2"}, ["1, p. 9", "1, p. 2"]),
        ({"Mills": "story", "Mills - Page 2 of 3": "story/2/"}, ["1, p. 1", "1, p. 2"]),
        ({"Mills": "story?page=3", "Mills ": "story"}, ["1, p. 3", "1, p. 1"]),
        ({"Mills, page 1": "2023/page-1", "Mills, page 2": "2024/page-2"}, ["1, p. 1", "2, p. 2"]),
        ({"Mills": "index.php?page=7", "Looms": "index.php?page=8"}, ["1", "2"]),
    ],
)
def test_pages_of_one_document_are_one_reference_and_other_documents_are_not(workspace, pages, markers):
    for title, path in pages.items():
        document = Document(title, "html", (Passage(f"{SAID}."), Passage(f"It is at {path}.")))
        workspace.sources.add(document, origin=path, url=f"https://mills.example/{path}")
    text = written(workspace, f"{SAID} [S1.1]. {SAID} [S2.1].")
    assert re.findall(r"Leeds \[\[(.*?)\]\]", text) == markers
    assert len(re.findall(r"(?m)^\[\d\] (Mills|Looms)\.", text)) == int(markers[1][0])


def test_the_limits_are_whole_sentences_that_leave_nothing_out(workspace):
    for n in "ABCDEF":
        workspace.gaps.add(Gap(kind="not_found", subject=f"Wages at mill {n}"))
        workspace.gaps.add(Gap(kind="unread", subject=f"https://mills.example/{n}"))
    written(workspace, "Mills matter.")
    unanswered, unread = compose(workspace).limits_text.splitlines()
    assert re.fullmatch(r"- Our search found no answer on (“Wages at mill \w”, ){5}and “[^”]*F”\.", unanswered)
    assert unread == "- Some or all of the content of 6 pages or documents was not read."
