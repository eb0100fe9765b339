"""Every order's form. The parser, HELP and the rulebook's reference all come from this list."""

from typing import get_args

from engine.forms import Supply
from engine.grammar import LONGEST_ORDER, Form, Grammar, Order, Problem
from engine.lines import Line
from games.emporex import checks, supplies
from games.emporex.actions import (
    Abandon,
    Action,
    Assign,
    Bombard,
    Build,
    Cancel,
    Disband,
    DutyName,
    Lead,
    Move,
    Posture,
    Setting,
    Start,
    Upgrade,
)
from games.emporex.slots import NOBLE_NAMES, SLOTS
from games.emporex.view import View

FORMS = (
    Form(
        "BUILD|BUY|RECRUIT [<n>] <unit:kind> AT|ON|IN <world>",
        Build,
        "Buy units. A homeworld makes two a turn and any other world one. They can move at once.",
        "BUILD 2 House Troops AT Lortran",
        {"n": 1},
        supply=Supply("world", supplies.for_sale),
    ),
    Form(
        "MOVE ALL|EVERYTHING FROM <origin:place> TO <to:place>",
        Move,
        "Send every ship there, with the best armies, and nukes if there is room. It leaves nobles on their world.",
        "MOVE ALL FROM Lortran TO Mox",
        check=checks.check_move,
        supply=Supply("origin", supplies.forces),
    ),
    Form(
        "MOVE <cargo:n unit | noble>... FROM <origin:place> TO <to:place>",
        Move,
        "Jump up to 3 hexes, to settle or to attack. The ships that are needed go along.",
        "MOVE 2 House Troops, Mara FROM Lortran TO Mox",
        check=checks.check_move,
        supply=Supply("origin", supplies.forces),
    ),
    Form(
        "[NOBLE] <actor:noble> <duty:action>",
        Assign,
        "A noble's action: INCOME, GOVERN, DIPLOMACY, INTRIGUE, ASSASSINATE, SABOTAGE, PLAN, FOCUS or REST.",
        "NOBLE Mara DIPLOMACY Mox",
        check=checks.check_noble,
    ),
    Form(
        "ALLY <actor:ally> <duty:action>",
        Assign,
        "An ally's action. The Aristocracy may take any, or RECRUIT; its INCOME, GOVERN and FOCUS take AT <world>.",
        "ALLY Colonial Council DIPLOMACY Eden",
        check=checks.check_ally,
    ),
    Form(
        "WORLD <actor:Pyreen> <duty:action>",
        Assign,
        "The free try at Diplomacy that Pyreen gives its owner.",
        "WORLD Pyreen DIPLOMACY Eden",
        check=checks.check_pyreen,
    ),
    Form(
        "NUKES|NUKE [<n>] <mode:SAFE|SHIP|FREE> [AGAINST <against:house>] [AT <at:place>]",
        Posture,
        "Standing: hold fire, fire on ships, or fire on anything. Name the system that they end their move in.",
        "NUKES SHIP AT Lortran",
    ),
    Form(
        "BOMBARD <world> [WITH <n>]",
        Bombard,
        "Fire nukes that you have there on a rival's world that no army holds.",
        "BOMBARD Mox WITH 1",
        {"n": 1},
    ),
    Form("LEAD <noble> <unit:army>", Lead, "Standing: the army that a noble commands.", "LEAD Mara Psychic Veterans"),
    Form(
        "UPGRADE [<n>] <unit:army> AT|ON <world>",
        Upgrade,
        "With the Brotherhood of Machines, pay an army's price again for one more die.",
        "UPGRADE 1 House Troops AT Lortran",
        {"n": 1},
        check=checks.check_upgrade,
        supply=Supply("world", supplies.forces),
    ),
    Form(
        "ABANDON <world> [<troops:DISBAND|NEUTRAL>]",
        Abandon,
        "Give up a world. Troops left on it disband or turn neutral.",
        "ABANDON Mox NEUTRAL",
        {"troops": "NEUTRAL"},
    ),
    Form(
        "DISBAND [<n>] <unit> AT|ON <place>",
        Disband,
        "Dismiss units before upkeep is paid.",
        "DISBAND 1 House Troops AT Lortran",
        {"n": 1},
        supply=Supply("place", supplies.forces),
    ),
    Form(
        "LOSSES <unit>...",
        lambda unit: Setting("losses", unit),
        "Standing: which armies die first.",
        "LOSSES Clone Soldiers, House Troops",
    ),
    Form(
        "CUTS <unit>...",
        lambda unit: Setting("cuts", unit),
        "Standing: which units go when upkeep cannot be paid.",
        "CUTS Nuclear Arsenal, House Troops",
    ),
    Form(
        "TARGET <house>...",
        lambda house: Setting("targets", house),
        "Standing: whom to fire on when you face several enemies.",
        "TARGET Gurati",
    ),
    Form(
        "MERCENARIES <pay:PAID|UNPAID>",
        lambda pay: Setting("pay_mercenaries", pay == "PAID"),
        "Standing: whether to pay Mercenaries. Unpaid, they do not fight.",
        "MERCENARIES UNPAID",
    ),
    Form(
        "REROLL <what:RECRUIT | BATTLE | noble | ally>",
        lambda what: Setting("reroll", what),
        "Standing: which failed die a Progenitor Artifact rolls again.",
        "REROLL BATTLE",
    ),
    Form(
        "REFUGE <world>",
        lambda world: Setting("refuge", world),
        "Standing: where to flee when several of your worlds are equally near.",
        "REFUGE Mox",
    ),
    Form(
        "CAPITAL <world>",
        lambda world: Setting("capital", world),
        "Standing: your capital while your homeworld is lost.",
        "CAPITAL Mox",
    ),
    Form("CANCEL <what:verb | noble | ally>", Cancel, "Put a standing order back to its default.", "CANCEL NUKES"),
    Form(
        "START <first:kind>, <second:kind>",
        Start,
        "Turn 1 only: choose your two free armies from your homeworld's own kinds.",
        "START Psychic Veterans, Psychic Veterans",
        check=checks.check_start,
    ),
)

