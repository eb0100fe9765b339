"""Other ways in which players put an order. Each is filed as the order that it stands for, or told what to write."""

from collections import Counter
from collections.abc import Sequence

from engine.forms import OrderError, Supply
from engine.paraphrases import misconception, paraphrase
from games.emporex import supplies
from games.emporex.actions import Lot
from games.emporex.units import Pick
from games.emporex.view import View

SYNONYMS = {
    "ALL": "the rest, everything else, everyone else, the whole fleet, my whole fleet, the entire fleet, "
    "my entire fleet",
    "CAPITAL": "new capital, backup capital",
    "MOVE": "ship, carry",
    "NUKES": "nukes fire, nukes only fire, nukes should fire, fire nukes, only fire nukes, only use nukes",
    "SAFE": "hold, hold fire, hold their fire",
    "SHIP": "ships only, only ships, only at ships, only on ships",
    "FREE": "at will, anything, everything",
    "REROLL": "reroll for",
    "MERCENARIES": "mercs",
    "INCOME": "raise income, collect income, increase income, boost income, improve income, generate income, "
    "collect taxes, raise taxes, work on income, work on raising income",
    "DIPLOMACY": "negotiate, conduct diplomacy, free diplomacy",
    "INTRIGUE": "woo, woos, court, steal, win over, intrigue for",
    "SABOTAGE": "blow up, wreck",
    "GOVERN": "rule",
    "PLAN": "strategic planning",
    "LEAD": "take charge of, take command of",
    "DEFAULT": "stop paying, refuse to pay",
    "DISBAND": "get rid of",
    "LOSSES": "lose, sacrifice, take losses on, take losses from",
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
    "pay": "For wages, write: MERCENARIES PAID  or  MERCENARIES UNPAID",
    "trade give": "Houses cannot hand each other units or worlds, and only team-mates can GIVE Solats.",
}
HINTS = {word: hint for words, hint in _HINTS.items() for word in words.split()}


def _steal(view: View, noble: str, ally: str, house: str) -> str:
    if view.allies[ally] != house:
        raise OrderError(f"{ally} is no ally of {house}. Leave the House out, or name one of its allies.")
    return f"NOBLE {noble} INTRIGUE {ally}"


def _start(view: View, n: int, kind: str) -> str:
    if n != 2:
        raise OrderError(f"You start with two free armies. Name both: START {kind}, <kind>")
    return f"START {kind}, {kind}"


def _hold_fire(view: View, nuke: str | None, place: str | None) -> str:
    return f"NUKES SAFE AT {place}" if place else "NUKES SAFE"


def _all_with(view: View, cargo: Sequence[Lot | str], origin: str, to: str) -> str:
    nobles = ", ".join(item for item in cargo if isinstance(item, str))
    meant = "\n".join(f"MOVE {who} FROM {origin} TO {to}" for who in ("ALL", nobles) if who)
    raise OrderError("ALL stands alone, and takes no nobles. They need a line of their own.", meant)


def _all_but(view: View, cargo: Sequence[Lot | str], origin: str, to: str) -> str:
    staying = Counter({item.pick.kind: item.count for item in cargo if isinstance(item, Lot)})
    units = (unit for force in view.own_forces if force.at == origin for unit in force.units or ())
    going = Counter(unit.kind for unit in units if not view.tables.is_fixed(unit)) - staying
    who = ", ".join(str(Lot(count, Pick(kind))) for kind, count in going.items()) if staying else "ALL"
    raise OrderError("ALL takes no exceptions. List what goes.", who and f"MOVE {who} FROM {origin} TO {to}")


_FORCES = Supply("origin", supplies.forces)
PARAPHRASES = (
    paraphrase("HOLD FIRE [WITH <nuke>] [AT <place>]", _hold_fire),
    paraphrase("PUT <noble> IN CHARGE|COMMAND OF <army>", lambda view, noble, army: f"LEAD {noble} {army}"),
    paraphrase("START [WITH] <n> <kind>", _start),
    paraphrase("START [WITH] <one:kind> AND <other:kind>", lambda view, one, other: f"START {one}, {other}"),
    paraphrase("CUT|DISBAND <kinds:kind>... FIRST", lambda view, kinds: f"CUTS {', '.join(kinds)}"),
    paraphrase("MAKE <world> CAPITAL", lambda view, world: f"CAPITAL {world}"),
    paraphrase("MAKE <world> REFUGE", lambda view, world: f"REFUGE {world}"),
    paraphrase("PAY <hirelings>", lambda view, hirelings: "MERCENARIES PAID"),
    paraphrase("DEFAULT [ON] <hirelings>", lambda view, hirelings: "MERCENARIES UNPAID"),
    paraphrase("<noble> INTRIGUE <ally> FROM <house>", _steal),
    misconception(
        "NUKE <world>",
        "Move a nuke there, and say how it fires: NUKES FREE AT {world}  or, if no army holds it,  BOMBARD {world}",
    ),
    paraphrase("MOVE ALL BUT <cargo:n unit | noble>... FROM <origin:place> TO <to:place>", _all_but, _FORCES),
    paraphrase("MOVE ALL WITH <cargo:n unit | noble>... FROM <origin:place> TO <to:place>", _all_with, _FORCES),
)
