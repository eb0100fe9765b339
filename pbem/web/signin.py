"""Signing up, in and out, and the password of a game that asks for one."""

import re
from datetime import timedelta
from functools import partial
from typing import Annotated, Any
from urllib.parse import quote, unquote

from fastapi import APIRouter, Depends, Request, Response
from fastapi.responses import RedirectResponse

from pbem import addresses
from pbem.errors import PbemError
from pbem.hosting.club import credentials
from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.people import web_sessions
from pbem.hosting.service import Work
from pbem.store.schema import Login
from pbem.web.access import Seated, SignedIn, cookie_name, held_seat, password_is_right, require_own_origin
from pbem.web.host import Host
from pbem.web.visit import Anyone, Done, Member, Visit, address_of

router = APIRouter()
MY_GAMES = "/play/"
_WANTED = "pbem-wanted"  # a cookie with the page that led to signing in, until a link has it
_OWN_PAGE = re.compile(r"/(?:play|gm)/[\w%/.~-]{0,200}(?:\?[\w%=&.+*~-]{0,200})?", re.ASCII)


def _set_cookie(host: Host, response: Response, name: str, value: str, lasts: timedelta) -> Response:
    seconds, is_secure = int(lasts.total_seconds()), host.config.url.startswith("https:")
    response.set_cookie(name, value, max_age=seconds, secure=is_secure, httponly=True, samesite="lax")
    return response


def _forget(host: Host, response: Response, name: str) -> Response:
    return _set_cookie(host, response, name, "", timedelta())


def send_to_sign_in(host: Host, request: Request) -> Response:
    response = RedirectResponse("/signin", 303)
    if request.headers.get("sec-fetch-mode", "navigate") != "navigate":  # a page that was left open is asking
        return response
    wanted = address_of(
        quote(request.url.path), **{k: v for k, v in request.query_params.items() if k in ("game", "ruleset", "to")}
    )
    return _set_cookie(host, response, _WANTED, quote(wanted, safe=""), web_sessions.LINK_LASTS)


def _wanted(visit: Visit) -> str:
    wanted = unquote(visit.request.cookies.get(_WANTED, ""))
    return wanted if _OWN_PAGE.fullmatch(wanted) else ""


def _form_page(visit: Visit, **names: Any) -> Response:
    return visit.page("signin", "/signin", is_wanted=_wanted(visit) not in ("", MY_GAMES), **names)


@router.get("/signin")
def ask_for_address(visit: Anyone, everywhere: str = "") -> Response:
    return RedirectResponse(MY_GAMES, 303) if visit.viewer.address else _form_page(visit, has_left=bool(everywhere))


@router.post("/signin")
def send_link(visit: Anyone) -> Response:
    def send(work: Work) -> Done:
        address = addresses.checked(visit["address"][:500])
        return Done(f"/signin/sent?link={web_sessions.ask_for_link(work, address, visit['name'], _wanted(visit)).name}")

    require_own_origin(visit.request, visit.host, or_none=True)
    answer = visit.act(send, lambda trouble, **_: _form_page(visit, trouble=trouble), "/signin")
    if not (location := answer.headers.get("location")):
        return answer
    link = web_sessions.Link[location.rpartition("=")[2]]  # programs are promised a 200
    page = visit.page("signin", "/signin", link=link)
    return _forget(visit.host, page, _WANTED) if link is web_sessions.Link.READY else page


def _spent(visit: Visit) -> Response:
    if visit.viewer.address:
        return RedirectResponse(MY_GAMES, 303)
    return _form_page(visit, status=410, is_spent=True)


@router.get("/signin/{token}")
def show_button(token: str, visit: Anyone) -> Response:
    with visit.host.service.read() as work:
        login = web_sessions.find(work, token, is_spent=False)
        return visit.page("signin", "", link_for=login.address) if login else _spent(visit)


def _may_open(work: Work, login: Login) -> bool:
    """Someone else at that browser may have wanted it."""
    _, door, *place = unquote(login.wanted.partition("?")[0]).split("/")
    if door == "gm" or not place[1:]:
        return door == "play" or web_sessions.is_gm(work, login)
    try:
        hosted = HostedGame.named(work, place[0])
        return web_sessions.holds(hosted, hosted.seat(place[1]), login)
    except PbemError:
        return False


@router.post("/signin/{token}")
def sign_in(token: str, visit: Anyone) -> Response:
    host = visit.host
    require_own_origin(visit.request, host, or_none=True)
    with host.service.write() as work:
        if spent := web_sessions.spend(work, token, visit["once"]):
            login, cookie = spent
            response = RedirectResponse(login.wanted if login.wanted and _may_open(work, login) else MY_GAMES, 303)
            if visit.viewer.address not in ("", login.address):  # the last person's drafts are kept there
                response.headers["Clear-Site-Data"] = '"storage"'
            _set_cookie(host, response, cookie_name(host), cookie, web_sessions.SESSION_LASTS)
            return _forget(host, response, _WANTED) if _WANTED in visit.request.cookies else response
    return _spent(visit)


def _signed_out(host: Host, response: Response) -> Response:
    response.headers["Clear-Site-Data"] = '"storage"'  # drafts are kept there
    return _forget(host, _forget(host, response, cookie_name(host)), _WANTED)


@router.post("/signout")
def sign_out(visit: Member, cookie: SignedIn) -> Response:
    def leave(work: Work) -> Done:
        web_sessions.sign_out(work, cookie)
        return Done("/signin")

    return _signed_out(visit.host, visit.commit(leave))


@router.post("/signout/everywhere")
def sign_out_everywhere(visit: Member) -> Response:
    def leave(work: Work) -> Done:
        credentials.sign_out_everywhere(visit.asker(work))
        return Done("/signin?everywhere=yes")

    return _signed_out(visit.host, visit.commit(leave))


@router.post("/play/{game}/{seat}/password")
def give_password(seated: Annotated[Seated, Depends(held_seat)], visit: Member, cookie: SignedIn) -> Response:
    page = partial(visit.page, "password", seated.path, path=seated.path)
    if not password_is_right(visit.host, seated, visit["password"], "a browser that is signed in"):
        return page(status=403, is_wrong=True)
    with visit.host.service.write() as work:
        if login := web_sessions.find(work, cookie):
            web_sessions.unlock(seated.load(work)[1], login)
    return RedirectResponse(seated.path, 303)
