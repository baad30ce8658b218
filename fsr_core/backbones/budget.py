"""The caps of one run. A call reserves its worst case before it starts, so parallel calls cannot pass them."""

import threading
from bisect import bisect_right
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from fsr_core.backbones.background import POLL_SECONDS, Checkpoint
from fsr_core.backbones.messages import Usage
from fsr_core.errors import CapReachedError

LEAST_OUTPUT = 500  # a reply with less room than this is not worth paying for


class Budget:
    """Priced calls count against `max_cost`, and only the tokens of unpriced calls against `max_tokens`."""

    def __init__(self, max_cost: float, max_tokens: int, spent_cost: float = 0, spent_tokens: int = 0) -> None:
        self.max_cost, self.max_tokens = max_cost, max_tokens
        self.spent_cost, self.spent_tokens = spent_cost, spent_tokens
        self.held_back = 0.0  # the share of each cap that may not be used yet
        self._reserved: list[Usage] = []
        self._changed = threading.Condition()

    @contextmanager
    def reserve(self, worst_case: Callable[[int], Usage], wanted: int, checkpoint: Checkpoint) -> Iterator[int]:
        """Hold room for a call and give its output limit, at most `wanted`. `worst_case` prices an output limit."""
        while True:
            checkpoint()
            with self._changed:
                least = worst_case(min(wanted, LEAST_OUTPUT))
                if not self._allows([least]):
                    raise CapReachedError(self._describe(priced=least.cost is not None))
                limit = self._affordable(worst_case, wanted)
                # Calls in flight give back most of what they hold, so waiting beats a reply that is cut off.
                if limit >= wanted / 2 or not self._reserved:
                    held = worst_case(limit)
                    self._reserved.append(held)
                    break
                self._changed.wait(POLL_SECONDS)
        try:
            yield limit
        finally:
            with self._changed:
                self._reserved.remove(held)
                self._changed.notify_all()

    def spend(self, usage: Usage) -> None:
        with self._changed:
            self.spent_cost += usage.cost or 0
            self.spent_tokens += _unpriced_tokens(usage)

    def _affordable(self, worst_case: Callable[[int], Usage], wanted: int) -> int:
        def too_much(limit: int) -> bool:
            return not self._allows([worst_case(limit), *self._reserved])

        return bisect_right(range(1, wanted), False, key=too_much) if too_much(wanted) else wanted

    def _allows(self, calls: list[Usage]) -> bool:
        """Whether the cap that the first call counts against has room for all of them."""
        share = 1 - self.held_back
        if calls[0].cost is None:
            return self.spent_tokens + sum(map(_unpriced_tokens, calls)) <= self.max_tokens * share
        return self.spent_cost + sum(call.cost or 0 for call in calls) <= self.max_cost * share

    def _describe(self, priced: bool) -> str:
        kept = ", less what is kept back for the report" if self.held_back else ""
        if priced:
            return f"The next call could pass the cost cap of ${self.max_cost:g}{kept} (${self.spent_cost:.2f} spent)."
        return f"The next call could pass the cap of {self.max_tokens:,} tokens{kept} ({self.spent_tokens:,} spent)."


def _unpriced_tokens(usage: Usage) -> int:
    return usage.input + usage.output if usage.cost is None else 0
