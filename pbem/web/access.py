"""Who is asking, and what they may open. A body is read only once that is known."""

import base64
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, HTTPException, Request
from fastapi.security import HTTPBasicCredentials
from fastapi.security.utils import get_authorization_scheme_param
from pydantic import Field

from engine.lines import fold
from pbem.errors import PbemError
from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.orders import drafts
from pbem.hosting.people import password_checks, web_sessions
from pbem.hosting.people.access import Asker
from pbem.hosting.service import Work
from pbem.passwords import has_matched
from pbem.store.schema import Seat
from pbem.textfiles import decode
from pbem.trust import Trust
from pbem.web.host import Host, TheHost

_NOT_YOURS = "You do not hold that seat. “My games” lists those that you do."


class SignInFirst(HTTPException):
    def __init__(self, detail: str = "Sign in, or send the seat and its password by HTTP Basic.") -> None:
        super().__init__(401, detail, {"WWW-Authenticate": 'Basic realm="pbem", charset="UTF-8"'})


class PasswordFirst(HTTPException):
    def __init__(self, path: str) -> None:
        super().__init__(403, "This game asks for your password; give it on the game's page.")
        self.path = path


@dataclass(frozen=True)
class Seated:
    """A request's right to one seat."""

    seat_id: int
    salt: str
    path: str  # of its table
    trust: Trust

    def asker(self, work: Work) -> Asker:
        return Asker.at(*self.load(work), self.trust)

    def load(self, work: Work) -> tuple[HostedGame, Seat]:
        seat = work.get(Seat, self.seat_id)
        if seat is None or seat.salt != self.salt:
            raise PbemError(_NOT_YOURS)
        return HostedGame.of(work, seat.game_id), seat

    def load_open(self, work: Work) -> tuple[HostedGame, Seat]:
        """Only while it can give orders."""
        hosted, seat = self.load(work)
        drafts.require_current(hosted, seat, drafts.Basis(None))
        return hosted, seat


def cookie_name(host: Host) -> str:
    return "__Host-pbem" if host.config.url.startswith("https:") else "pbem"


def require_own_origin(request: Request, host: Host, or_none: bool = False) -> None:
    """`or_none` lets a program through, which sends no Origin, where no cookie is relied on."""
    origin = request.headers.get("origin")
    if request.method not in ("GET", "HEAD") and origin != host.config.origin and not (or_none and origin is None):
        raise HTTPException(403, f"That did not come from a page of {host.config.url}; open the table there.")


def _cookie(request: Request, host: TheHost) -> str:
    cookie = request.cookies.get(cookie_name(host), "")
    with host.service.read() as work:
        if web_sessions.find(work, cookie) is None:
            raise SignInFirst
    require_own_origin(request, host)
    return cookie


SignedIn = Annotated[str, Depends(_cookie)]


def _find(work: Work, game: str, name: str) -> tuple[HostedGame, Seat] | None:
    try:
        hosted = HostedGame.named(work, game)
        return hosted, hosted.seat(name)
    except PbemError:  # whose words would name other games
        return None


def _seated(hosted: HostedGame, seat: Seat, trust: Trust = Trust.MAILBOX) -> Seated:
    return Seated(seat.id, seat.salt, web_sessions.table_path(hosted, seat), trust)


def _held(game: str, seat: str, host: Host, cookie: str) -> tuple[Seated, bool]:
    """With whether its password is still to be given."""
    with host.service.read() as work:
        login, found = web_sessions.find(work, cookie), _find(work, game, seat)
        if not (login and found and web_sessions.holds(*found, login)):
            raise HTTPException(404, _NOT_YOURS)
        return _seated(*found), web_sessions.needs_password(*found, login)


def held_seat(game: str, seat: str, host: TheHost, cookie: SignedIn) -> Seated:
    return _held(game, seat, host, cookie)[0]


def _open_seat(game: str, seat: str, host: TheHost, cookie: SignedIn) -> Seated:
    seated, is_locked = _held(game, seat, host, cookie)
    if is_locked:
        raise PasswordFirst(seated.path)
    return seated


def password_is_right(host: Host, seated: Seated, password: str, sender: str) -> bool:
    """Under the same limits as a sign-on by mail. A seat's are tried one at a time, so that each failure counts."""
    with host.service.read() as work:
        hosted, seat = seated.load(work)
        if has_matched(password, seat.password_hash) and not password_checks.is_slowed(hosted, seat, sender):
            return True
    with host.guessing[seated.seat_id]:
        with host.service.read() as work:
            attempt = password_checks.attempt(*seated.load(work), password, sender)
        if attempt.slowed:
            raise HTTPException(
                429, "Too many wrong passwords were tried. Try again in an hour.", {"Retry-After": "3600"}
            )
        if not attempt.accepted:
            with host.service.write() as work:
                work.unasked = True
                password_checks.count_failure(*seated.load(work), sender)
    return attempt.accepted


def _basic(request: Request) -> HTTPBasicCredentials | None:
    """FastAPI's own reader takes ASCII alone."""
    scheme, encoded = get_authorization_scheme_param(request.headers.get("authorization"))
    if scheme.lower() != "basic":
        return None
    try:
        name, _, password = fold(decode(base64.b64decode(encoded))).partition(":")
    except ValueError:
        raise SignInFirst from None
    return HTTPBasicCredentials(username=name, password=password)


def _seat_of_a_program(
    game: str,
    seat: str,
    request: Request,
    host: TheHost,
) -> Seated:
    basic = _basic(request)
    if basic is None:
        return _open_seat(game, seat, host, _cookie(request, host))
    require_own_origin(request, host, or_none=True)
    if basic.username.casefold() != seat.casefold():
        raise HTTPException(403, "The user name must be the seat that the address names.")
    with host.service.read() as work:
        found = _find(work, game, seat)
        seated = _seated(*found, Trust.PASSWORD) if found else None
    if not (seated and password_is_right(host, seated, basic.password, request.client.host if request.client else "")):
        raise SignInFirst("That is not the password of that seat in that game; it is in your welcome mail.")
    return seated


def _gm(host: TheHost, cookie: SignedIn) -> None:
    with host.service.read() as work:
        login = web_sessions.find(work, cookie)
        if not (login and web_sessions.is_gm(work, login)):
            raise HTTPException(403, "The desk is for the GM. Sign in with the GM's address.")


async def _body(request: Request) -> bytes:
    return await request.body()


MySeat = Annotated[Seated, Depends(_open_seat)]
ProgramSeat = Annotated[Seated, Depends(_seat_of_a_program)]
GM_ONLY = Depends(_gm)
Body = Annotated[bytes, Depends(_body)]  # name it after the seat, among a route's arguments

Number = Annotated[int, Field(ge=0, lt=2**31)]  # in an address
