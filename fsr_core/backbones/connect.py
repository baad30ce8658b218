"""From a backbone's name and the user's credentials to something that can be called."""

from dataclasses import dataclass, replace

from fsr_core.backbones.adapter import Adapter
from fsr_core.backbones.limiter import Limiter
from fsr_core.backbones.messages import Usage
from fsr_core.backbones.prices import listed_window, price
from fsr_core.backbones.server import Server
from fsr_core.errors import FsrError
from fsr_core.settings import Credentials

ASSUMED_WINDOW = 128_000
WIDEST_WINDOW = 200_000  # beyond this, providers raise their prices

_limiters: dict[str, Limiter] = {}  # for the whole process, because a provider counts all runs on a key together


@dataclass
class Backbone:
    """One model at one server, and what its answers have shown so far. Sessions share it."""

    spec: str
    adapter: Adapter
    limiter: Limiter
    window: int
    max_output: int = 128_000
    has_answered: bool = False

    @property
    def name(self) -> str:
        return self.spec.partition(":")[2].strip()

    def priced(self, usage: Usage, cache_writes: int = 0) -> Usage:
        url = self.adapter.server.url
        cost = price(self.spec, usage.input, usage.output, usage.cached, cache_writes=cache_writes, base_url=url)
        return replace(usage, cost=cost)


def open_backbone(spec: str, credentials: Credentials, window: int | None = None) -> Backbone:
    """Checks the settings, and contacts nobody."""
    provider, _, model = spec.partition(":")
    if not model.strip():
        raise FsrError(f"{spec!r} names no model: use anthropic:MODEL, openai:MODEL or compatible:MODEL.")
    server = Server.of(provider, credentials)
    window = window or min(listed_window(spec, server.url) or ASSUMED_WINDOW, WIDEST_WINDOW)
    return Backbone(spec, _adapter(server), _limiters.setdefault(server.account, Limiter()), window)


def list_models(provider: str, credentials: Credentials) -> list[str]:
    """The provider's model names. It costs nothing, so it also serves as the connection test."""
    return _adapter(Server.of(provider, credentials)).list_models()


def _adapter(server: Server) -> Adapter:
    """Each SDK takes a second to import, so only the one in use is loaded."""
    if server.provider == "anthropic":
        from fsr_core.backbones.anthropic_messages import AnthropicMessages

        return AnthropicMessages(server)
    from fsr_core.backbones.chat_completions import ChatCompletions
    from fsr_core.backbones.openai_responses import OpenAIResponses

    return OpenAIResponses(server) if server.provider == "openai" else ChatCompletions(server)
