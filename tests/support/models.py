"""Real `Model`s on a model server, and small scripts for it."""

import pytest

from fsr_core.backbones.budget import Budget, MemoryLedger
from fsr_core.backbones.connect import open_backbone
from fsr_core.backbones.messages import Request
from fsr_core.backbones.model import Model
from tests.support.model_server import SPECS

ANTHROPIC, OPENAI, COMPATIBLE = SPECS
HELLO = Request("Be brief.", ("Hello",))
each_api = pytest.mark.parametrize("spec", SPECS)


def open_model(
    credentials, spec=COMPATIBLE, *, window=None, caps=(100, 10**8), held_back=0, usages=None, checkpoint=lambda: None
):
    usages = [] if usages is None else usages
    budget = Budget(*caps, MemoryLedger(usages), held_back)
    return Model(open_backbone(spec, credentials, window), budget, usages.append, checkpoint)


def in_order(*answers):
    """A script that gives these answers one a request, and the last one from then on."""
    left = list(answers)
    return lambda _: left.pop(0) if len(left) > 1 else left[0]
