"""What Streamlit's login leaves undone: downloads are open to anyone with the address, and a link is forgotten."""

import re
from collections import defaultdict, deque
from urllib.parse import quote, unquote

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from fsr_core.workspace.files import fingerprint

REMEMBERED_DOWNLOADS = 1000
LINK_COOKIE = "fsr_link"


class OwnDownloads:
    """A file or image goes only to the signed-in browser that a page offered it to."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._offered: defaultdict[str, deque[str]] = defaultdict(lambda: deque(maxlen=REMEMBERED_DOWNLOADS))

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        cookies = HTTPConnection(scope).cookies
        browser = fingerprint(*(cookies[name] for name in sorted(cookies) if name.startswith("_streamlit_user")))

        async def send_and_note(message: Message) -> None:
            if b"/media/" in (message.get("bytes") or b""):
                self._offered[browser].extend(_files_in(message["bytes"]))
            await send(message)

        if scope["path"].startswith("/media/") and scope["path"] not in self._offered.get(browser, ()):
            return await PlainTextResponse("Not found.", 404)(scope, receive, send)
        return await self._app(scope, receive, send_and_note)


class BackToTheLink:
    """After signing in, return to the page that asked for it, and not to the first one."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("path") not in ("/auth/login", "/oauth2callback"):
            return await self._app(scope, receive, send)
        request = HTTPConnection(scope)

        async def send_on(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                if scope["path"] == "/auth/login":
                    link = quote(request.headers.get("referer", "").split("/", 3)[-1], safe="")
                    headers.append("Set-Cookie", f"{LINK_COOKIE}={link}; Path=/; Max-Age=900; HttpOnly; SameSite=Lax")
                elif re.fullmatch(r"[a-z]*(\?[!-~]*)?", link := unquote(request.cookies.get(LINK_COOKIE, ""))):
                    headers["Location"] = f"/{link}"
            await send(message)

        return await self._app(scope, receive, send_on)


def _files_in(data: bytes) -> list[str]:
    """Only from these fields: an address that a user types into a page comes back in others."""
    message = ForwardMsg.FromString(data)
    element = message.delta.new_element
    made_on_request = message.backend_operation_response.deferred_file
    return [part.url for part in (element.download_button, made_on_request, *element.imgs.imgs) if part.url]
