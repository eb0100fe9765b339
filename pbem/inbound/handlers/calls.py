"""Handing a command to its handler, if its writer may give it."""

from collections.abc import Callable
from dataclasses import dataclass
from pkgutil import resolve_name

from pbem.errors import PbemError
from pbem.hosting.game_table import GameTable
from pbem.hosting.lifecycle import OPEN
from pbem.hosting.receipts import Receipt
from pbem.hosting.service import Work
from pbem.mail_commands import Command, Syntax, Trait
from pbem.store.tables import Seat


@dataclass
class Call:
    work: Work
    address: str  # where the answer goes
    receipt: Receipt
    command: Command


@dataclass
class SeatCall(Call):
    table: GameTable
    seat: Seat


def handler_of(syntax: Syntax) -> Callable[[Call], None]:
    handler: Callable[[Call], None] = resolve_name(f"{__package__}.{syntax.handler.replace('.', ':')}")
    return handler


def _require_allowed(call: Call) -> None:
    command = call.command
    if not isinstance(call, SeatCall):
        if command.syntax.who and not command.is_public:
            raise PbemError("This needs a seat. Reply to one of your game's mails, or use SIGNON. HELP says more.")
    elif not command.syntax.is_open_to(call.seat.role):
        raise PbemError("Only a player can do that.")
    elif command.has(Trait.SHEET):
        if not call.table.pace.has_sheets:
            raise PbemError("Each mail is played as it comes, so there is no sheet to change.")
    elif command.has(Trait.TIMED):
        if not call.table.pace.has_deadlines:
            raise PbemError("This game has no deadlines or sheets: each mail is played as it comes.")
        call.table.require(*OPEN)


def obey(call: Call) -> None:
    """A refusal goes into the receipt."""
    try:
        _require_allowed(call)
        if call.command.syntax.handler:
            handler_of(call.command.syntax)(call)
    except PbemError as error:
        call.receipt.refuse(str(call.command) if isinstance(call, SeatCall) else call.command.verb, error)
