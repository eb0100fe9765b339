"""Handing a command to its handler."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pkgutil import resolve_name

from pbem.errors import PbemError
from pbem.hosting.blobs import Upload
from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.orders.receipts import Receipt
from pbem.hosting.people.access import Asker
from pbem.hosting.service import Work
from pbem.mail_commands import Command, Syntax, Trait
from pbem.store.schema import Seat
from pbem.trust import Need


@dataclass
class Call:
    asker: Asker
    receipt: Receipt
    command: Command
    files: Sequence[Upload] = ()  # attached to its mail

    @property
    def work(self) -> Work:
        return self.asker.work

    @property
    def hosted(self) -> HostedGame:
        return self.asker.place(Need.NOTHING).hosted

    @property
    def seat(self) -> Seat:
        return self.asker.place(Need.NOTHING).seat

    def say_where(self, games: Iterable[str]) -> None:
        if (names := list(dict.fromkeys(games))) not in ([self.hosted.game.name], []):
            self.receipt.say("covers", games=names)


def handler_of(syntax: Syntax) -> Callable[[Call], None]:
    handler: Callable[[Call], None] = resolve_name(f"{__package__}.{syntax.handler.replace('.', ':')}")
    return handler


def _require_to_fit(call: Call) -> None:
    """Whether the command is one for this writer and this kind of game. What their credential covers is hosting's."""
    command, seat = call.command, call.asker.seat
    if command.has(Trait.DETAIL) and not command.syntax.handler:
        raise PbemError("This belongs directly under a line such as CREATE name ruleset.")
    if seat is None and command.syntax.who == "gm":
        raise PbemError("This needs a seat, the GM's. Reply to the mail that brought the GM's password.")
    if command.syntax.who in ("", "anyone"):
        return
    if not command.syntax.is_open_to(call.seat.role):
        raise PbemError("Only a player can do that.")
    if command.has(Trait.SHEET) and not call.hosted.pace.has_sheets:
        raise PbemError("Each mail is played as it comes, so there is no sheet to change.")


def obey(call: Call) -> None:
    """A refusal goes into the receipt."""
    try:
        _require_to_fit(call)
        if call.command.syntax.handler:
            call.asker.require(call.command.syntax.needs)
            handler_of(call.command.syntax)(call)
    except PbemError as error:
        call.receipt.refuse(str(call.command) if call.asker.seat else call.command.verb, error)
