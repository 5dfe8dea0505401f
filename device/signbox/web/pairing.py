"""A clerk's tablet on the LAN: TLS, and a code that works once."""

import hashlib
import secrets
import socket
import ssl
import subprocess
import time
from pathlib import Path

from aiohttp import web

from signbox.errors import SignboxError
from signbox.validation import naming
from signbox.web.guard import Handler, Lock

_COOKIE = "__Host-signbox"
_CODE_LIFE_S = 300


def _make_certificate(certificate: Path, key: Path) -> None:
    key.touch(mode=0o600)
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 3650 -subj /CN=signbox"
    names = f"subjectAltName=DNS:{socket.gethostname()}.local,DNS:localhost"
    files = ["-keyout", str(key), "-out", str(certificate)]
    if subprocess.run(
        [*command.split(), "-addext", names, *files], capture_output=True, check=False, timeout=30
    ).returncode:
        raise SignboxError("openssl could not make a certificate")


class Pairing:
    def __init__(self, folder: Path) -> None:
        certificate, key = folder / "tablet.crt", folder / "tablet.key"
        with naming(certificate):
            folder.mkdir(parents=True, exist_ok=True)
            if not certificate.exists():
                _make_certificate(certificate, key)
            self.tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
            self.tls.load_cert_chain(certificate, key)
            first = certificate.read_text().partition(ssl.PEM_FOOTER)[0] + ssl.PEM_FOOTER
        self.fingerprint = hashlib.sha256(ssl.PEM_cert_to_DER_cert(first)).hexdigest().upper()
        self._code: str | None = None
        self._expires_t = 0.0
        self._token: str | None = None
        self._lock = Lock()

    def new_code(self) -> str:
        """The tablet that was paired before is shut out."""
        self._code, self._expires_t = f"{secrets.randbelow(10**8):08}", time.monotonic() + _CODE_LIFE_S
        self._token = None
        return self._code

    def knows(self, request: web.Request) -> bool:
        given = request.cookies.get(_COOKIE, "").encode(errors="replace")
        return self._token is not None and secrets.compare_digest(given, self._token.encode())

    async def pair(self, request: web.Request) -> web.StreamResponse:
        given = "".join(str((await request.post()).get("code", "")).split())
        if not self._lock.accepts(given, self._code if time.monotonic() < self._expires_t else None):
            raise web.HTTPSeeOther("/static/pair.html#wrong")
        self._code, self._token = None, secrets.token_urlsafe(32)
        response = web.HTTPSeeOther("/clerk")
        response.set_cookie(_COOKIE, self._token, secure=True, httponly=True, samesite="Strict")
        raise response

    @web.middleware
    async def paired_only(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        if request.match_info.route.name in {"static", "pair"} or self.knows(request):
            return await handler(request)
        raise web.HTTPSeeOther("/static/pair.html")
