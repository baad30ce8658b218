"""Made-up researches of a given size, for the dashboard's benchmark."""

import random
from itertools import accumulate, product

from fsr_core.citations.gate import Gate
from fsr_core.report.assembly import assemble
from fsr_core.research.building import knowledge
from fsr_core.settings import Settings
from fsr_core.workspace import catalog
from fsr_core.workspace.outline import Outline, Section
from fsr_core.workspace.passages import Document, Passage
from fsr_core.workspace.records import RunMark
from fsr_core.workspace.workspace import Workspace

PASSAGES_A_SOURCE, CLAIMS_A_NOTE, NOTES_A_FOLDER, SECTIONS = 25, 12, 10, 8
WORDS = ["".join(parts) for parts in product(map("".join, product("bdklmprstv", "aeo")), repeat=3)]
random.Random(0).shuffle(WORDS)
"""The commonest come first, as in Zipf's law."""
_WEIGHTS = list(accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))


def sentence(chance: random.Random) -> str:
    words = " ".join(chance.choices(WORDS, cum_weights=_WEIGHTS, k=10)).capitalize()
    return f"{words} rose {chance.randint(2, 60)}% to ${chance.randint(100, 999)} million in 2024."


def listed(topic: str, settings: Settings | None = None) -> Workspace:
    workspace = Workspace.create(catalog.new_folder(topic), topic, settings)
    catalog.register(workspace)
    return workspace


def finished(sources: int, notes: int, words: int) -> Workspace:
    """Every claim holds figures and none is verbatim, so that the rules have all their work to do."""
    chance, workspace = random.Random(sources), listed(f"A research of {sources} sources")
    cited = []
    for number in range(1, sources + 1):
        texts = [[sentence(chance) for _ in range(4)] for _ in range(PASSAGES_A_SOURCE)]
        document = Document(sentence(chance)[:40], "html", tuple(Passage(" ".join(text)) for text in texts))
        workspace.sources.add(document, origin=str(number), url=f"https://site{number % 90}.example/{number}")
        cited += (f"{text[0][:-1]}, it says [S{number}.{n}]." for n, text in enumerate(texts, 1))

    def paragraphs(claims: int) -> str:
        return "\n\n".join(" ".join(chance.sample(cited, 4)) for _ in range(claims // 4))

    for number in range(notes):
        path = f"knowledge_base/{WORDS[number // NOTES_A_FOLDER]}/note-{number}.md"
        workspace.files.save(path, f"# Note {number}\n\n{paragraphs(CLAIMS_A_NOTE)}\n", replaces=None)
    folders = WORDS[: -(-notes // NOTES_A_FOLDER)]
    parts = (Section(f"Part {n}", evidence=tuple(folders[n::SECTIONS])) for n in range(SECTIONS))
    report, outline = workspace.report(), Outline(workspace.topic, "", tuple(parts))
    report.save_outline(outline, replaces=None)
    for section in outline.sections:
        Gate(workspace).admit(report.section_path(section.id), paragraphs(words // SECTIONS // 19), replaces=None)
        report.mark_written(section, digest=False)
    knowledge.update_index(workspace)
    assemble(workspace)
    workspace.index.sync()
    workspace.runs.add(RunMark(state="done", message="The report is ready."))
    return workspace
