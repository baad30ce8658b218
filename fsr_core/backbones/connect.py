"""From a backbone's name and the user's credentials to something that can be called."""

from dataclasses import dataclass, replace

from fsr_core.backbones.adapter import Adapter
from fsr_core.backbones.limiter import Limiter
from fsr_core.backbones.messages import Usage
from fsr_core.backbones.prefixes import Prefixes
from fsr_core.backbones.prices import listed_window, price
from fsr_core.backbones.server import Server
from fsr_core.backbones.truncation import SMALLEST_WINDOW
from fsr_core.errors import FsrError
from fsr_core.settings import Credentials

ASSUMED_WINDOW = 128_000
WIDEST_WINDOW = 200_000  # beyond this, providers raise their prices
USUAL_OUTPUT = 16_000
CACHE_WAIT_SECONDS = 10.0

# For the whole process, because a provider counts all runs on a key and a model together.
_limiters: dict[tuple[str, str], Limiter] = {}


@dataclass
class Backbone:
    """One model at one server, and what its answers have shown so far. Sessions share it."""

    spec: str
    adapter: Adapter
    limiter: Limiter
    prefixes: Prefixes
    window: int
    proven_window: int
    """Requests up to this size are known to be read whole."""
    effort: str | None = None
    watched: bool = False
    """Somebody waits for the answer and can ask again, so a busy server gets seconds and not minutes."""
    usual_output: int = USUAL_OUTPUT
    max_output: int = 128_000
    has_answered: bool = False
    truncates: bool = False
    """It drops what its window cannot hold, and reports no error."""

    @property
    def name(self) -> str:
        return self.spec.partition(":")[2].strip()

    def priced(self, usage: Usage, cache_writes: int = 0) -> Usage:
        url = self.adapter.server.url
        cost = price(self.spec, usage.input, usage.output, usage.cached, cache_writes=cache_writes, base_url=url)
        return replace(usage, cost=cost)

    def move_to_responses(self, refused: Adapter) -> bool:
        """Whether the Responses API is another way than the one that was refused."""
        from fsr_core.backbones.openai_responses import OpenAIResponses

        if isinstance(refused, OpenAIResponses):
            return False
        self.adapter = OpenAIResponses(refused.server)
        return True


def open_backbone(
    spec: str, credentials: Credentials, window: int | None = None, effort: str | None = None, *, watched: bool = False
) -> Backbone:
    """Checks the settings, and contacts nobody."""
    provider, _, model = spec.partition(":")
    if not model.strip():
        raise FsrError(f"{spec!r} names no model: use anthropic:MODEL, openai:MODEL or compatible:MODEL.")
    server = Server.of(provider, credentials)
    listed, priced = listed_window(spec, server.url), price(spec, 1, 1, base_url=server.url)
    return Backbone(
        spec,
        _adapter(server),
        # A run's pause must not hold up the answer that somebody is waiting for, nor the reverse.
        Limiter() if watched else _limiters.setdefault((server.account, model), Limiter()),
        Prefixes(CACHE_WAIT_SECONDS if priced else 0),
        window=window or min(listed or ASSUMED_WINDOW, WIDEST_WINDOW),
        proven_window=WIDEST_WINDOW if priced else 2 * SMALLEST_WINDOW,  # a hosted model refuses what it cannot hold
        effort=effort,
        watched=watched,
    )


def list_models(provider: str, credentials: Credentials) -> list[str]:
    """The provider's model names, in its own order. Some servers list them for any key."""
    return _adapter(Server.of(provider, credentials)).list_models()


def _adapter(server: Server) -> Adapter:
    """Each SDK takes a second to import, so only the one in use is loaded."""
    if server.provider == "anthropic":
        from fsr_core.backbones.anthropic_messages import AnthropicMessages

        return AnthropicMessages(server)
    from fsr_core.backbones.chat_completions import ChatCompletions
    from fsr_core.backbones.openai_responses import OpenAIResponses

    return OpenAIResponses(server) if server.provider == "openai" else ChatCompletions(server)
