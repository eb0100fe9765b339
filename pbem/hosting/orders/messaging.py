"""A player's press, by any door."""

from pbem.errors import PbemError
from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.orders.reading.classify import Classifier
from pbem.hosting.orders.reading.press_slips import slip_in
from pbem.hosting.people.access import Asker
from pbem.hosting.sending import press
from pbem.hosting.turns import dealing
from pbem.store.schema import Seat
from pbem.trust import Need


def check(hosted: HostedGame, seat: Seat, to: str | None, text: str) -> None:
    """For text that did not come by mail, whose reading has done this. It is costly, and needs no write lock."""
    readers = [reader.name for reader in press.recipients_named(hosted, to)] if to else []
    if slip := slip_in(Classifier(hosted, seat), text[: press.LONGEST], readers, by_mail=False):
        raise PbemError(slip)


def send(asker: Asker, to: str | None, text: str, anonymous: bool = False) -> list[Seat] | None:
    """To the seats named, which it gives, or to everyone."""
    hosted, seat = asker.place(Need.PRESS)
    recipients = None if to is None else press.recipients_named(hosted, to)
    press.send(hosted, seat, recipients, text, anonymous and recipients is None)
    dealing.answer_press(hosted, seat, recipients or ())
    return recipients
