"""A folder of small documents whose figures can be changed, and researches on it with either engine."""

import re
from dataclasses import dataclass

import pytest

from fsr_core.export.formats import export
from fsr_core.research.checking import audit
from fsr_core.research.pipeline import research
from fsr_core.research.updates.redrafts import redline
from fsr_core.research.updates.refresh import refresh
from tests.support.researches import AGENT, World
from tests.support.scripted import Scripted, block

TOPIC = "How large were tea shipments? How large were coffee shipments?"
FIRST = {"tea-arlen": 4110, "tea-brisk": 4220, "coffee-corvo": 4330, "coffee-dunmar": 4440}
CAUSES = {"a": "dry weather", "b": "cheap freight", "c": "new tariffs", "d": "port delays", "e": "a weak currency"}
both_engines = pytest.mark.parametrize("backbone", [AGENT, "extractive"])


class Restless(Scripted):
    """It keeps each question's note to its subject, and rewords every sentence whenever it is asked for a redraft."""

    def note(self, conversation):
        subject, text = super().note(conversation)
        return subject, " ".join(one for one in re.findall(r"\S.*?\]\.", text) if subject in one.lower())

    def draft(self, conversation):
        text = super().draft(conversation)
        return text.replace("reports say", "we are told") if block(conversation.briefing, "current_text") else text


def document(name, figure):
    good, port = name.split("-")
    cause = CAUSES.get(port[0], "higher wages")
    return (
        f"# {port.title()} {good} bulletin\n\n"
        f"{good.title()} shipments from {port.title()} reached {figure:,} tonnes last season. "
        f"Traders in {port.title()} put the size of these {good} shipments down to {cause}.\n"
    )


def figures_in(text):
    return {int(figure.replace(",", "")) for figure in re.findall(r"\b\d,\d{3}\b", text)}


@dataclass
class Shipments:
    the: World
    folder: object
    workspace: object = None

    def start(self, backbone, documents=FIRST, **settings):
        self.folder.mkdir()
        for name, figure in documents.items():
            self.put(name, figure)
        self.workspace = self.the.create(backbone, TOPIC, [self.folder], **{"rounds": 1, **settings})
        return self.resume()

    def put(self, name, figure, folder=None):
        (path := (folder or self.folder) / f"{name}.md").parent.mkdir(parents=True, exist_ok=True)
        path.write_text(document(name, figure))
        return path

    def resume(self):
        return research(self.workspace, self.the.credentials)

    def update(self):
        """The dashboard's step."""
        research(self.workspace, self.the.credentials, accept=False)
        return redline.pending(self.workspace)

    def refresh(self):
        refresh(self.workspace, self.the.credentials)
        return redline.pending(self.workspace)

    def source(self, name):
        return [source for source in self.workspace.sources.all() if source.filename == f"{name}.md"][-1]

    def section(self, word):
        sections = self.workspace.report().outline().sections
        return next(section for section in sections if word in f"{section.role} {section.title}".lower())

    def text(self, word):
        return self.workspace.report().section(self.section(word).id).text

    def edit(self, word, change):
        current = self.workspace.report().section(id := self.section(word).id)
        audit.save_section(self.workspace, "", id, change(current.text), replaces=current.version)

    def read(self, name):
        return self.workspace.files.read(name).text

    def download(self):
        return export(self.workspace, "md").decode()
