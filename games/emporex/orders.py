"""Every order's form. The parser, HELP and the rulebook's reference all come from this list."""

from functools import lru_cache
from typing import get_args

from engine.forms import Form, Order, Problem, Supply
from engine.grammar import LONGEST_ORDER, Grammar
from engine.lines import Line
from engine.slots import Name
from engine.truces import truce_forms, truce_slots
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
    Give,
    Lead,
    Lot,
    Move,
    Posture,
    Setting,
    Start,
    Upgrade,
)
from games.emporex.house_rules import tables_under
from games.emporex.paraphrases import HINTS, PARAPHRASES, SYNONYMS
from games.emporex.slots import noble_names, slots_under
from games.emporex.tables import Tables
from games.emporex.units import NUKE, Pick
from games.emporex.view import View


def _forms(tables: Tables) -> tuple[Form, ...]:
    it, numbers, envoys = tables.sample, tables.numbers, "".join(tables.worlds_with["diplomacy"][:1])
    return (
        Form(
            "BUILD|BUY|RECRUIT [<n>] <unit:kind> AT|ON|IN|FOR <world>",
            Build,
            f"Buy units, which can move at once. A homeworld makes {numbers.homeworld_slots} a turn "
            f"and any other world {numbers.world_slots}.",
            f"BUILD 2 {it.army} AT {it.house}",
            {"n": 1},
            supply=Supply("world", supplies.for_sale),
        ),
        Form(
            "MOVE ALL|EVERYTHING FROM <origin:place> TO <to:place>",
            Move,
            "Send every ship there, with the best armies, and nukes if there is room. It leaves nobles on their world.",
            f"MOVE ALL FROM {it.house} TO {it.world}",
            check=checks.check_move,
            supply=Supply("origin", supplies.forces),
        ),
        Form(
            "MOVE <cargo:n unit | noble>... FROM <origin:place> TO <to:place>",
            Move,
            f"Jump up to {numbers.jump_range} hexes, to settle or to attack. The ships that are needed go along.",
            f"MOVE {Lot(2, Pick(it.army))}, {it.noble} FROM {it.house} TO {it.world}",
            check=checks.check_move,
            supply=Supply("origin", supplies.forces),
        ),
        Form(
            "[NOBLE] <actor:noble> <duty:action>",
            Assign,
            "A noble's action: INCOME, GOVERN, DIPLOMACY, INTRIGUE, ASSASSINATE, SABOTAGE, PLAN, FOCUS or REST.",
            f"NOBLE {it.noble} DIPLOMACY {it.world}",
            check=checks.check_noble,
        ),
        Form(
            "ALLY <actor:ally> <duty:action>",
            Assign,
            "An ally's action. One that may take any may also RECRUIT; its INCOME, GOVERN and FOCUS take AT <world>.",
            f"ALLY {it.ally} DIPLOMACY {it.other_world}",
            check=checks.check_ally,
        ),
        Form(
            "WORLD <actor:your world> <duty:action>",
            Assign,
            f"The free try at Diplomacy that {envoys} gives its owner.",
            f"WORLD {envoys} DIPLOMACY {it.other_world}",
            check=checks.check_pyreen,
        ),
        Form(
            "NUKES|NUKE [<n>] <mode:SAFE|SHIP|FREE> [AGAINST <against:house>] [AT <at:place>]",
            Posture,
            "Standing: hold fire, fire on ships, or fire on anything. Name the system that they end their move in.",
            f"NUKES SHIP AT {it.house}",
        ),
        Form(
            "BOMBARD <world> [WITH <n:nukes>]",
            Bombard,
            "Fire nukes that you have there on a rival's world that no army holds.",
            f"BOMBARD {it.world} WITH 1",
            {"n": 1},
        ),
        Form(
            "LEAD <noble> <unit:army>", Lead, "Standing: the army that a noble commands.", f"LEAD {it.noble} {it.elite}"
        ),
        Form(
            "UPGRADE [<n>] <unit:army> AT|ON <world>",
            Upgrade,
            "With an ally that upgrades, pay an army's price again for one more die.",
            f"UPGRADE 1 {it.army} AT {it.house}",
            {"n": 1},
            check=checks.check_upgrade,
            supply=Supply("world", supplies.forces),
        ),
        Form(
            "ABANDON <world> [<troops:DISBAND|NEUTRAL>]",
            Abandon,
            "Give up a world. Troops left on it disband or turn neutral.",
            f"ABANDON {it.world} NEUTRAL",
            {"troops": "NEUTRAL"},
        ),
        Form(
            "DISBAND [<n>] <unit> AT|ON <place>",
            Disband,
            "Dismiss units before upkeep is paid.",
            f"DISBAND 1 {it.army} AT {it.house}",
            {"n": 1},
            supply=Supply("place", supplies.forces),
        ),
        Form(
            "LOSSES <unit>...",
            lambda unit: Setting("losses", unit),
            "Standing: which armies die first.",
            f"LOSSES {it.levy}, {it.army}",
        ),
        Form(
            "CUTS <unit>...",
            lambda unit: Setting("cuts", unit),
            "Standing: which units go when upkeep cannot be paid.",
            f"CUTS {NUKE}, {it.army}",
        ),
        Form(
            "TARGET <house>...",
            lambda house: Setting("targets", house),
            "Standing: whom to fire on when you face several enemies.",
            f"TARGET {it.rival}",
        ),
        Form(
            "MERCENARIES <pay:PAID|UNPAID>",
            lambda pay: Setting("pay_mercenaries", pay == "PAID"),
            "Standing: whether to pay the armies that take a wage. Unpaid, they do not fight.",
            "MERCENARIES UNPAID",
        ),
        Form(
            "REROLL <what:RECRUIT | BATTLE | noble | ally>",
            lambda what: Setting("reroll", what),
            "Standing: which failed die an Artifact rolls again.",
            "REROLL BATTLE",
        ),
        Form(
            "REFUGE <world>",
            lambda world: Setting("refuge", world),
            "Standing: where to flee when several of your worlds are equally near.",
            f"REFUGE {it.world}",
        ),
        Form(
            "CAPITAL <world>",
            lambda world: Setting("capital", world),
            "Standing: your capital while your homeworld is lost.",
            f"CAPITAL {it.world}",
        ),
        Form("CANCEL <what:verb | noble | ally>", Cancel, "Put a standing order back to its default.", "CANCEL NUKES"),
        Form(
            "START <first:kind>, <second:kind>",
            Start,
            "Turn 1 only: choose your two free armies from your homeworld's own kinds.",
            f"START {it.elite}, {it.elite}",
            check=checks.check_start,
        ),
    )


