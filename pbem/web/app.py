"""The application: its routes, the guards on every request, and how a refusal is shown."""

import logging
from contextlib import suppress

from anyio import from_thread
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from engine.ruleset import RuleError
from pbem.errors import PbemError, describe
from pbem.hosting.service import Service
from pbem.hosting.workers import Workers
from pbem.mail.letter import LARGEST
from pbem.publishing.frame import Viewer, frame_names
from pbem.reports.templates import TemplateFault, built_in_templates
from pbem.web import (
    account,
    api,
    board_table,
    joining,
    moderated_table,
    my_games,
    press,
    public,
    reports,
    seat,
    signin,
    story,
    tables,
    waiting_room,
)
from pbem.web.access import PasswordFirst, SignInFirst
from pbem.web.desk import game, new_game, overview, people, result
from pbem.web.host import Host
from pbem.web.visit import Visit, read_form, refusal_of, viewer_of

log = logging.getLogger(__name__)
LARGEST_FROM_A_STRANGER = 4096
LARGEST_UNSENT = 50_000
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",  # with no-referrer, a browser would hide a form's Origin
}


def _limited(scope: Scope, receive: Receive, largest: int) -> Receive:
    """Starlette's own limit answers by itself, in plain text, where a refusal of ours may have to be JSON."""
    size, declared = 0, Headers(scope=scope).get("content-length", "") if scope["type"] == "http" else ""

    async def within_the_limit() -> Message:
        nonlocal size
        if not (declared.isdecimal() and int(declared) > largest):
            message = await receive()
            size += len(message.get("body", b""))
            if size <= largest:
                return message
        raise HTTPException(413, f"A request here may have {largest // 1024} KB at most; send less.")

    return within_the_limit


def _guarded(app: ASGIApp, is_secure: bool) -> ASGIApp:
    headers = _HEADERS | ({"Strict-Transport-Security": "max-age=31536000"} if is_secure else {})

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        is_static = scope.get("path", "").startswith("/_static/")

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                for name, value in (headers | {"Cache-Control": "no-cache" if is_static else "no-store"}).items():
                    MutableHeaders(scope=message).setdefault(name, value)
            await send(message)

        largest = LARGEST_FROM_A_STRANGER if scope.get("path", "").startswith("/signin") else LARGEST
        await app(scope, _limited(scope, receive, largest), send_with_headers)

    return serve


def _status_and_words(error: Exception) -> tuple[int, str]:
    if isinstance(error, HTTPException):
        return error.status_code, error.detail
    if isinstance(error, RequestValidationError):
        return 422, " ".join(f"{fault['loc'][-1]}: {fault['msg']}." for fault in error.errors())
    if isinstance(error, PbemError | RuleError) and not isinstance(error, TemplateFault):
        return refusal_of(error)
    if isinstance(error, ClientDisconnect):
        return 400, "The request was cut off. Send it again."
    log.error("web: %s", describe(error), exc_info=error if log.isEnabledFor(logging.DEBUG) else None)
    return 500, "Something went wrong here. Try again, or use mail; the GM's log has the cause."


async def _short_form(request: Request) -> dict[str, str]:
    """One that is short enough to read from a stranger."""
    size = request.headers.get("content-length", "")
    is_short = size.isdecimal() and int(size) <= LARGEST_UNSENT
    is_a_form = request.headers.get("content-type", "").startswith("application/x-www-form-urlencoded")
    with suppress(HTTPException, ClientDisconnect, RuntimeError):  # it is faulty, or was read in part
        return await read_form(request) if is_short and is_a_form else {}
    return {}


def _refusal(request: Request, error: Exception) -> Response:
    host: Host = request.app.state.host
    status, words = _status_and_words(error)
    if request.url.path.startswith("/api/"):
        return JSONResponse({"error": words}, status, getattr(error, "headers", None))
    if status == 500:  # the fault may be in the database, or in an override
        names = frame_names(host.service.config, Viewer()) | {
            "page": "refusal",
            "here": "",
            "notice": "",
            "trouble": words,
        }
        return HTMLResponse(built_in_templates().render("web/refusal.html.j2", **names, is_missing=False), status)
    if isinstance(error, SignInFirst) and request.method == "GET":
        return signin.send_to_sign_in(host, request)
    visit = Visit(host, request, viewer_of(request, host), from_thread.run(_short_form, request))
    if status in (401, 404) and (answer := visit.earlier_answer()):  # its first copy ended the right to send it
        return answer
    if isinstance(error, SignInFirst):
        return visit.page("signin", "/signin", status=401, is_signed_out=True, unsent=visit["text"])
    if isinstance(error, PasswordFirst):
        return visit.page("password", error.path, status=403, path=error.path)
    return visit.page("refusal", "", status=status, trouble=words, is_missing=status == 404)


def make_app(service: Service, workers: Workers) -> ASGIApp:
    app = FastAPI(openapi_url=None, redirect_slashes=False)
    app.state.host = Host(service, workers)
    app.mount("/_static", StaticFiles(packages=[("templates", "web/static")]))
    of_a_person = signin, api, my_games, joining, account
    of_a_seat = tables, board_table, moderated_table, story, waiting_room, reports, press, seat
    of_the_desk = (overview, new_game, people, result, game)
    for routes in (*of_a_person, *of_a_seat, *of_the_desk, public):
        app.include_router(routes.router)
    for kind in (HTTPException, RequestValidationError, PbemError, RuleError, Exception):
        app.add_exception_handler(kind, _refusal)
    return _guarded(app, app.state.host.config.url.startswith("https:"))
