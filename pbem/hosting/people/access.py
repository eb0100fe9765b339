"""Who is asking, and what their credential covers. Every action of a player's takes an Asker, through any door."""

from dataclasses import dataclass
from typing import NamedTuple

from pbem.errors import PbemError
from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.people import players
from pbem.hosting.service import Work
from pbem.store.schema import Player, Seat
from pbem.trust import Need, Trust, Verdict, verdict

_REMEDIES = {
    Trust.FROM_ALONE: "Anyone could have sent this mail, so that was not done. Send it as a reply to a game's mail.",
    Trust.PASSWORD: "A password speaks for its own seat alone. Send this as a reply to a game's mail, with no sign-on.",
}


class NotAllowed(PbemError):
    def __init__(self, trust: Trust) -> None:
        super().__init__(_REMEDIES.get(trust, "That needs your word once more; reply CONFIRM when you are asked."))


class Place(NamedTuple):
    hosted: HostedGame
    seat: Seat


@dataclass(frozen=True)
class Asker:
    work: Work
    trust: Trust
    address: str  # their own, as we have it
    seat: Seat | None = None  # the one that the request came for
    confirmed: bool = False  # it was held, and they have confirmed it

    @classmethod
    def at(cls, hosted: HostedGame, seat: Seat, trust: Trust) -> "Asker":
        return cls(hosted.work, trust, hosted.address(seat) or "", seat)

    def may(self, need: Need) -> bool:
        return verdict(self.trust, need, self.confirmed) is Verdict.DO

    def require(self, need: Need) -> None:
        if not self.may(need):
            raise NotAllowed(self.trust)

    def place(self, need: Need) -> Place:
        self.require(need)
        if self.seat is None:
            raise PbemError("This needs a seat. Reply to one of your game's mails, or use SIGNON. HELP says more.")
        return Place(HostedGame.of(self.work, self.seat.game_id), self.seat)

    def player(self, need: Need) -> Player:
        """Someone who is new here becomes one."""
        self.require(need)
        return players.ensure(self.work, self.address)

    @property
    def speaks_for_the_person(self) -> bool:
        return self.trust is not Trust.PASSWORD and not (self.seat and self.seat.role == "gm")

    def places(self, need: Need, game: str = "") -> list[Place]:
        """The seats that the request covers, its own first. In a game that demands a password, others' only ask."""
        self.require(need)
        player = players.find(self.work, self.address) if self.speaks_for_the_person else None
        covered = [self.place(need)] if self.seat else []
        for hosted, seat in players.seats_held(self.work, player.id) if player else ():
            is_open = need is Need.NOTHING or not hosted.game.passwords_only
            if seat is not self.seat and is_open and self.address not in seat.barred:
                covered.append(Place(hosted, seat))
        named = [place for place in covered if game.lower() in ("", place.hosted.game.name)]
        if game and not named:
            raise PbemError(
                f'This mail cannot speak for a game "{game}". Reply to a mail of that game, or leave its name out.'
            )
        return named
