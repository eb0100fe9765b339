"""Other ways in which players put an order. Each is filed as the order that it stands for, or told what to write."""

from collections.abc import Callable
from typing import Any

from engine.forms import Form, OrderError, Redundant
from games.emporex.view import View

SYNONYMS = {
    "MOVE": "ship, carry",
    "NUKES": "nukes fire, fire nukes, use nukes, use my nukes, only use nukes, only fire nukes, set my nukes, "
    "set all nukes, set the nukes, put nukes, put my nukes, put all nukes, keep nukes, keep my nukes, keep the nukes",
    "SAFE": "hold, hold fire, hold their fire",
    "FREE": "at will",
    "INCOME": "raise income, collect income, increase income, boost income, improve income, generate income, "
    "collect taxes, raise taxes, work on income, work on raising income",
    "DIPLOMACY": "negotiate, conduct diplomacy",
    "INTRIGUE": "woo, woos, court, steal, win over",
    "SABOTAGE": "blow up, wreck",
    "GOVERN": "rule",
    "PLAN": "strategic planning",
    "LEAD": "take charge of, take command of",
    "DISBAND": "get rid of",
    "LOSSES": "lose, sacrifice",
    "TARGET": "shoot, shoot at, aim at, fire on, fire at, concentrate fire on",
}

_HINTS = {
    "load unload embark land": "Ships load and unload by themselves. Write: MOVE <units> FROM <place> TO <place>",
    "defend garrison": "Units that stay where they are defend by themselves, and need no order.",
    "retreat flee": "No army leaves a battle. To leave before one, write: MOVE ALL FROM <place> TO <place>",
    "fire launch bomb": "Nukes fire by standing order. Write: NUKES FREE AT <place>  or  BOMBARD <world>",
    "assassinate diplomacy intrigue sabotage income govern focus": (
        "Say who acts: NOBLE <noble> <action>  or  ALLY <ally> <action>"
    ),
    "lose sacrifice": "To say who dies first, write: LOSSES <unit>, <unit>",
    "pay": "For wages, write: MERCENARIES PAID  or  MERCENARIES UNPAID",
    "trade give": "Houses cannot hand each other units or worlds, and only team-mates can GIVE Solats.",
}
HINTS = {word: hint for words, hint in _HINTS.items() for word in words.split()}


def _stands_for(order: str, view: View) -> None:
    raise Redundant(f"Write it as: {order}", order)


def _refuse(remedy: str, view: View) -> None:
    raise OrderError(remedy)


def _paraphrase(pattern: str, order: Callable[..., str]) -> Form:
    return Form(pattern, order, "", "", check=_stands_for)


def _misconception(pattern: str, remedy: Callable[..., str]) -> Form:
    return Form(pattern, remedy, "", "", check=_refuse)


def _is_its_ally(intrigue: dict[str, Any], view: View) -> None:
    ally, house = intrigue["ally"], intrigue["house"]
    if view.allies[ally] != house:
        raise OrderError(f"{ally} is no ally of {house}. Leave the House out, or name one of its allies.")
    _stands_for(f"NOBLE {intrigue['noble']} INTRIGUE {ally}", view)


PARAPHRASES = (
    _paraphrase(
        "HOLD FIRE [WITH <nuke>] [AT <place>]", lambda nuke, place: f"NUKES SAFE{f' AT {place}' * bool(place)}"
    ),
    _paraphrase("PUT <noble> IN CHARGE|COMMAND OF <army>", lambda noble, army: f"LEAD {noble} {army}"),
    _paraphrase("PAY <hirelings>", lambda hirelings: "MERCENARIES PAID"),
    _paraphrase("STOP PAYING <hirelings>", lambda hirelings: "MERCENARIES UNPAID"),
    Form("<noble> INTRIGUE <ally> FROM <house>", dict, "", "", check=_is_its_ally),
    _misconception(
        "NUKE <world>",
        lambda world: (
            f"Move a nuke there, and say how it fires: NUKES FREE AT {world}  or, if no army holds it,  BOMBARD {world}"
        ),
    ),
    _misconception(
        "MOVE ALL BUT <cargo:n unit | noble>... [FROM <origin:place>] TO <to:place>",
        lambda cargo, origin, to: f"ALL takes no exceptions. List what goes: MOVE <units> FROM <place> TO {to}",
    ),
)
