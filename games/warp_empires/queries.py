"""Questions that a player can ask between turns, and that anyone can ask of the bundled module."""

from typing import Any, TypeAlias

from msgspec import Struct

from engine.dice import Dice, seed_from
from engine.grammar import Form, Grammar
from engine.ruleset import RuleError
from engine.slots import Counted, Name, Slot
from games.warp_empires.atlas import Atlas
from games.warp_empires.combat import Field, Side
from games.warp_empires.events import BattleSide
from games.warp_empires.maps import fixed_map
from games.warp_empires.module import Module
from games.warp_empires.orders import Groups, copies, flat
from games.warp_empires.view import View

TRIALS = 2000
MOST_UNITS = 100


class AskOdds(Struct, frozen=True):
    attackers: Groups
    attack_cards: Groups | None
    defenders: Groups
    defence_cards: Groups | None
    place: str | None


class AskRoute(Struct, frozen=True):
    start: str
    end: str


class AskBorders(Struct, frozen=True):
    place: str | None


class AskTables(Struct, frozen=True):
    pass


Query: TypeAlias = AskOdds | AskRoute | AskBorders | AskTables


class Odds(Struct, frozen=True):
    attacker: float
    defender: float
    trials: int  # 1 if no card leaves anything to chance
    example: tuple[BattleSide, BattleSide]  # one battle with the likelier result


class Route(Struct, frozen=True):
    path: tuple[str, ...]


class Borders(Struct, frozen=True):
    exits: dict[str, list[str]]
    terrain: dict[str, str]


class Tables(Struct, frozen=True):
    module: Module


class Oracle:
    """Answers from a game's own module and map, or from `module` and its first map when there is no game."""

    def __init__(self, module: Module) -> None:
        self._module = module
        self._atlas = fixed_map(module, next(iter(module.maps)))
        slots: dict[str, Slot] = {
            "n unit": Counted(Name("unit", lambda view: self.module(view).unit_names), copies),
            "n card": Counted(Name("card", lambda view: self.module(view).card_names), copies),
            "place": Name("territory", lambda view: self.atlas(view).territories),
        }
        self.grammar: Grammar[Any] = Grammar(_FORMS, slots)

    def module(self, view: View | None) -> Module:
        return view.module if view else self._module

    def atlas(self, view: View | None) -> Atlas:
        return view.atlas if view else self._atlas

    def answer(self, view: View | None, query: Query) -> Struct:
        module, atlas = self.module(view), self.atlas(view)
        match query:
            case AskOdds(place=place):
                settlement = place is not None and atlas[place].revenue > 0
                return _odds(Field(module, settlement, view.kings_immune if view else True), query)
            case AskRoute(start, end):
                path = atlas.route([start, end])
                if not (path and atlas[start].passable):
                    raise RuleError(f"No unit can get from {start} to {end}: impassable terrain bars the way.")
                return Route(path)
            case AskBorders(place):
                places = [place] if place else [name for name in atlas.territories if atlas[name].passable]
                return Borders({at: atlas.exits[at] for at in places}, {at: atlas[at].terrain for at in places})
            case AskTables():
                return Tables(module)


def _odds(field: Field, query: AskOdds) -> Odds:
    armies = flat(query.attackers), flat(query.defenders)
    hands = flat(query.attack_cards), flat(query.defence_cards)
    if max(map(len, armies)) > MOST_UNITS or max(map(len, hands)) > field.module.rules.hand:
        raise RuleError(f"Give each side {MOST_UNITS} units and {field.module.rules.hand} cards at most.")
    for name in hands[0] + hands[1]:
        if not field.module.cards[name].battle:
            raise RuleError(f"{name} is not a battle card. Leave it out.")
    chancy = any(field.module.cards[name].effect in ("battle_kill", "battle_control") for name in hands[0] + hands[1])
    dice = Dice(seed_from("odds")).stream("battle")

    def sides() -> tuple[Side, Side]:
        return Side("attacker", [*armies[0]], True, [*hands[0]]), Side("defender", [*armies[1]], False, [*hands[1]])

    trials = TRIALS if chancy else 1
    share = sum(field.attacker_wins(*sides(), dice) for _ in range(trials)) / trials
    while (outcome := field.fight(*sides(), dice)).attacker_won != (share > 0.5):
        pass
    return Odds(round(share, 3), round(1 - share, 3), trials, (outcome.attacker, outcome.defender))


_FORMS = [
    Form(
        "ODDS <attackers:n unit>... [WITH <attack_cards:n card>...] "
        "VS|V|VERSUS|AGAINST <defenders:n unit>... [WITH <defence_cards:n card>...] [AT|IN <place>]",
        AskOdds,
        "How a battle would go. The first side attacks.",
        "ODDS Templars, 2 Soldiers WITH Fire Storm VS 3 Noble Troops",
    ),
    Form(
        "ROUTE [FROM] <start:place> TO <end:place>",
        AskRoute,
        "A shortest way between two territories.",
        "ROUTE FROM York TO Rome",
    ),
    Form(
        "BORDERS [OF] [<place>]", AskBorders, "Where units can step from a territory, or from each.", "BORDERS OF Paris"
    ),
    Form("TABLES", AskTables, "The units, cards and terrain of your game's module.", "TABLES"),
]
