"""Keeps other sites out. Any page that the user visits can send requests to a loopback port."""

from collections.abc import Awaitable, Callable
from urllib.parse import urlsplit

from fastapi import Request, Response
from fastapi.responses import JSONResponse

MAX_BODY_BYTES = 65_536

_LOOPBACK = ("127.0.0.1", "localhost", "::1")
_HEADERS = {
    # With trusted types and no policy, the browser refuses to turn any string into markup.
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
        "img-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'; trusted-types 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


async def guard(request: Request, answer: Callable[[Request], Awaitable[Response]]) -> Response:
    if refusal := _refusal(request):
        response: Response = JSONResponse({"error": refusal[1]}, refusal[0])
    else:
        response = await answer(request)
    response.headers.update(_HEADERS)
    return response


def _refusal(request: Request) -> tuple[int, str] | None:
    headers, host = request.headers, request.headers.get("host", "")
    if not _is_loopback(host):
        return 403, "Open this server as 127.0.0.1 or localhost."
    is_foreign = headers.get("sec-fetch-site", "none") not in ("same-origin", "none")
    if headers.get("origin", f"http://{host}") != f"http://{host}" or (
        is_foreign and request.url.path != "/"  # A link from elsewhere may open the page.
    ):
        return 403, "Only this server's own page may ask it."
    if request.method != "POST":
        return None
    if headers.get("content-type", "").partition(";")[0].strip() != "application/json":
        return 415, "Send JSON."
    length = headers.get("content-length", "")
    if "transfer-encoding" in headers or not length.isdecimal() or int(length) > MAX_BODY_BYTES:
        return 413, f"State the body's length, of at most {MAX_BODY_BYTES:,} bytes."
    return None


def _is_loopback(host: str) -> bool:
    """At any port, since an SSH tunnel may change it."""
    try:
        return "@" not in host and urlsplit(f"//{host}").hostname in _LOOPBACK
    except ValueError:
        return False
