"""The CARD, ODDS and ADVICE queries."""

from collections.abc import Sequence
from functools import lru_cache
from typing import ClassVar, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from engine.advice import ADVICE, AskAdvice
from engine.forms import Form, Order, OrderError
from engine.grammar import Grammar
from engine.ruleset import RuleError
from games.emperor_wars.actions import Action, Attack
from games.emperor_wars.checks import check_target
from games.emperor_wars.forecast import forecast
from games.emperor_wars.legality import bar_to_attack
from games.emperor_wars.muster import fleets_against, muster
from games.emperor_wars.odds import chance
from games.emperor_wars.orders import with_own_names
from games.emperor_wars.realm import Realm
from games.emperor_wars.slots import slots_of
from games.emperor_wars.tables import TABLES, TREACHERY, EventCard, Tables, Tech, WarCard
from games.emperor_wars.view import View


class CardAnswer(Struct, frozen=True):
    """One name may be in two decks."""

    fate: Tech | EventCard | None
    war: WarCard | None
    symbiot: WarCard | None


class OddsAt(Struct, frozen=True):
    uses_sheet: ClassVar[bool] = True
    planet: str
    origin: str | None = None  # the attacker, or a planet of its


class Odds(Struct, frozen=True):
    attacker: str
    defender: str
    fleets: tuple[int, int]  # the attacker's and the defender's
    cards: tuple[int, int]
    chance: int  # that the attacker wins, in percent
    with_treachery: int | None = None


class OddsAnswer(Struct, frozen=True):
    """A rival's building is hidden until the battle, so each attack has two ends: it builds nothing, or all it can."""

    planet: str
    defending: bool
    attacks: list[tuple[Odds, Odds]]


Query: TypeAlias = CardAnswer | OddsAt | AskAdvice


def odds_at(view: View | None, query: OddsAt, orders: Sequence[Order[Action]]) -> OddsAnswer:
    foreseen = forecast(view, orders) if view else None
    if view is None or foreseen is None:
        raise RuleError("ODDS needs a House in a running game; ask by mail, in reply to a report.")
    realm, house, planet = foreseen.after, view.house, query.planet
    attacker = realm.planets[query.origin].holder if query.origin in realm.planets else query.origin
    if query.origin and attacker not in realm.living:
        raise RuleError(f"No House attacks from {query.origin}. Name a House that is in the game, or a planet of one.")
    if attacker and attacker != house and planet not in realm.planets_of(house):
        raise RuleError(f"You do not hold {planet}. For a rival's attack, name a planet of your own.")
    if planet in realm.planets_of(house) and attacker != house:
        rivals = [attacker] if attacker else realm.rivals(house)
        rivals = [rival for rival in rivals if not bar_to_attack(_armed(realm, rival), rival, planet)]
        ends = [(_odds(realm, rival, planet), _odds(_armed(realm, rival), rival, planet)) for rival in rivals]
        return OddsAnswer(planet, True, ends)
    try:
        check_target(replace(view, realm=realm), planet)
    except OrderError as error:
        raise RuleError(str(error)) from None
    if bar_to_attack(realm, house, planet):
        raise RuleError(f"You have no fleet that may attack {planet}. Put BUILD 1 FLEET on your sheet first.")
    attacks = (order.action for order in orders if isinstance(order.action, Attack))
    most = next((attack.fleets for attack in attacks if attack.planet == planet), None)
    treachery = TREACHERY in foreseen.hand
    armed = _armed(realm, realm.planets[planet].holder)
    as_it_stands, at_worst = (_odds(each, house, planet, most, treachery) for each in (realm, armed))
    return OddsAnswer(planet, False, [(as_it_stands, at_worst)])


def _armed(realm: Realm, holder: str | None) -> Realm:
    """With all that the holder will have by the next Fleet phase spent on fleets."""
    armed = realm.copy()
    if holder in armed.houses:
        house = armed.houses[holder]
        # A Campaign's forecast has already run Production and Upkeep.
        cash = house.firebirds if realm.round == "Campaign" else replace(realm, round="Campaign").budget(holder)
        house.fleets += cash // house.fleet_price
    return armed


def _odds(realm: Realm, house: str, planet: str, most: int | None = None, treachery: bool = False) -> Odds:
    _, attacker, defender = matchup = muster(realm, house, fleets_against(realm, house, planet, most), planet)
    return Odds(
        house,
        defender.name,
        (attacker.fleets.count, defender.fleets.count),
        (attacker.cards, defender.cards),
        chance(matchup) if attacker.fleets.count else 0,
        chance(matchup, realm.tables.event[TREACHERY].amount) if treachery else None,
    )


@lru_cache(maxsize=64)
def queries_of(tables: Tables) -> Grammar[Query]:
    def look_up(name: str) -> CardAnswer:
        return CardAnswer(tables.fate.get(name), tables.war_card.get(name), tables.symbiot_card.get(name))

    forms = [
        Form("CARD <name:any card>", look_up, "What a Fate, War or Symbiot card does.", "CARD Treachery"),
        Form(
            "ODDS [AT|ON|FOR|AGAINST] <planet>",
            OddsAt,
            "Your chances of taking that planet with your sheet, or each rival's if it is yours.",
            "ODDS AT Severus",
        ),
        Form(
            "ODDS FROM <origin:target> AT|ON|TO|AGAINST <planet>",
            OddsAt,
            "The same for one attacker: a House, or whoever holds the first planet.",
            "ODDS FROM Hazat AT Severus",
        ),
        ADVICE,
    ]
    return Grammar([with_own_names(form, tables) for form in forms], slots_of(tables))


QUERIES = queries_of(TABLES)
