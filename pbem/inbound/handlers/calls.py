"""Handing a command to its handler, if its writer may give it."""

from collections.abc import Callable
from dataclasses import dataclass
from pkgutil import resolve_name

from pbem.errors import PbemError
from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.orders.receipts import Receipt
from pbem.hosting.people import players
from pbem.hosting.service import Work
from pbem.hosting.statuses import OPEN
from pbem.mail_commands import Command, Syntax, Trait
from pbem.store.schema import Seat


@dataclass
class Call:
    work: Work
    address: str  # where the answer goes
    receipt: Receipt
    command: Command


@dataclass
class SeatCall(Call):
    hosted: HostedGame
    seat: Seat
    signed_on: bool = False  # a password speaks for its own game alone

    def seats(self, named: str = "", only_asks: bool = False) -> list[tuple[HostedGame, Seat]]:
        """Those that the command covers, this one first. Where passwords are demanded, other games' mail only asks."""
        held = [] if self.signed_on else players.seats_held(self.work, self.seat.player_id)
        others = [
            (hosted, seat)
            for hosted, seat in held
            if seat is not self.seat and (only_asks or not hosted.game.passwords_only)
        ]
        covered = [
            (hosted, seat)
            for hosted, seat in [(self.hosted, self.seat), *others]
            if named.lower() in ("", hosted.game.name)
        ]
        if not covered:
            raise PbemError(
                f'This mail cannot speak for a game "{named}". Reply to a mail of that game, or leave its name out.'
            )
        return covered


def say_where(call: SeatCall, games: list[str]) -> None:
    if games != [call.hosted.game.name]:
        call.receipt.say("covers", games=list(dict.fromkeys(games)))


def handler_of(syntax: Syntax) -> Callable[[Call], None]:
    handler: Callable[[Call], None] = resolve_name(f"{__package__}.{syntax.handler.replace('.', ':')}")
    return handler


def _require_allowed(call: Call) -> None:
    command = call.command
    if not isinstance(call, SeatCall):
        if command.syntax.who == "gm":
            raise PbemError("This needs a seat, the GM's. Reply to the mail that `pbem seat password GAME GM` sends.")
        if command.syntax.who and not command.is_public:
            raise PbemError("This needs a seat. Reply to one of your game's mails, or use SIGNON. HELP says more.")
    elif not command.syntax.is_open_to(call.seat.role):
        raise PbemError("Only a player can do that.")
    elif command.has(Trait.SHEET):
        if not call.hosted.pace.has_sheets:
            raise PbemError("Each mail is played as it comes, so there is no sheet to change.")
    elif command.has(Trait.TIMED) and not command.has(Trait.ALL_GAMES):
        if not call.hosted.pace.has_deadlines:
            raise PbemError("This game has no deadlines or sheets: each mail is played as it comes.")
        call.hosted.require(*OPEN)


def obey(call: Call) -> None:
    """A refusal goes into the receipt."""
    try:
        _require_allowed(call)
        if call.command.syntax.handler:
            handler_of(call.command.syntax)(call)
    except PbemError as error:
        call.receipt.refuse(str(call.command) if isinstance(call, SeatCall) else call.command.verb, error)
