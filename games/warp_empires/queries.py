"""Questions that a player can ask between turns, and that anyone can ask of the bundled module."""

import math
from collections.abc import Sequence
from functools import cached_property
from statistics import median_low
from typing import Any, ClassVar, TypeAlias

from msgspec import Struct

from engine.advice import ADVICE
from engine.forms import Form, Order
from engine.grammar import Grammar
from engine.ruleset import RuleError
from engine.slots import Counted, Name, Slot
from games.warp_empires.actions import Action
from games.warp_empires.atlas import Atlas
from games.warp_empires.combat import Field
from games.warp_empires.maps import RANDOM, fixed_map
from games.warp_empires.module import Module
from games.warp_empires.odds import Odds, odds, odds_at, odds_from
from games.warp_empires.orders import copies
from games.warp_empires.spelling import Groups, flat
from games.warp_empires.view import View

MOST_UNITS = 999  # in one entry of a list


class AskOdds(Struct, frozen=True):
    attackers: Groups
    attack_cards: Groups | None
    defenders: Groups
    defence_cards: Groups | None
    place: str | None


class AskOddsAt(Struct, frozen=True):
    place: str
    uses_sheet: ClassVar[bool] = True


class AskOddsFrom(Struct, frozen=True):
    start: str
    place: str
    uses_sheet: ClassVar[bool] = True


class AskRoute(Struct, frozen=True):
    start: str
    end: str


class AskBorders(Struct, frozen=True):
    place: str | None


class AskTables(Struct, frozen=True):
    pass


Query: TypeAlias = AskOdds | AskOddsAt | AskOddsFrom | AskRoute | AskBorders | AskTables


class NoSeat(Struct, frozen=True):
    """The answer to ODDS AT for someone who has no sheet."""

    place: str


class Route(Struct, frozen=True):
    path: tuple[str, ...]
    moves: tuple[str, ...] = ()  # an order for each turn
    pace: int = 0
    first_turn: int | None = None  # unknown with no game, or where turns are counted by whose go it is


class Borders(Struct, frozen=True):
    exits: dict[str, list[str]]
    terrain: dict[str, str]


class Tables(Struct, frozen=True):
    module: Module


class Oracle:
    """Answers from a game's own module and map, or from `module` and its first map when there is no game."""

    def __init__(self, module: Module) -> None:
        self._module = module
        slots: dict[str, Slot] = {
            "n unit": Counted(Name("unit", lambda view: self.module(view).unit_names), copies, MOST_UNITS),
            "n card": Counted(Name("card", lambda view: self.module(view).card_names), copies),
            "place": Name("territory", lambda view: self.atlas(view).territories),
        }
        self.grammar: Grammar[Any] = Grammar(_FORMS, slots)

    @cached_property
    def _atlas(self) -> Atlas:
        maps = self._module.maps
        return fixed_map(self._module, next(iter(maps))) if maps else Atlas(RANDOM, {})

    def module(self, view: View | None) -> Module:
        return view.module if view else self._module

    def atlas(self, view: View | None) -> Atlas:
        return view.atlas if view else self._atlas

    def answer(self, view: View | None, query: Query, orders: Sequence[Order[Action]] = ()) -> Struct:
        module, atlas = self.module(view), self.atlas(view)
        match query:
            case AskOdds(place=place):
                settlement = place is not None and atlas[place].revenue > 0
                return _odds(Field(module, settlement, view.kings_immune if view else True), query)
            case AskOddsAt(place):
                return odds_at(view, place, orders) if view and view.own else NoSeat(place)
            case AskOddsFrom(start, place):
                return odds_from(view, start, place, orders) if view and view.own else NoSeat(place)
            case AskRoute(start, end):
                return _route(view, module, atlas, start, end)
            case AskBorders(place):
                places = [place] if place else [name for name in atlas.territories if atlas[name].passable]
                return Borders({at: atlas.exits[at] for at in places}, {at: atlas[at].terrain for at in places})
            case AskTables():
                return Tables(module)


def _route(view: View | None, module: Module, atlas: Atlas, start: str, end: str) -> Route:
    """At the pace of the seat's stack there, or else of most units; round enemies if that takes no more turns."""
    path = atlas.route([start, end])
    if not (path and atlas[start].passable):
        raise RuleError(f"No unit can get from {start} to {end}: impassable terrain bars the way.")
    units = module.mobile(view.mine.get(start, ())) if view else []
    pace = module.pace(units) if units else median_low(module.steps[unit] for unit in module.chits) or 1
    if view:
        path = atlas.route([start, end], math.ceil((len(path) - 1) / pace) * pace, view.theirs)
    legs = [path[at : at + pace + 1] for at in range(0, len(path) - 1, pace)]
    moves = tuple(f"MOVE ALL FROM {leg[0]} TO {leg[-1]}" for leg in legs)
    return Route(path, moves, pace, view.turn if view and not view.sequential else None)


def _odds(field: Field, query: AskOdds) -> Odds:
    hands = flat(query.attack_cards), flat(query.defence_cards)
    if max(map(len, hands)) > field.module.rules.hand:
        raise RuleError(f"A hand holds {field.module.rules.hand} cards at most. Leave some out.")
    for name in hands[0] + hands[1]:
        if not field.module.cards[name].battle:
            raise RuleError(f"{name} is not a battle card. Leave it out.")
    return odds(field, (flat(query.attackers), flat(query.defenders)), hands)


_FORMS = [
    Form(
        "ODDS <attackers:n unit>... [WITH <attack_cards:n card>...] "
        "VS|V|VERSUS|AGAINST <defenders:n unit>... [WITH <defence_cards:n card>...] [AT|IN <place>]",
        AskOdds,
        "How a battle would go. The first side attacks.",
        "ODDS Templars, 2 Soldiers WITH Fire Storm VS 3 Noble Troops",
    ),
    Form(
        "ODDS AT|IN|FOR <place>",
        AskOddsAt,
        "How your sheet's attack there would go, as a range, since the enemy's units and cards are hidden.",
        "ODDS AT Paris",
    ),
    Form(
        "ODDS FROM <start:place> AT|IN|ON|TO|AGAINST <place>",
        AskOddsFrom,
        "How the stack at the first would fare if it attacked the second, as your sheet leaves that.",
        "ODDS FROM Paris AT York",
    ),
    Form(
        "ROUTE [FROM] <start:place> TO <end:place>",
        AskRoute,
        "A shortest way between two territories, with the fewest moves that take your stack there.",
        "ROUTE FROM York TO Rome",
    ),
    Form(
        "BORDERS [OF] [<place>]", AskBorders, "Where units can step from a territory, or from each.", "BORDERS OF Paris"
    ),
    Form("TABLES", AskTables, "The units, cards and terrain of your game's module.", "TABLES"),
    ADVICE,
]
