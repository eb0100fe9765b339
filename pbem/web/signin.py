"""Signing in and out, and the password of a game that asks for one."""

import re
from datetime import timedelta
from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, Depends, Request, Response
from fastapi.responses import RedirectResponse

from pbem import addresses
from pbem.errors import PbemError
from pbem.hosting.club import credentials
from pbem.hosting.people import web_sessions
from pbem.hosting.people.access import Asker
from pbem.trust import Trust
from pbem.web.access import Form, Seated, SignedIn, cookie_name, held_seat, password_is_right, require_own_origin
from pbem.web.host import Host, TheHost

router = APIRouter()
_WANTED = "pbem-wanted"  # a cookie with the page that led to signing in
_OWN_PAGE = re.compile(r"/play/[\w%/.~-]+|/gm/[\w%/.~-]*", re.ASCII)


def _set_cookie(host: Host, response: Response, name: str, value: str, lasts: timedelta) -> Response:
    seconds, is_secure = int(lasts.total_seconds()), host.config.url.startswith("https:")
    response.set_cookie(name, value, max_age=seconds, secure=is_secure, httponly=True, samesite="lax")
    return response


def send_to_sign_in(host: Host, request: Request) -> Response:
    response, path = RedirectResponse("/signin", 303), quote(request.url.path)
    return (
        _set_cookie(host, response, _WANTED, path, web_sessions.LINK_LASTS) if _OWN_PAGE.fullmatch(path) else response
    )


@router.get("/signin")
def ask_for_address(host: TheHost) -> Response:
    return host.page("signin")


@router.post("/signin")
def send_link(request: Request, host: TheHost, form: Form) -> Response:
    require_own_origin(request, host, or_none=True)
    typed = form.get("address", "")[:500]
    try:
        address = addresses.checked(typed)
    except PbemError as error:
        return host.page("signin", address=typed, trouble=str(error))
    with host.service.read() as work:
        is_known, is_withheld = web_sessions.known_address(work, address), web_sessions.are_withheld(work)
    if is_known:
        with host.service.write() as work:
            web_sessions.send_link(work, address)
    if is_withheld:
        trouble = "So many links were asked for today that no new ones go out, except to the GM. Try again tomorrow."
        return host.page("signin", trouble=f"{trouble} A reply to a game's mail with the word WEB still gets you one.")
    return host.page("signin", is_sent=True)


def _spent(host: Host) -> Response:
    return host.page("signin", 410, trouble="That link has been used, or is over 30 minutes old. Ask for a new one.")


@router.get("/signin/{token}")
def show_button(token: str, host: TheHost) -> Response:
    with host.service.read() as work:
        return host.page("signin", has_link=True) if web_sessions.find(work, token, is_spent=False) else _spent(host)


@router.post("/signin/{token}")
def sign_in(token: str, request: Request, host: TheHost) -> Response:
    require_own_origin(request, host, or_none=True)
    with host.service.write() as work:
        cookie = web_sessions.spend(work, token)
    wanted = request.cookies.get(_WANTED, "")
    response = RedirectResponse(wanted if _OWN_PAGE.fullmatch(wanted) else "/play/", 303)
    return (
        _set_cookie(host, response, cookie_name(host), cookie, web_sessions.SESSION_LASTS) if cookie else _spent(host)
    )


@router.post("/signout")
def sign_out(host: TheHost, cookie: SignedIn) -> Response:
    with host.service.write() as work:
        web_sessions.sign_out(work, cookie)
    response = RedirectResponse("/signin", 303, {"Clear-Site-Data": '"storage"'})  # unfiled sheets are kept there
    return _set_cookie(host, response, cookie_name(host), "", timedelta())


@router.post("/signout/everywhere")
def sign_out_everywhere(host: TheHost, cookie: SignedIn) -> Response:
    with host.service.write() as work:
        if login := web_sessions.find(work, cookie):
            credentials.sign_out_everywhere(Asker(work, Trust.MAILBOX, login.address))
    return sign_out(host, cookie)


@router.post("/play/{game}/{seat}/password")
def give_password(
    host: TheHost, cookie: SignedIn, seated: Annotated[Seated, Depends(held_seat)], form: Form
) -> Response:
    if not password_is_right(host, seated, form.get("password", "").strip(), "a browser that is signed in"):
        return host.page(
            "password", 403, path=seated.path, trouble="That is not the password. It is in your welcome mail."
        )
    with host.service.write() as work:
        if login := web_sessions.find(work, cookie):
            web_sessions.unlock(seated.load(work)[1], login)
    return RedirectResponse(seated.path, 303)
