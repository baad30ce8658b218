"""A model whose every call ends up on the books, even one that is in flight when the process is killed."""

import uuid
from dataclasses import asdict

from fsr_core.backbones.background import Checkpoint
from fsr_core.backbones.budget import Budget
from fsr_core.backbones.connect import Backbone
from fsr_core.backbones.messages import Reply, Request, Usage
from fsr_core.backbones.model import Model
from fsr_core.backbones.tokens import request_tokens
from fsr_core.errors import CapReachedError, FsrError
from fsr_core.workspace.records import Event, OpenCall, Role, Spend
from fsr_core.workspace.workspace import Workspace


class MeteredModel(Model):
    """For one session: it has one call open at a time."""

    def __init__(
        self, backbone: Backbone, budget: Budget, checkpoint: Checkpoint, workspace: Workspace, role: Role, round: int
    ) -> None:
        super().__init__(backbone, budget, self._pay, checkpoint)
        self._workspace, self._round, self._id = workspace, round, uuid.uuid4().hex[:12]
        self._role: Role = role
        self._open_calls = workspace.journal(OpenCall)

    def complete(self, request: Request) -> Reply:
        least = self._spend(self._backbone.priced(Usage(request_tokens(request)), 0))
        self._open_calls.add(OpenCall(id=self._id, least=least.model_copy(update={"estimated": True})))
        try:
            reply = super().complete(request)
        except (FsrError, CapReachedError):
            # A request that was refused, or never sent, is not billed.
            self._open_calls.add(OpenCall(id=self._id))
            raise
        if reply.stop == "refused":
            self._open_calls.add(OpenCall(id=self._id))
        return reply

    def notice(self, text: str) -> None:
        self._workspace.notice(text)

    def waiting(self, why: str | None) -> None:
        """Sessions wait together, so they share one line of the progress display."""
        title, session = "Waiting for the model server", f"waiting-{self._role}"
        steps = [Event(kind="doing", session=session, text=text) for text in (title, why or "")]
        self._workspace.events.add(*(steps if why else [Event(kind="ended", session=session, text=title)]))

    def _pay(self, usage: Usage) -> None:
        self._workspace.spending.add(self._spend(usage))
        self._open_calls.add(OpenCall(id=self._id))

    def _spend(self, usage: Usage) -> Spend:
        return Spend(role=self._role, model=self._backbone.spec, round=self._round, **asdict(usage))


def count_lost_calls(workspace: Workspace) -> None:
    """Book the calls that an earlier run left open. The provider's counts never came, so their input is estimated."""
    calls = workspace.journal(OpenCall)
    lost = {id: least for id, least in {call.id: call.least for call in calls.read()}.items() if least}
    workspace.spending.add(*lost.values())
    calls.add(*(OpenCall(id=id) for id in lost))
