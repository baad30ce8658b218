"""What every request passes before Streamlit sees it."""

import base64
import hashlib
import re
from importlib.resources import files
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from fsr_core.accounts.login import Login
from fsr_core.jobs.dashboard import is_loopback

# An archived page that is opened from its download address must not run as part of the dashboard.
DOWNLOAD_POLICY = "default-src 'none'; sandbox allow-downloads"


def page_policy() -> str:
    """Nothing loads from or goes to another site, and the only inline script that runs is Streamlit's own."""
    inline = re.findall(rb"<script>(.*?)</script>", (files("streamlit") / "static/index.html").read_bytes(), re.DOTALL)
    hashes = " ".join(f"'sha256-{base64.b64encode(hashlib.sha256(script).digest()).decode()}'" for script in inline)
    return (
        f"default-src 'self' data: blob:; script-src 'self' blob: 'unsafe-eval' {hashes}; "
        "style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; object-src 'none'; "
        "base-uri 'self'; form-action 'self'; frame-ancestors 'self'"
    )


class RequestGuard:
    def __init__(self, app: ASGIApp, login: Login | None) -> None:
        self._app = app
        self._login = login
        self._policy = page_policy()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        is_download = scope["path"].startswith("/media/")

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers["Content-Security-Policy"] = DOWNLOAD_POLICY if is_download else self._policy
                headers["X-Content-Type-Options"] = "nosniff"
                headers["Referrer-Policy"] = "same-origin"
                if is_download:
                    headers["Cache-Control"] = "private, no-store"
                elif message["status"] == 200 and re.match(r"/component/[^/]+/static/", scope["path"]):
                    # The grid's 5 MB of script has a hash in its name, yet Streamlit has it fetched on every visit.
                    headers["Cache-Control"] = "public, max-age=31536000, immutable"
            await send(message)

        answer = self._app
        if refusal := self._refusal(HTTPConnection(scope)):
            answer = WebSocketClose(1008) if scope["type"] == "websocket" else PlainTextResponse(refusal, 403)
        return await answer(scope, receive, send_with_headers)

    def _refusal(self, request: HTTPConnection) -> str | None:
        host = request.headers.get("host", "").lower()
        name = re.sub(r":\d+$", "", host).strip("[]")
        if not (is_loopback(name) or (self._login and name == urlsplit(self._login.public_url).hostname)):
            return "This server does not answer to that name."
        # Streamlit would admit any page on localhost, and look up this machine's public address for the others.
        if request.headers.get("origin", f"://{host}").lower().partition("://")[2] != host:
            return "This server does not answer to other sites."
        if not self._login and not (request.client and is_loopback(request.client.host)):
            return "Without login, this server answers only on its own machine."
        return None
