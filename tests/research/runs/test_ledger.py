import os
import signal
import subprocess
import sys

from fsr_core.research.runs import status
from fsr_core.research.runs.ledger import WorkspaceLedger
from fsr_core.workspace.workspace import Workspace
from tests.support.model_server import SPECS, Answer
from tests.support.researches import world

SPENDER = """
import contextlib, sys
from fsr_core.backbones.messages import Request
from fsr_core.errors import CapReachedError
from fsr_core.research.runs.run import Run
from fsr_core.settings import Credentials
from fsr_core.workspace.workspace import Workspace
model = Run(Workspace(sys.argv[1]), Credentials.from_environment()).model("writer")
print(flush=True)
input()
with contextlib.suppress(CapReachedError):
    while True:
        model.complete(Request("Be brief.", ("Hello",), max_output=2000))
"""
RESERVER = """
import sys
from fsr_core.backbones.messages import Usage
from fsr_core.research.runs.ledger import WorkspaceLedger
from fsr_core.workspace.workspace import Workspace
with WorkspaceLedger(Workspace(sys.argv[1])).reserving(Usage(10, 0, 5, 0.25)):
    print(flush=True)
    input()
"""


def started(script, workspace, environment=()):
    command, variables = [sys.executable, "-c", script, workspace.root], os.environ | dict(environment)
    process = subprocess.Popen(command, env=variables, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    process.stdout.readline()
    return process


def test_the_cap_holds_across_processes():
    with world(lambda _: Answer("word " * 20_000), latency=lambda *_: 0.2) as the:
        workspace = the.create(SPECS[0], max_cost=0.1)
        processes = [started(SPENDER, workspace, the.environment) for _ in range(2)]
        for process in processes:
            process.stdin.write(b"\n")
            process.stdin.flush()
        for process in processes:
            process.communicate()
    assert 0.09 < status.total(workspace.spending.read()).cost <= 0.1


def test_a_reservation_lapses_when_its_process_dies(tmp_path):
    ledger = WorkspaceLedger(workspace := Workspace.create(tmp_path / "research", "Ferries"))
    with started(RESERVER, workspace) as process:
        assert [(usage.input, usage.cost) for usage in ledger.reserved()] == [(15, 0.25)]
        process.send_signal(signal.SIGTERM)
    assert ledger.reserved() == []
