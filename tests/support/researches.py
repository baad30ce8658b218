"""Whole researches on the loopback web and the scripted model."""

import json
import re
from contextlib import contextmanager
from dataclasses import dataclass

from fsr_core.citations.markers import cited_ids
from fsr_core.report.assembly import with_passage_ids
from fsr_core.research.checking.audit import audit
from fsr_core.research.pipeline import research
from fsr_core.research.start import create_research
from fsr_core.research.updates.out_of_date.standing import Standing
from fsr_core.settings import Settings
from tests.support.model_server import Answer, ModelServer
from tests.support.scripted import PAGES, TOPIC, Scripted, step_of
from tests.support.site import Site

AGENT = "compatible:scripted"
TEA_ONLY = (("tea",),)


@dataclass
class World:
    site: Site
    model: ModelServer

    @property
    def credentials(self):
        keys = self.model.credentials()
        return self.site.credentials(anthropic=keys.anthropic, openai=keys.openai, compatible=keys.compatible)

    @property
    def environment(self):
        return self.model.environment() | self.site.environment()

    def create(self, backbone=AGENT, topic=TOPIC, documents=(), **settings):
        settings = Settings.of(**{"builder": backbone, "writer": backbone, **settings})
        return create_research(topic, settings, documents=documents, credentials=self.credentials)

    def run(self, workspace):
        return research(workspace, self.credentials)

    def finished(self, backbone=AGENT, **settings):
        workspace = self.create(backbone, **settings)
        assert self.run(workspace).state == "done"
        return workspace

    def requests(self, step):
        return [request for request in self.model.requests if step_of(request) == step]


@contextmanager
def world(script=None, pages=PAGES, latency=None):
    with Site(pages) as site, ModelServer(script or Scripted(), latency) as model:
        yield World(site, model)


def results_of(*calls, step="gather", pages=PAGES, prepare=lambda workspace: None, **settings):
    """What a model is shown for these calls, made in the first turn of a step, and the world they were made in."""
    shown = []

    def script(conversation):
        if step_of(conversation) == step and not shown:
            if conversation.turn == 0:
                return Answer(calls=[(name, json.dumps(args).replace("SITE", the.site.url)) for name, args in calls])
            shown.extend(conversation.last)
            return Answer(Scripted().draft(conversation)) if step == "write" else Scripted().gather(conversation)
        return Scripted(TEA_ONLY)(conversation)

    with world(script, pages) as the:
        workspace = the.create(**settings)
        prepare(workspace)
        the.run(workspace)
    return shown, the


def report_of(workspace, name=""):
    return workspace.files.read(workspace.report(name).path).text


def sections_of(workspace):
    return {path.stem: path.read_bytes() for path in workspace.root.glob("sections/*.md")}


def assert_valid_report(workspace):
    """Every marker opens an archived passage, every reference is cited, and no published claim fails."""
    body, _, references = report_of(workspace).rpartition("\n## ")
    links = re.findall(r"\[\[(\d+)\]\]\(([^()#]+)#(p\d+)\)", body)
    assert links
    for _, path, anchor in links:
        assert f"\n### {anchor}\n" in (workspace.root / path).read_text(encoding="utf-8")
    listed = re.findall(r"^\[(\d+)\] ", references, re.MULTILINE)
    assert listed == list(dict.fromkeys(number for number, _, _ in links))
    assert len(re.findall(r"(?<!\\)\[(?:\d+|\?)\]", body)) == len(links)
    assert not cited_ids(body)
    assert all(map(workspace.sources.evidence, cited_ids(with_passage_ids(report_of(workspace)))))
    assert audit(workspace).failures == ()


def due_in(workspace, name=""):
    """Ids of the sections that are out of date and have no redraft."""
    return [due.section.id for due in Standing(workspace, workspace.report(name)).due]
