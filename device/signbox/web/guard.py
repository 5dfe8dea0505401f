"""Keeps other sites and other machines away from the conversation."""

import secrets
import time
from collections.abc import Awaitable, Callable

from aiohttp import web

Handler = Callable[[web.Request], Awaitable[web.StreamResponse]]

_LOOPBACK_NAMES = {"localhost", "127.0.0.1", "::1"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'; base-uri 'none'; form-action 'self'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}
_TRIES, _LOCKOUT_S = 5, 60


@web.middleware
async def same_origin(request: web.Request, handler: Handler) -> web.StreamResponse:
    own = f"{request.scheme}://{request.host}"
    if request.headers.get("Origin", own) != own:
        raise web.HTTPForbidden(text="signbox answers only its own pages")
    return await handler(request)


@web.middleware
async def loopback_host(request: web.Request, handler: Handler) -> web.StreamResponse:
    """A site whose name is pointed at 127.0.0.1 would count as the same origin; its Host gives it away."""
    name = request.host.rpartition(":")[0] if request.host.rpartition(":")[2].isdigit() else request.host
    if name.strip("[]").lower() not in _LOOPBACK_NAMES:
        raise web.HTTPForbidden(text="open this page as localhost")
    return await handler(request)


async def add_headers(_: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)


class Lock:
    """Checks a short code, and stops answering for a while after a few wrong ones."""

    def __init__(self) -> None:
        self._failures = 0
        self._opens_t = 0.0

    def accepts(self, given: str, code: str | None) -> bool:
        if time.monotonic() < self._opens_t:
            return False
        if code and secrets.compare_digest(given.encode(), code.encode()):
            self._failures = 0
            return True
        self._failures += 1
        if self._failures >= _TRIES:
            self._opens_t = time.monotonic() + _LOCKOUT_S
        return False
