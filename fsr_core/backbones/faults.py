"""What a server's refusal means, and who can mend it.

Compatible servers share no error codes, so the wording has to be read as well as the status.
"""

import re
from collections.abc import Mapping

from fsr_core.backbones.server import Server
from fsr_core.errors import FsrError
from fsr_core.network.retries import PassingError, retry_after


class ServerBusyError(PassingError):
    """Waiting may help, unless the request alone is more than the stated `tokens_a_minute`."""

    def __init__(self, message: str, retry_after: float = 0, tokens_a_minute: int | None = None) -> None:
        super().__init__(message)
        self.tokens_a_minute = tokens_a_minute
        self.retry_after = retry_after


class UnreachableError(ServerBusyError):
    """No connection: a wrong address if the server has never answered, else a break in the network."""


class TooLongError(FsrError):
    """A smaller request may help. `window` is the limit that the server stated."""

    def __init__(self, message: str, window: int | None = None) -> None:
        super().__init__(message)
        self.window = window


class OutputLimitError(FsrError):
    """The model cannot write as many tokens as the request allowed."""


class NoToolsError(FsrError):
    """The model cannot call tools."""


_NO_CREDIT = r"insufficient[_ ](quota|balance|credit|funds)|credit balance|billing_error|api usage limits"
_BAD_KEY = r"api[_ ]key (is )?(not valid|invalid|expired)|(invalid|incorrect)[_ ]api[_ ]key"
_TOO_LONG = (
    r"context[_ ](length|window|size|limit)|(prompt|input) is too long|request[_ ]too[_ ]large"
    r"|maximum (model|prompt) length|input token count"
)
_STATED_WINDOW = (
    r"(?:context (?:length|window|size|limit)(?: is| of)?(?: only)?|(?:model|prompt) length (?:of|is)"
    r"|>|\blimit(?: of)?|tokens allowed)[ :(]*(\d[\d,]{3,})"
)
_STATED_RATE = r"(\d[\d,]{3,}) input tokens per minute"
_OUTPUT_LIMIT = r"max_?(output_?|completion_)?tokens.*(>|too large|at most|less than|range|exceed)"
_NO_TOOLS = (
    r"(not support|n't support|that support)\w* (tool|function)|enable-auto-tool-choice|requires --jinja"
    r"|(tools?|tool use|(tool|function)[ _]call\w*)\W* (is |are )?(not|un) ?(supported|enabled)"
)
_NO_MODEL = r"model_not_found|(invalid|unknown|no such) model|not a valid model|model\b.{0,80}(not found|not exist)"


def diagnose(server: Server, status: int | None, body: object, headers: Mapping[str, str]) -> FsrError:
    """The error for a refusal. `status` is None when it came in the middle of a stream."""
    text = str(body).lower()
    said = server.quote(_message(body))

    def says(pattern: str) -> bool:
        return re.search(pattern, text) is not None

    def figure(pattern: str) -> int | None:
        found = re.search(pattern, text)
        return int(found[1].replace(",", "")) if found else None

    if status == 402 or says(_NO_CREDIT):
        return FsrError(f"The account behind {server.key_setting} has no credit left. {said}")
    if status in (401, 403) or says(_BAD_KEY):
        return FsrError(f"The key was refused: check {server.key_setting}. {said}")
    if status == 413 or says(_TOO_LONG):
        return TooLongError(f"The request is too long for the model. {said}", figure(_STATED_WINDOW))
    if status in (400, 422) and says(_OUTPUT_LIMIT):
        return OutputLimitError(f"The model refuses the output limit. {said}")
    if says(_NO_TOOLS):
        return NoToolsError(f"This model cannot call tools: use it as the writer, with --builder extractive. {said}")
    if status in (408, 409, 429) or (status or 0) >= 500 or (status is None and not says("invalid_")):
        return ServerBusyError(
            f"The model server is busy or failing{f' ({status})' if status else ''}. {said}",
            retry_after(headers),
            figure(_STATED_RATE),
        )
    if status == 404 or says(_NO_MODEL):
        return FsrError(f"No such model or address: check the backbone's name and {server.url_setting}. {said}")
    if status and status < 400:
        return FsrError(f"{server.host} redirects elsewhere, and a key is not sent on: check {server.url_setting}.")
    return FsrError(f"The request was refused. {said}")


def _message(body: object) -> str:
    if isinstance(body, list) and body:
        return _message(body[0])
    if isinstance(body, dict) and (inner := body.get("message") or body.get("error") or body.get("detail")):
        return _message(inner)
    return str(body or "nothing")
