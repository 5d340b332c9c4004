"""The check that every request passes before Streamlit or one of our routes sees it."""

import hashlib
import secrets

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from gcnviz.ui.navigation import PAGES
from gcnviz.ui.server.access import Access

_COOKIE_SECONDS = 30 * 24 * 3600
_HEALTH = "/_stcore/health"


class Guard:
    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._access = app, access
        # A browser shares its cookies among the ports of a host, so each token has its own name.
        self._cookie = "gcnviz-" + hashlib.sha256(access.token.encode()).hexdigest()[:8]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        request, prefix = HTTPConnection(scope), self._access.path_prefix
        respond: ASGIApp = self._app
        if refusal := self._refusal(request):
            is_http = scope["type"] == "http"
            respond = PlainTextResponse(refusal, 403) if is_http else WebSocketClose(1008)
        elif prefix and scope["path"] == prefix and prefix[1:] not in PAGES:
            # The page finds its scripts relative to its own address.
            respond = RedirectResponse(f"{prefix}/?{request.url.query}".removesuffix("?"))
        elif self._is_token(request.query_params.get("token", "")):
            send = self._setting_the_cookie(send)
        await respond(self._for_streamlit(scope), receive, send)

    def _refusal(self, request: HTTPConnection) -> str:
        access, host = self._access, request.headers.get("host", "")
        if not access.answers_to(host):
            return (
                "gcnviz does not answer to this name; start it with --public-url and this address."
            )
        only_reads = request.scope.get("method") in ("GET", "HEAD")
        if not (only_reads or access.is_own_origin(request.headers.get("origin", ""), host)):
            return "gcnviz takes this request only from its own pages."
        if access.token and request.scope["path"] != _HEALTH:
            given = (request.query_params.get("token", ""), request.cookies.get(self._cookie, ""))
            if not any(map(self._is_token, given)):
                return (
                    "This gcnviz shows someone's own data. Open the whole address that it printed "
                    "when it started, which ends in a token."
                )
        return ""

    def _is_token(self, given: str) -> bool:
        return bool(given) and secrets.compare_digest(given.encode(), self._access.token.encode())

    def _setting_the_cookie(self, send: Send) -> Send:
        cookie = (
            f"{self._cookie}={self._access.token}; Max-Age={_COOKIE_SECONDS}; Path=/; "
            "HttpOnly; SameSite=Lax"
        )

        async def send_with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).append("Set-Cookie", cookie)
            await send(message)

        return send_with_cookie

    def _for_streamlit(self, scope: Scope) -> Scope:
        """Take off any prefix that the proxy has left on, and the origin.

        To judge an origin that is not its host, Streamlit asks a web service for its own address.
        """
        headers = [(name, value) for name, value in scope["headers"] if name != b"origin"]
        prefix, path = self._access.path_prefix, scope["path"]
        if path.startswith(f"{prefix}/"):
            path = path.removeprefix(prefix)
        return {**scope, "headers": headers, "path": path}
