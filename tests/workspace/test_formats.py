from dataclasses import replace
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from fsr_core.errors import FsrError
from fsr_core.workspace import source_file
from fsr_core.workspace.files import Folder
from fsr_core.workspace.outline import Outline, Section, parse_outline
from fsr_core.workspace.passages import Passage
from fsr_core.workspace.todos import Todo, Todos, parse_todos
from fsr_core.workspace.workspace import Workspace
from tests.support.researches import due_in

seeded = settings(derandomize=True, deadline=None, database=None)
AWKWARD = [
    "\n",
    "\r\n",
    "# ",
    "## ",
    "### p2\n",
    "<!-- [] -->",
    "-->",
    "\\",
    "![a](http://x/y)",
    "<img src=x>",
    "- ",
    "---",
]
AWKWARD += ["[PENDING]", "id: x", "words: 9", "```", "|", "茶", "\u2028", " ", "tea", "(x)"]
texts = st.lists(st.sampled_from(AWKWARD) | st.text(max_size=5), max_size=8).map("".join)
worded = texts.map(lambda text: f"{text}a")


@seeded
@given(texts, st.lists(st.builds(Passage, worded, texts, texts), max_size=4))
def test_passages_read_back_as_archived_and_a_viewer_loads_nothing(title, passages):
    passages = [source_file.tidy(passage) for passage in passages]
    facts = {"origin": "", "format": "text", "archived": datetime.now(UTC), "passages": len(passages), "sha256": ""}
    source = source_file.Source(id="S1", title=" ".join(title.split()), **facts)
    text = source_file.render(source, passages)
    assert list(source_file.parse_passages(text)) == passages
    assert source_file.parse_front(text.split("\n---\n")[0].split("\n")[1:]) == source
    assert "<img" not in MarkdownIt().render(text)


sections = st.builds(
    Section,
    worded,
    texts,
    st.integers(1, 9999),
    st.just(("tea", "coffee/farms.md")),
    st.sampled_from(["body", "takeaways"]),
    texts,
)


@seeded
@given(st.builds(Outline, worded, texts, st.lists(sections, min_size=1, max_size=4).map(tuple)))
def test_an_outline_reads_back_as_saved_with_distinct_ids(outline):
    assert parse_outline(str(outline)) == outline
    assert len({section.id for section in outline.sections}) == len(outline.sections)


@seeded
@given(st.lists(st.builds(Todo, worded, texts, st.lists(texts, max_size=2), st.sampled_from(["PENDING", "COMPLETE"]))))
def test_todos_read_back_as_saved(todos):
    assert parse_todos("".join(map(str, todos))) == todos


@seeded
@given(texts)
def test_any_text_parses_to_an_outline_that_is_stable(text):
    outline = parse_outline(text)
    assert parse_outline(str(outline)).sections == outline.sections


def saved_on_windows(path, text):
    path.write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))


def test_the_open_questions_are_replaced_and_a_reworded_one_loses_its_old_searches(tmp_path):
    todos = Todos(Folder(tmp_path))
    done, kept = Todo("Who grows it?", status="COMPLETE"), Todo("Who buys it?", "buyers", ("buyers",), sources=("S2",))
    todos.add([done, kept, Todo("Prices in 2020?", searches=("price 2020",)), Todo("Why?")])
    todos.set_open(["Prices in 2024?", "who buys it?", "Prices in 2024?"])
    assert todos.all() == [done, Todo("Prices in 2024?"), kept]


def test_todos_edited_by_hand_are_read_and_their_other_lines_kept(tmp_path):
    workspace = Workspace.create(tmp_path, "Tea")
    saved_on_windows(
        tmp_path / "todos.md",
        "* [pending] Who buys?\n  * Search: tea buyers\nMy remark\n1. [x] Who grows?\n- [ ] Why?\n",
    )
    buys, grows, why = workspace.todos.all()
    assert (buys.searches, grows.status, why.status) == (("tea buyers",), "COMPLETE", "PENDING")
    workspace.todos.mark(buys, "COMPLETE")
    assert workspace.todos.open() == [why]
    assert "My remark" in workspace.files.read("todos.md").text


def test_an_outline_edited_by_hand_is_read(tmp_path):
    workspace = Workspace.create(tmp_path, "Tea")
    saved_on_windows(
        tmp_path / "outline.md",
        "# Tea\n\n## Prices\n- Question: Why so low?\n- WORDS: 1,200\n\n##Buyers\nWho buys it?\n",
    )
    outline = workspace.report().outline()
    assert outline.title == "Tea"
    assert [(s.id, s.question, s.words) for s in outline.sections] == [
        ("prices", "Why so low?", 1200),
        ("buyers", "Who buys it?", 400),
    ]
    saved_on_windows(tmp_path / "outline.md", "Prices\nBuyers\n")
    with pytest.raises(FsrError, match=r"outline\.md has no section"):
        workspace.report().outline()


def test_only_a_section_whose_brief_changed_is_due_again(tmp_path):
    workspace = Workspace.create(tmp_path, "Tea")
    report, outline = workspace.report(), Outline("Tea", "", (Section("Prices", "Why?"), Section("Buyers", "Who?")))
    for section in outline.sections:
        workspace.files.save(report.section_path(section.id), "Text.", replaces=None)
        report.mark_written(section, digest=False)
    prices, buyers = outline.sections
    changed = (replace(buyers, title="Customers"), replace(prices, question="How low?"))
    report.save_outline(replace(outline, sections=changed), replaces=None)
    assert due_in(workspace) == ["prices"]
