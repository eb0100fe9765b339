"""Why the parser turns a line away. It reads only the House's view, so no message can give away a secret."""

from engine.forms import OrderError
from engine.names import either
from games.emperor_wars.actions import (
    Action,
    Appoint,
    Attack,
    Bid,
    BuildCities,
    BuildFleets,
    BuyCard,
    BuyInfluence,
    Coup,
    Discard,
    Goods,
    Instruct,
    Learn,
    Play,
    Purge,
    Research,
    Trade,
)
from games.emperor_wars.legality import (
    Bar,
    bar_to_city,
    bar_to_coup,
    bar_to_influence,
    bar_to_play,
    bar_to_purge,
    bar_to_rival,
    bar_to_target,
    bar_to_tech,
    bar_to_transfer,
)
from games.emperor_wars.slots import NOTHING
from games.emperor_wars.tables import DIPLOMACY
from games.emperor_wars.view import View

_CAMPAIGN = (Discard, Bid, Play, BuildCities, Research, Learn, BuildFleets, Attack, Purge)
_COURT = (Trade, BuyInfluence, Coup, BuyCard)
_MESSAGES: dict[Bar, str] = {
    "not_in_hand": "{card} is not in your hand, which holds {hand}.",
    "within_limit": "You hold no more than the limit of {limit}, so there is nothing to discard.",
    "undiscovered": "{name} is still in the planet deck. Choose a planet that your report lists.",
    "not_yours": "You do not hold {name}. Choose a planet of your own.",
    "already_yours": "{name} is your own planet. Choose another.",
    "megacity": "{name} is a Megacity, and has no room for more cities.",
    "known_tech": "You already have {card}, and no House has a technology twice.",
    "yourself": "Name a House other than your own.",
    "target_out": "{name} has been eliminated. Name another House.",
    "no_scepter": "{name} has no scepter. Name another House.",
    "lacks_tech": "{name} does not have that technology. Your report lists each House's.",
    "cannot_rebel": "{name} cannot rebel. Choose a rival House's planet other than Byzantium II and Stigmata.",
    "no_planets_left": "The planet deck is empty, so {card} would find nothing.",
    "excommunicated": "You are excommunicated, and can gain no Church influence until the ban ends.",
    "stigmata": "Stigmata goes with its ministry, and can be attacked only while Symbiots hold it.",
    "vacant_throne": "Byzantium II can be attacked only while a House holds it.",
    "no_fleets": "The fleets for that have been lost, and return at the next vote.",
    "not_minister": "Only the Minister of the Stigmata Fleet can order it out. To use your own fleets, ATTACK.",
    "not_symbiot": "Symbiots do not hold {name}. Choose one of their planets.",
    "not_regent": "Only the sitting Regent can declare a coup.",
    "already_rogue": "You are already a rogue Regent. Hold Byzantium II.",
    "not_held": "{name} cannot give all of that. A House trades only what it holds now, and no ministry's fleets.",
    "office_planet": "Byzantium II and Stigmata go with their offices, and cannot be traded.",
    "last_planet": "{name} cannot trade away its last planet.",
    "taker_knows_tech": "No House has a technology twice, and the one that would receive this has it already.",
    "taker_excommunicated": "An excommunicated House cannot receive Church influence.",
}


def _refuse(bar: Bar | None, view: View, name: str | None = None, card: str = "") -> None:
    if bar:
        hand, limit = either(view.hand, "and") or "no cards", view.tables.rules.hand_limit
        raise OrderError(_MESSAGES[bar].format(name=name, card=card, hand=hand, limit=limit))


def _in_hand(cards: tuple[str, ...], view: View) -> None:
    for card in cards:
        _refuse(None if card in view.hand else "not_in_hand", view, card=card)


