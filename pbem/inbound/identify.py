"""Stage 2: whose a mail is, and how surely we know it. From alone proves nothing."""

import re
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import NamedTuple

from pbem import addresses
from pbem.errors import PbemError
from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.people import password_checks, players
from pbem.hosting.people.held_requests import ENROL
from pbem.hosting.service import Work
from pbem.inbound.extract import OWN_LINES, Body
from pbem.inbound.sent_mail import Ticket, answered_seat, find_ticket, once_played_here
from pbem.mail.authentication import is_forged
from pbem.mail.letter import Letter
from pbem.mail.replies import Piece, Source
from pbem.mail.tokens import Claim, Purpose
from pbem.mail_commands import Command, Trait, with_details
from pbem.store.schema import Held, Seat
from pbem.trust import Trust

_MOST_SEATS_TRIED = 20


class Credential(Enum):
    PASSWORD = auto()
    REPLY = auto()  # a seat's token, from its own address
    PRESS_REPLY = auto()  # the same, with the token of a press
    OTHER_ADDRESS = auto()  # a seat's token, from elsewhere or with a forged From
    ADDRESS = auto()  # a registered From, and nothing else
    CONFIRMATION = auto()  # the token of a request that someone with no seat was asked to confirm
    NONE = auto()


class FailedSignOn(NamedTuple):
    seat_id: int | None  # None if there is no such seat
    slowed: bool = False


@dataclass(frozen=True)
class Writer:
    credential: Credential
    seat_ids: tuple[int, ...] = ()  # several only for an address that has several, until the mail is parsed
    trust: Trust = Trust.FROM_ALONE
    doubt: str = ""  # why its orders must be held, as a case of the note `held`
    claim: Claim | None = None  # of its token, if that is this seat's or a confirmation's
    threaded: bool = False  # the token came in a header that only a reply has
    too_early: bool = False  # it answers a turn that a restore has taken back
    failed_sign_on: FailedSignOn | None = None

    @property
    def held_id(self) -> int | None:
        """The request that it answers."""
        return self.claim.subject if self.claim and self.claim.purpose is Purpose.CONFIRM else None


class Sender(NamedTuple):
    address: str
    name: str
    forged: bool  # by the receiving server's DMARC check

    @classmethod
    def of(cls, work: Work, letter: Letter) -> "Sender":
        return cls(letter.sender, letter.sender_name, is_forged(letter, work.config.service.authserv_id))

    def holds(self, hosted: HostedGame, seat: Seat) -> bool:
        return not self.forged and hosted.is_owner(seat, self.address)


def identify(work: Work, letter: Letter, body: Body, mail_id: int, junk: bool) -> tuple[Writer, Body]:
    """The body comes back with only the lines that the credential covers."""
    sender, ticket = Sender.of(work, letter), find_ticket(work, letter)
    if starts := body.places_of("SIGNON"):
        command = body.commands[starts[0]]
        writer = _by_password(work, sender, ticket, command, mail_id, junk)
        keeps_end = _is_moderated(work, writer) and not command.line.text.startswith("#")
        body = _signed_part(body, keeps_end, *starts[:2])
    elif ticket and ticket.seat:
        writer = _by_token(HostedGame.of(work, ticket.seat.game_id), ticket.seat, sender, ticket)
    elif ticket and ticket.held and _was_asked(work, ticket.held, sender):
        writer = Writer(Credential.CONFIRMATION, claim=ticket.claim)
    elif junk or once_played_here(work, letter):  # what was meant for a lost seat is not for their other games
        writer = Writer(Credential.NONE)
    else:
        writer = _by_address(work, sender.address, body, answered_seat(work, letter))
    if body.limit == OWN_LINES and _is_moderated(work, writer):
        body = replace(body, limit=None)
    if writer.credential is Credential.REPLY:
        return _under_passwords_only(work, writer, body)
    return writer, body


def _was_asked(work: Work, held: Held, sender: Sender) -> bool:
    """An invitation is the person's, whichever of their addresses they answer from."""
    player = players.find(work, held.address) if held.kind == ENROL else None
    theirs = players.addresses_of(work, player.id) if player else [held.address]
    return not sender.forged and any(addresses.may_write_as(address, sender.address) for address in theirs)


def _is_moderated(work: Work, writer: Writer) -> bool:
    return bool(writer.seat_ids) and all(
        HostedGame.with_seat(work, seat)[0].ruleset.is_moderated for seat in writer.seat_ids
    )


