"""What a server's refusal means, and who can mend it.

Compatible servers share no error codes, so the wording has to be read as well as the status.
"""

import re
from collections.abc import Mapping

from fsr_core.backbones.server import Server
from fsr_core.errors import FsrError
from fsr_core.network.retries import PassingError, retry_after
from fsr_core.settings import ACCOUNT_IDS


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


class PolicyError(FsrError):
    """The provider will not answer this request, and will answer others. The message names no server."""


class EffortError(FsrError):
    """The model does not take the reasoning effort that was asked for."""


class ResponsesOnlyError(FsrError):
    """The model does this only through the Responses API."""


_POLICY = (
    r"invalid_prompt|\b(bio|cyber)_policy|policy_?violation|content_filter|content (management|filtering) policy"
    r"|data_inspection_failed|content exists risk|requires moderation|prohibited_content"
)
_RESPONSES_ONLY = r"(use|only supported in) /?v1/responses|chatcompletion operation does not work"
_EFFORT = r"(reasoning|output_config)[._]effort|effort parameter|not support (thinking|effort)|think value"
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
_ACCOUNT_IDS = {
    "workspace": r"anthropic-workspace-id|workspace\b.{0,60}not found",
    "organization": r"openai-organization|(invalid|mismatched)_organization|no such organization",
    "project": r"openai-project|(invalid|mismatched)_project|no such project",
}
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
    if status in (None, 400, 403) and says(_POLICY):
        return PolicyError(f"The provider refused this request under its policy: {server.one_line(_message(body))}")
    if server.proxy and (status == 407 or (status in (401, 403) and not isinstance(body, dict | list))):
        return FsrError(f"The proxy refused the request for {server.host}: check it, or add this host to NO_PROXY.")
    for field, pattern in _ACCOUNT_IDS.items():
        if field in ACCOUNT_IDS.get(server.provider, ()) and status != 429 and says(pattern):
            return FsrError(f"The key needs the right {field}: check {server.setting(field)}. {said}")
    if status in (401, 403) or says(_BAD_KEY):
        return FsrError(f"The key was refused: check {server.key_setting}. {said}")
    if status == 413 or says(_TOO_LONG):
        return TooLongError(f"The request is too long for the model. {said}", figure(_STATED_WINDOW))
    if status in (400, 422) and says(_OUTPUT_LIMIT):
        return OutputLimitError(f"The model refuses the output limit. {said}")
    if says(_RESPONSES_ONLY):
        return ResponsesOnlyError(f"The request was refused. {said}")
    if status in (400, 422) and says(_EFFORT):
        return EffortError(f"The request was refused. {said}")
    if says(_NO_TOOLS):
        return NoToolsError(f"This model cannot call tools: use it as the writer, with the extractive builder. {said}")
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
