"""What a line of a sheet asks for."""

from typing import TypeAlias

from msgspec import Struct

from games.emperor_wars.tables import Faction, Stock


class Discard(Struct, frozen=True):
    cards: tuple[str, ...]


class Bid(Struct, frozen=True):
    amount: int


class Play(Struct, frozen=True):
    card: str
    target: str | None = None  # a House or a planet
    tech: str | None = None

    @property
    def spelling(self) -> str:
        aim = f" ON {self.target}" if self.target else ""
        return f"PLAY {self.card}{aim}" + (f" FOR {self.tech}" if self.tech else "")


class BuildCities(Struct, frozen=True):
    count: int
    planet: str


class Research(Struct, frozen=True):
    points: int


class Learn(Struct, frozen=True):
    tech: str


class BuildFleets(Struct, frozen=True):
    count: int


class Attack(Struct, frozen=True):
    planet: str | None = None  # None is RETAKE: whatever the House has lost this round
    fleets: int | None = None  # None is all that may go


class Purge(Struct, frozen=True):
    planet: str


class Goods(Struct, frozen=True):
    """One side of a trade. Names are sorted, so that equal deals compare equal."""

    stocks: dict[Stock, int] = {}
    planets: tuple[str, ...] = ()
    techs: tuple[str, ...] = ()
    cards: tuple[str, ...] = ()


class Trade(Struct, frozen=True):
    partner: str
    give: Goods = Goods()
    get: Goods = Goods()

    def mirrored(self, house: str) -> "Trade":
        """What the partner must write to `house`."""
        return Trade(house, self.get, self.give)


class VotePrice(Trade, frozen=True):
    """To the rules it is a gift. It tells a bot what is wanted in return."""


class BuyInfluence(Struct, frozen=True):
    faction: Faction
    amount: int


class Coup(Struct, frozen=True):
    pass


class BuyCard(Struct, frozen=True):
    pass


class Instruct(Struct, frozen=True):
    """Sets one field of the House's standing orders."""

    verb: str
    value: tuple[str, ...] | int | str


class Appoint(Struct, frozen=True):
    houses: tuple[str, ...]
    ministry: str


class Cancel(Struct, frozen=True):
    verb: str


Action: TypeAlias = (
    Discard
    | Bid
    | Play
    | BuildCities
    | Research
    | Learn
    | BuildFleets
    | Attack
    | Purge
    | Trade
    | BuyInfluence
    | Coup
    | BuyCard
    | Instruct
    | Appoint
    | Cancel
)
