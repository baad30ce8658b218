"""What a research is likely to take, before it starts."""

from dataclasses import dataclass
from functools import partial
from math import ceil

from fsr_core.backbones.prices import price
from fsr_core.settings import EXTRACTIVE, Settings

# As measured in the runs of docs/evaluation.md, with a cached token counted as a tenth of one.
# A real topic can take half or twice as much.
ROUND_TOKENS_IN, ROUND_TOKENS_OUT, ROUND_SECONDS = 150_000, 5_700, 40
TOKENS_IN_A_WORD, TOKENS_OUT_A_WORD, WRITING_SECONDS = 49, 1.9, 60
SESSIONS = 5
EXTRACTIVE_ROUND_SECONDS = 5


@dataclass(frozen=True)
class Estimate:
    seconds: float
    cost: float | None
    """US dollars if every round is used. None when a model has no known price."""


def estimate(settings: Settings, base_url: str | None = None) -> Estimate:
    """`base_url` is the server of a `compatible:` model, on which its price depends."""
    priced = partial(price, base_url=base_url)
    turns = ceil(SESSIONS / settings.workers)
    seconds, costs = 0.0, []
    if settings.builder == EXTRACTIVE:
        seconds += EXTRACTIVE_ROUND_SECONDS * settings.rounds
    else:
        seconds += ROUND_SECONDS * settings.rounds * turns
        costs.append(priced(settings.builder, ROUND_TOKENS_IN * settings.rounds, ROUND_TOKENS_OUT * settings.rounds))
    if settings.writer != EXTRACTIVE:
        seconds += WRITING_SECONDS * turns * max(settings.words / 3000, 0.5)
        costs.append(
            priced(settings.writer, TOKENS_IN_A_WORD * settings.words, int(TOKENS_OUT_A_WORD * settings.words))
        )
    return Estimate(seconds, None if None in costs else sum(filter(None, costs)))