def check(action: Action, view: View) -> None:
    """Each line is judged alone. What depends on other lines, money above all, is left to the forecast."""
    _check_round(action, view)
    realm, house = view.realm, view.house
    match action:
        case Discard(cards):
            _in_hand(cards, view)
            _check_list(cards, view)
            _refuse("within_limit" if len(view.hand) <= view.tables.rules.hand_limit else None, view)
        case Bid(amount) if amount > realm.budget(house):
            raise OrderError(f"After production and upkeep you will have {realm.budget(house)} FB. Bid no more.")
        case Play():
            _check_play(action, view)
        case BuildCities(count, planet):
            _refuse(bar_to_city(realm, house, planet), view, planet)
            if count > (room := realm.planets[planet].room):
                raise OrderError(f"{planet} has room for {room} more, and then becomes a Megacity.")
        case Learn(tech):
            _refuse(bar_to_tech(realm, house, view.hand, tech), view, card=tech)
        case Attack(str(planet)):
            # A House with no fleet may still order an attack: it can build one first.
            check_target(view, planet)
        case Purge(planet):
            _refuse(bar_to_purge(realm, house, planet), view, planet)
        case Trade(partner, give, get):
            _refuse(bar_to_rival(realm, house, partner), view, partner)
            _in_hand(give.cards, view)
            _check_goods(house, partner, give, view)
            _check_goods(partner, house, get, view)
        case BuyInfluence(faction):
            _refuse(bar_to_influence(realm, house, faction), view)
        case Coup():
            _refuse(bar_to_coup(realm, house), view)
        case Appoint(houses):
            _check_list(houses, view, rivals=True)
        case Instruct(verb, tuple(names)):
            _check_list(names, view, rivals=verb == "target")


def check_target(view: View, planet: str) -> None:
    _refuse(bar_to_target(view.realm, view.house, planet), view, planet)


def _check_round(action: Action, view: View) -> None:
    realm = view.realm
    if view.seat not in realm.living:
        raise OrderError("Only a House that is still in the game gives orders.")
    if realm.round == "Court" and isinstance(action, _CAMPAIGN):
        raise OrderError(f"That is an order for a Campaign, and this is Court {realm.turn}. Send it next round.")
    if realm.round == "Campaign" and isinstance(action, _COURT):
        raise OrderError(f"That is an order for a Court, and this is Campaign {realm.turn}. Send it next round.")


def _check_goods(giver: str, taker: str, goods: Goods, view: View) -> None:
    _refuse(bar_to_transfer(view.realm, giver, taker, goods), view, giver)


def _check_list(names: tuple[str, ...], view: View, rivals: bool = False) -> None:
    if len(set(names)) < len(names):
        raise OrderError("That names the same one twice. Name each once.")
    if NOTHING in names and len(names) > 1:
        raise OrderError(f"Write {NOTHING} alone, or leave it out.")
    for name in names:
        if name in view.realm.houses and (rivals or name != view.house):
            _refuse(bar_to_rival(view.realm, view.house, name), view, name)


def _check_play(play: Play, view: View) -> None:
    _in_hand((play.card,), view)
    if play.card in view.tables.tech:
        raise OrderError(f"{play.card} is a technology. Write: LEARN {play.card}", f"LEARN {play.card}")
    if play.card == DIPLOMACY:
        raise OrderError("Diplomacy plays itself against an event aimed at you. To choose which events, use NEGATE.")
    card = view.tables.event[play.card]
    named = None if play.target is None else "house" if play.target in view.realm.houses else "planet"
    if named != card.on or (play.tech is not None) != (card.effect == "inquisition"):
        ending = (f" ON <{card.on}>" if card.on else "") + (" FOR <tech>" if card.effect == "inquisition" else "")
        aside = "TARGET, not PLAY, says whom your intrigues fall on. " if card.effect == "intrigue" else ""
        raise OrderError(f"{aside}Write it as: PLAY {card.name}{ending}")
    _refuse(bar_to_play(view.realm, view.house, view.hand, play), view, play.target, play.card)
