"""Signing in to the web by a mailed link. Only hashes of links and cookies are stored."""

import hashlib
import secrets
from datetime import timedelta
from urllib.parse import quote

from sqlmodel import col, delete, select

from pbem import addresses
from pbem.errors import PbemError
from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.people import players
from pbem.hosting.sending import allowance, rate_limits
from pbem.hosting.sending.allowance import Unasked
from pbem.hosting.sending.outbox import PASSWORD_PLACE, queue
from pbem.hosting.service import Work
from pbem.reports.guard import Guard
from pbem.reports.pages import lay_out
from pbem.store.schema import Login, Seat

LINK_LASTS = timedelta(minutes=30)
UNUSED_LINKS = 3
SESSION_LASTS = timedelta(days=30)


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def _url(work: Work) -> str:
    if work.config.web is None:
        raise PbemError("This service has no table on the web; everything works by mail.")
    return work.config.web.url


def new_link(work: Work, address: str) -> str:
    token = secrets.token_urlsafe(24)
    work.session.exec(delete(Login).where(col(Login.until) < work.now - rate_limits.DAY))
    work.add(Login(digest=_digest(token), address=address, until=work.now + LINK_LASTS))
    return f"{_url(work)}/signin/{token}"


def known_address(work: Work, address: str) -> str | None:
    """A player's or a GM's, as we have it."""
    player = players.find(work, address)
    known = [*work.config.service.gms, *(players.addresses_of(work, player.id) if player else ())]
    return next((other for other in known if addresses.key_of(other) == addresses.key_of(address)), None)


def are_withheld(work: Work) -> bool:
    """From everyone but the GMs, since the day's share of such mail is used."""
    return not allowance.has_room(work, Unasked.SIGN_IN)


def send_link(work: Work, address: str, is_proven: bool = False) -> bool:
    """To a player or a GM. Says whether their mailbox now has a link that works.

    Anyone can ask in their name, so past a few that were never used, the latest is made to last instead.
    """
    _url(work)
    own = known_address(work, address)
    if own is None:
        return False
    if is_proven and rate_limits.count(work, f"links {own}") <= allowance.FOR_AN_ADDRESS_AN_HOUR:
        mail_link(work, own)
        return True
    unused = select(Login).where(Login.address == own, ~col(Login.is_spent), Login.until > work.now - rate_limits.DAY)
    links = work.session.exec(unused.order_by(col(Login.id))).all()
    is_withheld = own not in work.config.service.gms and are_withheld(work)
    if len(links) >= UNUSED_LINKS or (links and is_withheld):
        links[-1].until = work.now + LINK_LASTS
        return True
    if not is_withheld:
        work.unasked = True
        mail_link(work, own)
    return not is_withheld


def mail_link(work: Work, address: str) -> None:
    templates = work.templates()
    source = templates.render("mail/signin.j2", link=PASSWORD_PLACE, name=work.config.service.name)
    queue(work, "signin", address, lay_out(templates, source, Guard())).password = new_link(work, address)


def find(work: Work, token: str, is_spent: bool = True) -> Login | None:
    valid = select(Login).where(Login.digest == _digest(token), Login.is_spent == is_spent, Login.until > work.now)
    return work.session.exec(valid).first()


def spend(work: Work, token: str) -> str | None:
    """Gives the cookie's value, once."""
    login, cookie = find(work, token, is_spent=False), secrets.token_urlsafe(32)
    if login is None:
        return None
    work.session.exec(
        delete(Login).where(
            col(Login.address) == login.address,
            ~col(Login.is_spent),
            col(Login.id) != login.id,
            col(Login.until) < work.now,
        )
    )
    login.digest, login.is_spent, login.until = _digest(cookie), True, work.now + SESSION_LASTS
    return cookie


def sign_out(work: Work, cookie: str) -> None:
    if login := find(work, cookie):
        work.session.delete(login)


def is_gm(work: Work, login: Login) -> bool:
    return login.address in work.config.service.gms


def holds(hosted: HostedGame, seat: Seat, login: Login) -> bool:
    """It is asked anew each time, so a seat that changes hands is lost at once."""
    player = players.find(hosted.work, login.address)
    return player is not None and seat.player_id == player.id and login.address not in seat.barred


def needs_password(hosted: HostedGame, seat: Seat, login: Login) -> bool:
    return hosted.game.passwords_only and login.unlocked.get(str(seat.id)) != _digest(seat.password_hash)


def unlock(seat: Seat, login: Login) -> None:
    """Until the password changes."""
    login.unlocked = login.unlocked | {str(seat.id): _digest(seat.password_hash)}


def table_path(hosted: HostedGame, seat: Seat) -> str:
    return f"/play/{hosted.game.name}/{quote(seat.name)}"
