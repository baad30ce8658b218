import pytest

from fsr_core.workspace.outline import Outline, Section
from fsr_core.workspace.passages import Document, Passage
from fsr_core.workspace.workspace import Workspace

ACCOUNTS = """Net sales by product
(In millions)
| | 2022 | 2023 | 2024 |
|---|---|---|---|
| Pumps | 1,200 | 1,500 | 1,800 |
| Valves | 640 | 610 | 700 |"""
TABLE = """*Table 1. Net sales ($ millions)* [S1.2]

| Product | 2022 | 2023 | 2024 |
|---|---|---|---|
| Pumps | 1,200 | 1,500 | 1,800 |
| Valves | 640 | 610 | 700 |
"""
SALES = f"""### Products

Acme employs 4,100 people [S1.1][S1.3]. Pump sales grew 20% in 2024 [S1.2 = 1800 / 1500 - 1].

{TABLE}
<!-- chart: bar -->

1. The board met in Leeds [S2.1].
2. Acme employs 4,100 people [S1.1].
"""


@pytest.fixture
def research(tmp_path):
    """Makes a workspace with a web source, an attached file, takeaways and one section."""

    def make(text=SALES, title="Acme: pumps / valves", passage="The board met in Leeds.", source="Minutes", **settings):
        workspace = Workspace.create(tmp_path / "research", title)
        workspace.change(**settings)
        passages = (
            Passage("Acme employs 4,100 people.", "page 2"),
            Passage(ACCOUNTS, "page 7"),
            Passage("Its people work at three plants.", "page 2"),
            Passage("Nobody cites this passage.", "page 9"),
        )
        report = Document("Annual report", "pdf", passages, "Acme plc", "2025-03-01")
        workspace.sources.add(report, origin="web", url="https://acme.example/report.pdf")
        workspace.sources.add(Document(source, "text", (Passage(passage),)), origin="file", filename="minutes.txt")
        sections = (Section("Key Takeaways", role="takeaways", id="key"), Section("Sales", id="sales"))
        folder = workspace.report()
        folder.save_outline(Outline(title, "", sections), replaces=None)
        workspace.files.save(folder.section_path("key"), "- Acme employs 4,100 people [S1.1].\n", replaces=None)
        workspace.files.save(folder.section_path("sales"), text, replaces=None)
        return workspace

    return make
