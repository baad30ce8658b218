"""A loopback model server that speaks all three APIs. Its replies are a function of the conversation."""

import json
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import takewhile

from fsr_core.backbones.truncation import PROBE_WORD
from fsr_core.settings import Credentials, Endpoint
from tests.support.model_wire import APIS

# Priced models for the hosted APIs, and an unpriced one.
SPECS = ("anthropic:claude-sonnet-5-6", "openai:gpt-6.2-sol", "compatible:scripted")
KEYS = {"anthropic": "test-key-anthropic", "openai": "test-key-openai", "compatible": "test-key-compatible"}


@dataclass(frozen=True)
class Answer:
    """A call's arguments are a dict, or a string that is sent as it is.

    `stop` is "complete", "cut_off", "refused", or "broken" for a stream that ends early.
    """

    text: str = ""
    calls: list = field(default_factory=list)
    stop: str = "complete"
    reasoning: str = ""


@dataclass(frozen=True)
class Fault:
    """An HTTP error. With status 200, an error event in the stream."""

    status: int
    message: str = "Something went wrong."
    code: str = "error"
    headers: dict = field(default_factory=dict)


@dataclass
class Conversation:
    """One request. `messages` are (role, text) pairs, with the roles user, assistant and tool."""

    api: str
    body: dict
    headers: dict
    system: str
    messages: list
    tools: list
    max_output: int
    input_tokens: int = 0
    cached_tokens: int = 0
    output_tokens: int = 0

    @property
    def model(self):
        return self.body["model"]

    @property
    def briefing(self):
        return self.messages[0][1]

    @property
    def turn(self):
        """How many replies came before: 0 for a session's first request."""
        return sum(role == "assistant" for role, _ in self.messages)

    @property
    def last(self):
        """The texts of the latest tool results, or of the latest user message, as a list."""
        return [text for _, text in takewhile(lambda message: message[0] != "assistant", self.messages[::-1])][::-1]


class ModelServer:
    """`answer(conversation)` returns an Answer or a Fault; `latency(input_tokens, output_tokens)` gives seconds.

    A token is four characters. A reply longer than the request's output limit is cut off, as a real one is.
    With a `window`, a longer request silently loses its oldest messages and then its start, as in Ollama.
    """

    def __init__(self, answer, latency=None, tls=None, window=None):
        self.requests, self.probes = [], []
        self._answer, self._latency = answer, latency
        self._window = window
        self._prefixes = set()
        self._errors = []
        self._http = _Http(("127.0.0.1", 0), _Handler)
        self._http.owner = self
        if tls:
            self._http.socket = tls.wrap_socket(self._http.socket, server_side=True)
        self._root = f"{'https' if tls else 'http'}://127.0.0.1:{self._http.server_port}"
        self.url = f"{self._root}/v1"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._http.shutdown()
        self._http.server_close()
        if self._errors:
            raise self._errors[0]

    def credentials(self):
        return Credentials(**{name: Endpoint(key=key, base_url=self._base(name)) for name, key in KEYS.items()})

    def environment(self):
        variables = {}
        for name, key in KEYS.items():
            prefix = "FSR_COMPATIBLE" if name == "compatible" else name.upper()
            variables |= {f"{prefix}_API_KEY": key, f"{prefix}_BASE_URL": self._base(name)}
        return variables

    def _base(self, provider):
        return self._root if provider == "anthropic" else self.url

    def _respond(self, path, headers, body):
        """The status, headers and text of the response."""
        api = next(api for api in APIS if path.endswith(api.path))
        seen = Conversation(api.provider, body, headers, *api.read(body))
        self._count_input(seen)
        while self._window and seen.input_tokens > self._window and len(seen.messages) > 1:
            del seen.messages[0]
            self._count_input(seen)
        seen.input_tokens = min(seen.input_tokens, self._window or seen.input_tokens)
        # A count that happens to look like a full window is probed, which no script should have to expect.
        probed = seen.briefing.startswith(PROBE_WORD * 100)
        (self.probes if probed else self.requests).append(seen)
        try:
            answer = Answer("OK") if probed else self._answer(seen)
        except Exception as error:  # noqa: BLE001 - a fault in the script fails its test, in __exit__
            self._errors.append(error)
            answer = Fault(400, f"The scripted model raised {error!r}")
        if isinstance(answer, Fault):
            error = {"type": "error", "error": {"type": answer.code, "code": answer.code, "message": answer.message}}
            if answer.status != 200:
                return answer.status, {"Content-Type": "application/json", **answer.headers}, json.dumps(error)
            events = [error]
        else:
            events = self._events(api, seen, answer)
        lines = (f"event: {e['type']}\n" if "type" in e else "" for e in events)
        text = "".join(f"{name}data: {json.dumps(event)}\n\n" for name, event in zip(lines, events, strict=True))
        return 200, {"Content-Type": "text/event-stream"}, text

    def _events(self, api, seen, answer):
        calls = [
            (f"call_{seen.turn}_{n}", name, given if isinstance(given, str) else json.dumps(given, ensure_ascii=False))
            for n, (name, given) in enumerate(answer.calls)
        ]
        written = len(answer.reasoning + answer.text + "".join(name + given for _, name, given in calls)) // 4 + 1
        seen.output_tokens = min(written, seen.max_output)
        if self._latency:
            time.sleep(self._latency(seen.input_tokens, seen.output_tokens))
        stop = "cut_off" if written > seen.max_output else answer.stop
        events = list(api.write(seen, answer, calls, "complete" if stop == "broken" else stop))
        return events[:1] if stop == "broken" else events

    def _count_input(self, seen):
        """The longest run of whole messages that an earlier request began with counts as cached."""
        prefix, characters = hash(seen.model), 0
        for part in (json.dumps(seen.body.get("tools", "")) + seen.system, *(text for _, text in seen.messages)):
            prefix, characters = hash((prefix, part)), characters + len(part)
            if prefix in self._prefixes:
                seen.cached_tokens = characters // 4
            self._prefixes.add(prefix)
        seen.input_tokens = characters // 4 + 1


class _Http(ThreadingHTTPServer):
    request_queue_size = 128


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        if self.headers.get("Authorization", "").removeprefix("Bearer ") not in KEYS.values():
            self._send(401, {}, json.dumps({"error": {"message": "Unknown key."}}))
        else:
            models = [{"id": spec.partition(":")[2]} for spec in SPECS]
            self._send(200, {"Content-Type": "application/json"}, json.dumps({"data": models, "has_more": False}))

    def do_POST(self):
        sent = self.rfile.read(length := int(self.headers["Content-Length"]))
        if len(sent) < length:  # the client was killed
            return
        body = json.loads(sent)
        headers = {name.lower(): value for name, value in self.headers.items()}
        self._send(*self.server.owner._respond(self.path, headers, body))

    def _send(self, status, headers, text):
        try:
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(text.encode())
        except ConnectionError:
            pass  # the client was stopped

    def log_message(self, *_):
        pass