_HINTS = {
    "attack invade conquer capture colonise colonize jump fly send transport": (
        "To go somewhere, or to attack it, write: MOVE 2 House Troops FROM <place> TO <place>"
    ),
    "load unload embark land": "Ships load and unload by themselves. Write: MOVE <units> FROM <place> TO <place>",
    "defend garrison": "Units that stay where they are defend by themselves, and need no order.",
    "retreat flee": "No army leaves a battle. To leave before one, write: MOVE ALL FROM <place> TO <place>",
    "hire train produce purchase": "To get units, write: BUILD 1 <unit> AT <world>",
    "fire launch bomb": "Nukes fire by standing order. Write: NUKES FREE AT <place>  or  BOMBARD <world>",
    "assassinate diplomacy intrigue sabotage income govern focus": (
        "Say who acts: NOBLE <noble> <action>  or  ALLY <ally> <action>"
    ),
    "trade transfer": "Houses cannot hand each other Solats, units or worlds.",
}


_SYNONYMS = {
    "NUKES": "nukes fire, fire nukes",
    "INCOME": "raise income, collect income, increase income, boost income, improve income, generate income",
    "DIPLOMACY": "negotiate, conduct diplomacy",
    "INTRIGUE": "woo, court",
    "GOVERN": "rule",
}


class _Orders(Grammar[Action]):
    def read_freely(self, view: View, line: Line) -> Order[Action] | Problem | None:
        return super().read_freely(view, line) or self._misnamed_actor(view, line)

    @staticmethod
    def _misnamed_actor(view: View, line: Line) -> Problem | None:
        """A noble's order needs no verb, so one with the name wrong would otherwise pass for chat."""
        words = line.text[:LONGEST_ORDER].split()
        for split in range(1, min(len(words), 5)):
            actor, action = " ".join(words[:split]), words[split].upper()
            if action not in get_args(DutyName):
                continue
            if ally := SLOTS["ally"].read(tuple(words[:split]), view):
                return Problem(line.number, line.text, f"Start an ally's order with ALLY: ALLY {ally[0]} <action>")
            if SLOTS["Pyreen"].read((actor,), view):
                return Problem(line.number, line.text, "Write it as: WORLD Pyreen DIPLOMACY <world>")
            if split == 1 and NOBLE_NAMES.suggest(actor):
                return Problem(line.number, line.text, SLOTS["noble"].fault((actor,), view).message)
        return None


GRAMMAR = _Orders(
    FORMS,
    SLOTS,
    {word: hint for words, hint in _HINTS.items() for word in words.split()},
    synonyms=_SYNONYMS,
    nicknames=supplies.nicknames,
)
