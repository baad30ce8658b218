"""Seeded random histories of a research, with what has to hold after every step."""

import os
import random
import re
from contextlib import contextmanager, suppress
from unittest.mock import patch

from fsr_core.errors import FsrError, NoReportError
from fsr_core.report.labels import labels_for
from fsr_core.research.updates.out_of_date.outstanding import outstanding
from fsr_core.research.updates.out_of_date.standing import Standing
from fsr_core.research.updates.redrafts import redline
from fsr_core.research.updates.sources import striking
from fsr_core.workspace.journal import Journal
from fsr_core.workspace.workspace import Workspace
from tests.support.researches import world
from tests.support.shipments import FIRST, Restless, Shipments, figures_in

OUTDATED = labels_for("en", "").outdated
LATER = ["tea-elsby", "coffee-farrow", "tea-gault", "coffee-harne"]
STEPS = {"add": 2, "change": 4, "remove": 1, "restore": 1, "edit": 2, "note": 1, "strike": 2, "undo": 2}
STEPS |= {"refresh": 3, "update": 2, "resume": 1, "accept": 3, "reject": 1, "cap": 1, "kill": 3}


class Killed(BaseException):
    pass


@contextmanager
def killed_after(writes):
    """From that write on nothing reaches the disk, not even from a handler, which is what a kill leaves."""
    left = [writes]

    def dying(write):
        def attempt(*arguments):
            left[0] -= 1
            if left[0] < 0:
                raise Killed
            return write(*arguments)

        return attempt

    with patch("os.replace", dying(os.replace)), patch.object(Journal, "add", dying(Journal.add)), suppress(Killed):
        yield


class History:
    def __init__(self, shipments, backbone, chance):
        self.it, self.chance, self.steps = shipments, chance, []
        self.files, self.absent, self.unused = dict(FIRST), set(), list(LATER)
        self.figures = iter(range(5010, 9990, 10))
        self.own, self.has_rejected, self.takeaways_rejected = [], False, False
        shipments.start(backbone, words=1500)
        self.workspace, self.outline = shipments.workspace, shipments.read("outline.md")

    def step(self):
        name = self.chance.choices(list(STEPS), list(STEPS.values()))[0]
        self.steps.append(name)
        getattr(self, name)()
        self.check()

    def add(self):
        if self.unused:
            self._put(self.unused.pop(0))

    def change(self):
        self._put(self.chance.choice(list(self.files)))

    def remove(self):
        self.absent.add(name := self.chance.choice(list(self.files)))
        (self.it.folder / f"{name}.md").unlink(missing_ok=True)

    def restore(self):
        for name in self.absent:
            self.it.put(name, self.files[name])
        self.absent.clear()

    def edit(self):
        sentence = f"My own view is {'very ' * len(self.own)}gloomy."
        word = self.chance.choice(["tea", "coffee", "takeaways"])
        self.it.edit(word, lambda text: f"{text}\n{sentence}")
        self.own.append((self.workspace.report().section_path(self.it.section(word).id), sentence))

    def note(self):
        sentence, path = f"I {'really ' * len(self.own)}doubt this.", self.chance.choice(self.workspace.notes())
        self.workspace.files.save(path, f"{self.it.read(path)}\n{sentence}\n", replaces=None)
        self.own.append((path, sentence))

    def strike(self):
        if len(live := self.workspace.sources.live()) > 1:
            striking.strike(self.workspace, self.chance.choice(live).id)

    def undo(self):
        if struck := sorted(self.workspace.sources.struck()):
            striking.unstrike(self.workspace, self.chance.choice(struck))

    def refresh(self):
        self._changes_no_section(self.it.refresh)

    def update(self):
        self._changes_no_section(self.it.update)

    def resume(self):
        self.it.resume()

    def accept(self):
        for proposal in redline.pending(self.workspace)[: self.chance.choice([1, 3])]:
            redline.accept(self.workspace, proposal)

    def reject(self):
        if proposals := redline.pending(self.workspace):
            redline.reject(self.workspace, proposal := self.chance.choice(proposals))
            self.has_rejected = True
            self.takeaways_rejected |= proposal.section == self.it.section("takeaways").id

    def cap(self):
        spent = sum(call.input + call.output for call in self.workspace.spending.read())
        self.workspace.change(max_tokens=spent + self.chance.randint(1, 12_000))
        self.chance.choice([self.it.resume, self.it.refresh])()
        self.workspace.change(max_tokens=10**8)

    def kill(self):
        work = self.chance.choice([self.it.resume, self.it.refresh, lambda: redline.accept_all(self.workspace)])
        with killed_after(self.chance.choice([self.chance.randint(0, 12), self.chance.randint(0, 70)])):
            work()
        self.workspace = self.it.workspace = Workspace(self.workspace.root)

    def check(self):
        it, archive = self.it, self.workspace.sources
        assert all(sentence in it.read(path) for path, sentence in self.own), "a hand edit was lost"
        assert it.read("outline.md") == self.outline, "the outline changed unasked"
        with suppress(NoReportError):
            current = figures_in(" ".join(item.text for s in archive.live() for item in archive.passages(s.id)))
            for sentence in re.split(r"\n|(?<=[.\])]) (?=[A-Z])", it.download()):
                assert OUTDATED in sentence or figures_in(sentence) <= current, f"unmarked: {sentence}"
        standing, takeaways = Standing(self.workspace, self.workspace.report()), it.section("takeaways").id
        is_flagged = takeaways in [*(due.section.id for due in standing.due), *(p.section for p in standing.pending)]
        if not (is_flagged or standing.pending or self.takeaways_rejected):
            body = figures_in(it.text("tea") + it.text("coffee"))
            assert self._shown("takeaways") <= body, "the takeaways disagree with the body, and nothing says so"

    def settle(self):
        """Whatever has happened, one refresh and accepting it leave nothing to do."""
        self.steps.append("settle")
        self.it.refresh()
        redline.accept_all(self.workspace)
        self.check()
        left, archive = outstanding(self.workspace), self.workspace.sources
        assert not left.needs_a_run and not left.redrafts, left
        current = figures_in(" ".join(item.text for s in archive.live() for item in archive.passages(s.id)))
        assert len(current) == len({source.filename for source in archive.live()}), "two versions are live"
        if not self.has_rejected:
            assert self._shown("tea") | self._shown("coffee") == current, "the body is not that of the live sources"

    def _shown(self, word):
        hidden = " ".join(
            item.text for id in self.workspace.sources.struck() for item in self.workspace.sources.passages(id)
        )
        return figures_in(self.it.text(word)) - figures_in(hidden)

    def _put(self, name):
        self.files[name] = next(self.figures)
        self.absent.discard(name)
        self.it.put(name, self.files[name])

    def _changes_no_section(self, run):
        redline.finish_accepted(self.workspace)
        before = [self._shown(word) for word in ("tea", "coffee", "takeaways")]
        run()
        assert [self._shown(word) for word in ("tea", "coffee", "takeaways")] == before, "it changed without a redline"


def live_through(folder, backbone, seed, steps):
    """Raises AssertionError, naming the steps so far."""
    with world(Restless()) as the:
        history = History(Shipments(the, folder), backbone, random.Random(seed))
        try:
            for _ in range(steps):
                history.step()
            history.settle()
        except (AssertionError, FsrError) as error:
            raise AssertionError(f"seed {seed}, after {' '.join(history.steps)}: {error}") from error