def _signed_part(body: Body, keeps_end: bool, start: int, second: int | None = None) -> Body:
    """What follows a second sign-on is another seat's secret, so it is not even named.

    With `keeps_end`, a line #END is one of the game's own orders, and only SIGNOFF ends them.
    """
    ends = [at for at in body.places_of("SIGNOFF") if not (keeps_end and body.commands[at].line.text.startswith("#"))]
    pieces = body.pieces[:second]
    end = next((at for at in ends if start < at < len(pieces)), len(pieces))
    pieces = [Piece("", Source.OWN) if at in (start, end) else piece for at, piece in enumerate(pieces)]
    return replace(body, pieces=pieces).only(start, end + 1)


def _by_password(
    work: Work, sender: Sender, ticket: Ticket | None, command: Command, mail_id: int, junk: bool
) -> Writer:
    game, name, password, turn = command.arguments
    try:
        hosted = HostedGame.named(work, game)
        seat = hosted.seat(name, gm=True)
    except PbemError:
        return Writer(Credential.NONE, failed_sign_on=FailedSignOn(None))
    answered = ticket.seat if ticket and not sender.forged else None
    if seat.role == "gm":
        seat, attempt = password_checks.attempt_as_gm(hosted, password, sender.address, answered)
    else:
        attempt = password_checks.attempt(hosted, seat, password, sender.address, has_token=answered is seat)
    ticket = ticket if ticket and ticket.seat is seat else None
    claim = ticket.claim if ticket else None
    if attempt.accepted:
        if turn:
            late = int(turn) != hosted.game.turn
        else:
            late = claim.round != seat.round if claim else mail_id <= hosted.game.mail_mark
        doubt = "closed" if late and hosted.pace.has_deadlines else ""
        return Writer(Credential.PASSWORD, (seat.id,), Trust.PASSWORD, doubt, claim)
    if ticket and ticket.claim.purpose is not Purpose.PRESS and sender.holds(hosted, seat):
        writer = _by_token(hosted, seat, sender, ticket)
    elif hosted.is_owner(seat, sender.address) and not junk:
        writer = Writer(Credential.ADDRESS, (seat.id,), doubt="password", claim=claim)
    else:
        writer = Writer(Credential.NONE)
    return replace(writer, failed_sign_on=FailedSignOn(seat.id, attempt.slowed))


def _by_token(hosted: HostedGame, seat: Seat, sender: Sender, ticket: Ticket) -> Writer:
    claim = ticket.claim
    writer = Writer(Credential.REPLY, (seat.id,), Trust.REPLY, claim=claim, threaded=ticket.threaded)
    if not sender.holds(hosted, seat):
        doubt = "forged" if sender.forged else "elsewhere"
        return replace(writer, credential=Credential.OTHER_ADDRESS, trust=Trust.FROM_ALONE, doubt=doubt)
    if claim.purpose is Purpose.PRESS and seat.role != "observer":
        trust = Trust.FROM_ALONE if hosted.game.passwords_only else Trust.EXPIRED
        return replace(writer, credential=Credential.PRESS_REPLY, trust=trust)
    return _for_round(writer, ticket)


def _for_round(writer: Writer, ticket: Ticket) -> Writer:
    assert ticket.seat
    if ticket.claim.round < ticket.seat.round:
        return replace(writer, trust=Trust.EXPIRED, doubt="closed")
    return replace(writer, trust=Trust.REPLY, doubt="", too_early=ticket.claim.round > ticket.seat.round)


def _under_passwords_only(work: Work, writer: Writer, body: Body) -> tuple[Writer, Body]:
    """There a reply may confirm what was asked with the password, and no more."""
    hosted, seat = HostedGame.with_seat(work, writer.seat_ids[0])
    if not hosted.game.passwords_only or seat.role == "observer":
        return writer, body
    if writer.held_id and (confirms := body.places_of("CONFIRM")):
        return writer, body.only(confirms[0], confirms[0] + 1)
    return replace(writer, trust=Trust.FROM_ALONE, doubt="unproven", too_early=False), body


def _by_address(work: Work, address: str, body: Body, answered: int | None) -> Writer:
    """`answered` is the seat whose mail it replies to, with a token that has been withdrawn."""
    commands = with_details(body.commands.values())
    player = players.find(work, address)
    if player is None or (commands and all(command.has(Trait.ENROLS | Trait.NO_GAME) for command in commands)):
        return Writer(Credential.NONE)
    playing = [held for held in reversed(players.seats_held(work, player.id)) if address not in held[1].barred]
    if answered in [seat.id for _, seat in playing]:
        return Writer(Credential.ADDRESS, (answered or 0,), doubt="withdrawn")
    words = re.findall(r"[\w-]+", body.subject.lower())
    named = [held for held in playing if held[0].game.name in words]
    seat_ids = tuple(seat.id for _, seat in (named or playing)[:_MOST_SEATS_TRIED])
    return Writer(Credential.ADDRESS, seat_ids, doubt="unproven") if seat_ids else Writer(Credential.NONE)
