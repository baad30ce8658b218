"""What the three adapters share. Both SDKs have the same shape of client, stream and error."""

import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import ModuleType
from typing import Any

from fsr_core.backbones.faults import ServerBusyError, UnreachableError, diagnose
from fsr_core.backbones.messages import Json, Reply, Request
from fsr_core.backbones.server import Server
from fsr_core.errors import FsrError

LIST_SECONDS = 15


class Adapter(ABC):
    negotiable: tuple[str, ...] = ()
    """Parameters that servers disagree on. Once one has been named in a refusal, `_open` does it the other way."""

    def __init__(self, server: Server, sdk: ModuleType, client: Any) -> None:
        self.server = server
        self._sdk = sdk
        self._client = client
        self._complaints: frozenset[str] = frozenset()

    def send(self, model: str, request: Request, on_event: Callable[[], None]) -> Reply:
        """One streamed call, with no retry. If `on_event` raises, the connection is closed."""
        with self._own_errors(), self._negotiate(model, request) as stream:
            reply = self._read(self._events(stream, on_event))
        if reply is None:
            raise ServerBusyError(f"The reply from {self.server.host} broke off before its end.")
        return reply

    def list_models(self) -> list[str]:
        with self._own_errors():
            try:
                return [model.id for model in self._client.models.list(timeout=LIST_SECONDS)]
            except (AttributeError, TypeError, json.JSONDecodeError):  # how the SDKs fail on any other kind of page
                raise self._not_a_model_server() from None

    @abstractmethod
    def _open(self, model: str, request: Request) -> Any:
        """Send the request, and return the SDK's stream."""

    @abstractmethod
    def _read(self, events: Iterator[Json]) -> Reply | None:
        """The reply, or None if the stream ends before it does."""

    def _negotiate(self, model: str, request: Request) -> Any:
        known = self._complaints
        try:
            return self._open(model, request)
        except (self._sdk.BadRequestError, self._sdk.UnprocessableEntityError) as error:
            named = {name for name in self.negotiable if name in str(error.body)} - known
            if not named or "too large" in str(error.body):
                raise
            self._complaints |= named
            return self._negotiate(model, request)

    def _events(self, stream: Any, on_event: Callable[[], None]) -> Iterator[Json]:
        """Events as plain JSON, since other servers that speak an API leave out fields that its types promise."""
        empty = True
        for event in stream:
            empty = False
            on_event()
            yield event.to_dict(warnings=False)
        if empty and "event-stream" not in stream.response.headers.get("content-type", ""):
            raise self._not_a_model_server()

    def _not_a_model_server(self) -> FsrError:
        return FsrError(f"{self.server.host} does not answer like a model server: check {self.server.url_setting}.")

    @contextmanager
    def _own_errors(self) -> Iterator[None]:
        """The SDK's error is not chained, since it holds the server's raw words, and they may hold the key."""
        server = self.server
        try:
            yield
        except self._sdk.APIConnectionError as error:
            cause = str(error.__cause__ or "") or "timed out"
            if "certificate" in cause.lower():
                raise FsrError(
                    f"The certificate of {server.host} is not trusted: set SSL_CERT_FILE to your company's CA file."
                ) from None
            way = "the proxy, or add this host to NO_PROXY" if server.proxy else "the network"
            raise UnreachableError(
                f"No connection to {server.host} ({cause}): check {server.url_setting} and {way}."
            ) from None
        except self._sdk.APIStatusError as error:
            status = None if error.status_code == 200 else error.status_code
            raise diagnose(server, status, error.body, error.response.headers) from None
        except self._sdk.APIError as error:
            raise diagnose(server, None, error.body, {}) from None
        except json.JSONDecodeError:
            raise ServerBusyError(f"The reply from {server.host} was garbled.") from None
