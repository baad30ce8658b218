"""Real `Model`s on a model server, and small scripts for it."""

import pytest

from fsr_core.backbones.budget import Budget
from fsr_core.backbones.connect import open_backbone
from fsr_core.backbones.messages import Request
from fsr_core.backbones.model import Model
from tests.support.model_server import SPECS

ANTHROPIC, OPENAI, COMPATIBLE = SPECS
HELLO = Request("Be brief.", ("Hello",))
each_api = pytest.mark.parametrize("spec", SPECS)


def open_model(credentials, spec=COMPATIBLE, *, window=None, budget=None, usages=None, checkpoint=lambda: None):
    on_usage = ([] if usages is None else usages).append
    return Model(open_backbone(spec, credentials, window), budget or Budget(100, 10**8), on_usage, checkpoint)


def in_order(*answers):
    """A script that gives these answers one a request, and the last one from then on."""
    left = list(answers)
    return lambda _: left.pop(0) if len(left) > 1 else left[0]
