from contextlib import ExitStack, suppress

from fsr_core.backbones.limiter import Limiter
from fsr_core.errors import StoppedError


def give_up():
    raise StoppedError


def free_slots(limiter):
    taken = 0
    with ExitStack() as stack, suppress(StoppedError):
        while True:
            stack.enter_context(limiter.slot(give_up))
            taken += 1
    return taken


def test_concurrency_halves_when_the_server_is_busy_and_grows_back():
    limiter = Limiter()
    with ExitStack() as stack:
        for _ in range(8):
            stack.enter_context(limiter.slot(give_up))
        limiter.back_off(0)
    assert free_slots(limiter) == 4
    for _ in range(4):
        limiter.succeeded()
    assert free_slots(limiter) == 6
