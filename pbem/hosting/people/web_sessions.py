"""Signing in to the web by a mailed link. Only hashes of links and cookies are stored."""

import hashlib
import hmac
import secrets
from collections.abc import Sequence
from datetime import timedelta
from enum import StrEnum
from urllib.parse import quote

from sqlalchemy import bindparam
from sqlmodel import col, delete, select

from pbem import addresses
from pbem.errors import PbemError
from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.people import players, preferences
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
SECOND_TAP = timedelta(minutes=1)
_VALID = select(Login).where(
    Login.digest == bindparam("digest"), Login.is_spent == bindparam("is_spent"), Login.until > bindparam("now")
)


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def _url(work: Work) -> str:
    if work.config.web is None:
        raise PbemError("This service has no table on the web; everything works by mail.")
    return work.config.web.url


def new_link(work: Work, address: str, name: str = "", wanted: str = "") -> str:
    token = secrets.token_urlsafe(24)
    work.session.exec(delete(Login).where(col(Login.until) < work.now - rate_limits.DAY))
    work.add(Login(digest=_digest(token), address=address, until=work.now + LINK_LASTS, name=name, wanted=wanted))
    return f"{_url(work)}/signin/{token}"


def known_address(work: Work, address: str) -> str | None:
    """A player's or a GM's, as we have it."""
    player = players.find(work, address)
    known = [*work.config.service.gms, *(players.addresses_of(work, player.id) if player else ())]
    return next((other for other in known if addresses.key_of(other) == addresses.key_of(address)), None)


def are_withheld(work: Work) -> bool:
    """From everyone but the GMs, since the day's share of such mail is used."""
    return not allowance.has_room(work, Unasked.SIGN_IN)


def _unused_links(work: Work, address: str) -> Sequence[Login]:
    unused = Login.address == address, ~col(Login.is_spent), Login.until > work.now - rate_limits.DAY
    return work.session.exec(select(Login).where(*unused).order_by(col(Login.id))).all()


def _offer_link(work: Work, address: str, may_mail: bool, name: str, wanted: str) -> bool:
    """Anyone can ask in another's name, so past a few that were never used, the latest is made to last instead."""
    links = _unused_links(work, address)
    if len(links) >= UNUSED_LINKS or (links and not may_mail):
        links[-1].until, links[-1].name, links[-1].wanted = work.now + LINK_LASTS, name or links[-1].name, wanted
    elif may_mail:
        work.unasked = True
        mail_link(work, address, name, wanted)
    return may_mail or bool(links)


def send_link(work: Work, address: str, is_proven: bool = False, wanted: str = "") -> bool:
    """To a player or a GM. Says whether their mailbox now has a link that works."""
    _url(work)
    own = known_address(work, address)
    if own is None:
        return False
    if is_proven and rate_limits.count(work, f"links {own}") <= allowance.FOR_AN_ADDRESS_AN_HOUR:
        mail_link(work, own)
        return True
    return _offer_link(work, own, own in work.config.service.gms or not are_withheld(work), "", wanted)


class Link(StrEnum):
    """What can be said to whoever asked for one. It never hangs on whether the address is known here."""

    READY = "ready"  # that mailbox has one that works
    IF_KNOWN = "if known"  # it has, if it is a player's; a newcomer must give a name
    NO_NEWCOMERS = "no newcomers"  # the same, and newcomers must wait
    WITHHELD = "withheld"  # none goes out, except to a GM


def ask_for_link(work: Work, address: str, name: str = "", wanted: str = "") -> Link:
    """With a name it signs a newcomer up, and in an open club without one too."""
    name, own = name and preferences.checked_name(name), known_address(work, address)
    if address == work.config.service.address and own is None:
        raise PbemError("That is the club's own address. Give yours.")
    if are_withheld(work):
        send_link(work, address, wanted=wanted)
        return Link.WITHHELD
    welcomes = bool(name) or work.config.club.open
    if welcomes and allowance.may_answer(work, address, Unasked.STRANGER):
        _offer_link(work, own or address, True, name, wanted)
        return Link.READY
    send_link(work, address, wanted=wanted)
    return Link.NO_NEWCOMERS if welcomes else Link.IF_KNOWN


def mail_link(work: Work, address: str, name: str = "", wanted: str = "") -> None:
    templates = work.templates()
    source = templates.render("mail/signin.j2", link=PASSWORD_PLACE, name=work.config.service.name)
    mail = queue(work, "signin", address, lay_out(templates, source, Guard()))
    mail.password = new_link(work, address, name, wanted)


def find(work: Work, token: str, is_spent: bool = True) -> Login | None:
    return work.session.scalar(_VALID, {"digest": _digest(token), "is_spent": is_spent, "now": work.now})


def spend(work: Work, token: str, press: str = "") -> tuple[Login, str] | None:
    """Gives the session and its cookie's value, once.

    `press` is a secret of the page with the button. A browser drops the answer to the first of two taps, so for a
    minute the same page gets the same cookie.
    """
    cookie = hmac.new(work.secret.encode(), f"{token} {press or secrets.token_hex()}".encode(), "sha256").hexdigest()
    login = find(work, token, is_spent=False)
    if login is None:
        again = find(work, cookie)
        return (again, cookie) if again and again.until > work.now + SESSION_LASTS - SECOND_TAP else None
    lapsed = col(Login.address) == login.address, ~col(Login.is_spent), col(Login.until) < work.now
    work.session.exec(delete(Login).where(*lapsed))
    login.digest, login.is_spent, login.until = _digest(cookie), True, work.now + SESSION_LASTS
    if login.name or login.address not in work.config.service.gms:
        player = players.ensure(work, login.address)
        if login.name and not player.name:  # anyone could have typed it, so it replaces no name
            player.name, player.name_chosen = login.name, True
    return login, cookie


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