def _give(tables: Tables) -> Form:
    return Form(
        "GIVE <n:Solats> TO <house:team-mate>",
        Give,
        "Hand Solats to a team-mate, after upkeep and in time for its building.",
        f"GIVE 5 TO {tables.sample.rival}",
        check=checks.check_give,
    )


class _Orders(Grammar[Action]):
    def read_freely(self, view: View, line: Line) -> Order[Action] | Problem | None:
        return super().read_freely(view, line) or self._misnamed_actor(view, line)

    @staticmethod
    def _misnamed_actor(view: View, line: Line) -> Problem | None:
        """A noble's order needs no verb, so one with the name wrong would otherwise pass for chat."""
        slots, words = slots_under(view.options.house_rules), line.text[:LONGEST_ORDER].split()
        for split in range(1, min(len(words), 5)):
            actor, action = " ".join(words[:split]), words[split].upper()
            if action not in get_args(DutyName):
                continue
            if ally := slots["ally"].read(tuple(words[:split]), view):
                return Problem(line.number, line.text, f"Start an ally's order with ALLY: ALLY {ally[0]} <action>")
            if world := slots["your world"].read((actor,), view):
                return Problem(line.number, line.text, f"Write it as: WORLD {world[0]} DIPLOMACY <world>")
            if split == 1 and noble_names(view.tables).suggest(actor):
                return Problem(line.number, line.text, slots["noble"].fault((actor,), view).message)
        return None


@lru_cache(maxsize=64)
def grammar_under(house_rules: str, teams: bool) -> Grammar[Action]:
    """It has no form for what the game lacks."""
    tables = tables_under(house_rules)
    needs = {
        "ALLY": any(ally.action for ally in tables.allies.values()),
        "WORLD": bool(tables.worlds_with["diplomacy"]),
        "UPGRADE": bool(tables.allies_with["upgrades"]),
    }
    forms = [form for form in _forms(tables) if needs.get(form.pattern.split()[0], True)]
    return _Orders(
        [*forms, *[_give(tables)] * teams, *truce_forms(lambda view: view.rivals, tables.sample.rival), *PARAPHRASES],
        slots_under(house_rules) | truce_slots(Name("rival House", lambda view: view.houses)),
        HINTS,
        synonyms=SYNONYMS,
        nicknames=supplies.nicknames,
        rivals=lambda view: [house for house in view.houses if house != view.seat],
    )


GRAMMAR = grammar_under("", False)  # the standard game's
