"""Other ways in which players put an order. Each is filed as the order that it stands for, and no help lists it."""

from collections.abc import Callable

from engine.forms import Form, OrderError, Redundant
from engine.names import Names, either
from engine.slots import Name, Slot
from games.emperor_wars.actions import Goods
from games.emperor_wars.goods import spelt
from games.emperor_wars.view import View

SYNONYMS = {
    "ACCEPT": "receive",
    "ACQUIRE": "buy, purchase, get, gain",
    "APPOINT": "make, name, assign, put",
    "ATTACK": "launch an attack, launch an assault, make an attack, seize, occupy",
    "AWARD": "give, assign, hand",
    "BUILD": "found, add, commission",
    "BUY": "draw, take",
    "DECLARE": "stage, launch, mount, attempt, start",
    "DISCARD": "get rid of",
    "DONATE": "tithe",
    "OFFER": "donate, tithe",
    "FOR": "in exchange for, in return for",
    "KEEP": "hold on to, hang on to, retain",
    "LEARN": "develop, buy, purchase",
    "REDRAW": "set redraw to",
    "SEND": "move, dispatch, deploy, fly",
    "SPEND": "pay, give, send, put, invest, contribute",
    "VOTE": "support, cast my vote, cast my votes, cast our votes, my vote goes, my votes go",
}
_SPENDING = {"Church": "DONATE", "Guild": "BRIBE", "Research": "RESEARCH", "Intrigue": "BID"}
_INFLUENCE = {"Church influence": "Church", "Guild influence": "Guild", "Guild League": "Guild"}
PARAPHRASE_SLOTS: dict[str, Slot] = {
    "purpose": Name("purpose", Names(_SPENDING, _INFLUENCE)),
    "church": Name("payee", Names(("Church",))),
    "points": Name("points", Names(("Church", "Guild", "Research"), _INFLUENCE | {"RP": "Research"})),
}


def _stands_for(order: str, view: View) -> None:
    raise Redundant(f"Write it as: {order}", order)


def _paraphrase(pattern: str, order: Callable[..., str]) -> Form:
    return Form(pattern, order, "", "", check=_stands_for)


def _with(fleets: int | None) -> str:
    return f" WITH {fleets}" if fleets else ""


def _spend(amount: int, purpose: str) -> str:
    return f"{_SPENDING[purpose]} {amount}"


def _buy(get: Goods, house: str, give: Goods) -> str:
    return f"TRADE {spelt(give)} FOR {spelt(get)} WITH {house}"


def _is_its_planet(attack: dict[str, str], view: View) -> None:
    holder, planet = attack["holder"], attack["planet"]
    held = view.realm.planets_of(holder)
    if not held:
        raise OrderError(f"There is no planet of the {holder} to attack.")
    if planet not in held and (planet or held[1:]):
        fault = f"{planet} is not held by {holder}" if planet else f"{holder} is not a planet"
        raise OrderError(f"{fault}. Name one of its planets: {either(held)}.")
    _stands_for(f"ATTACK {planet or held[0]} WITH {attack['fleets'] or 'ALL'}", view)


def _is_one_card(cards: dict[str, int], view: View) -> None:
    if cards["n"] > 1:
        raise OrderError(f"You may buy one extra card a turn, not {cards['n']}. Write: BUY AN EXTRA FATE CARD")
    _stands_for("BUY CARD", view)


PARAPHRASES = [
    _paraphrase("SEND [<fleets>] TO|AGAINST|AT <planet>", lambda fleets, planet: f"ATTACK {planet}{_with(fleets)}"),
    _paraphrase("SPEND <amount:sum> ON|TO|INTO|FOR <purpose>", _spend),
    _paraphrase("OFFER <amount:sum> TO <church>", lambda amount, church: _spend(amount, church)),
    _paraphrase("ACQUIRE <amount:n> <purpose:points> [POINTS]", _spend),
    _paraphrase("ACQUIRE <get:goods> FROM <house> FOR <give:goods>", _buy),
    _paraphrase("AWARD <post> TO <house>", lambda post, house: f"APPOINT {house} TO {post}"),
    _paraphrase("VOTE [FOR] <house> [FOR|AS] REGENT", lambda house: f"VOTE FOR {house}"),
    # Labelled AT, a planet that is left out would be taken from the position.
    Form("ATTACK <holder> [AGAINST|AT|ON|IN <planet>] [WITH <fleets>]", dict, "", "", check=_is_its_planet),
    Form("BUY <n> [EXTRA] [FATE] CARDS", dict, "", "", check=_is_one_card),
]
