"""The caps on spending. A call reserves its worst case before it starts, so calls side by side cannot pass them."""

import threading
import time
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass, field
from typing import Protocol

from fsr_core.backbones.background import Checkpoint
from fsr_core.backbones.messages import Usage
from fsr_core.errors import CapReachedError

LEAST_OUTPUT = 500  # a reply with less room than this is not worth paying for
_WAIT_SECONDS = 0.02


class Ledger(Protocol):
    """What counts against the caps. A call is booked before its reservation ends."""

    def locked(self) -> AbstractContextManager[object]: ...

    def spent(self) -> list[Usage]: ...

    def reserved(self) -> list[Usage]: ...

    def reserving(self, usage: Usage) -> AbstractContextManager[None]: ...

    def book(self, usage: Usage) -> None: ...


class MemoryLedger:
    """For calls that belong to no research."""

    def __init__(self, spent: Iterable[Usage] = ()) -> None:
        self._spent, self._reserved, self._lock = list(spent), list[Usage](), threading.Lock()

    def locked(self) -> AbstractContextManager[object]:
        return self._lock

    def spent(self) -> list[Usage]:
        return list(self._spent)

    def reserved(self) -> list[Usage]:
        return list(self._reserved)

    @contextmanager
    def reserving(self, usage: Usage) -> Iterator[None]:
        self._reserved.append(usage)
        try:
            yield
        finally:
            self._reserved.remove(usage)

    def book(self, usage: Usage) -> None:
        self._spent.append(usage)


@dataclass(frozen=True)
class Budget:
    """Priced calls count against `max_cost`, and only the tokens of unpriced calls against `max_tokens`."""

    max_cost: float
    max_tokens: int
    ledger: Ledger = field(default_factory=MemoryLedger)
    held_back: float = 0
    """The share of each cap that these calls may not use."""

    @contextmanager
    def reserve(self, worst_case: Callable[[int], Usage], wanted: int, checkpoint: Checkpoint) -> Iterator[int]:
        """Hold room for a call and give its output limit, at most `wanted`. `worst_case` prices an output limit."""
        with ExitStack() as reservation:
            while True:
                checkpoint()
                with self.ledger.locked():
                    if limit := self._limit(worst_case, wanted):
                        reservation.enter_context(self.ledger.reserving(worst_case(limit)))
                        break
                time.sleep(_WAIT_SECONDS)
            yield limit

    def _limit(self, worst_case: Callable[[int], Usage], wanted: int) -> int:
        """0 to wait: calls in flight give back most of what they hold, and that beats a reply that is cut off."""
        least = worst_case(min(wanted, LEAST_OUTPUT))
        priced = least.cost is not None

        def amount(*calls: Usage) -> float:
            return sum((c.cost or 0) if priced else (c.input + c.output) * (c.cost is None) for c in calls)

        # In this order, a call that ends meanwhile is counted twice and never missed.
        reserved = amount(*self.ledger.reserved())
        left = (self.max_cost if priced else self.max_tokens) * (1 - self.held_back) - amount(*self.ledger.spent())
        if amount(least) > left:
            cap = f"the cost cap of ${self.max_cost:g}" if priced else f"the cap of {self.max_tokens:,} tokens"
            kept = ", less what is kept back for the report" if self.held_back else ""
            raise CapReachedError(f"The next call could pass {cap}{kept}.")
        if amount(worst_case(wanted)) <= left - reserved:
            return wanted
        limit = bisect_right(range(1, wanted), left - reserved, key=lambda output: amount(worst_case(output)))
        return limit if limit >= wanted / 2 or not reserved else 0
