"""The two worked examples of the rules, as mails and dice, for tests with and without the host."""

from typing import NamedTuple


class Example(NamedTuple):
    seats: tuple[str, ...]
    mails: tuple[tuple[str, str], ...]  # (seat, body) in turn; only the last one rolls
    dice: dict[str, list[int]]  # for ScriptedDice
    shown: tuple[str, ...]  # in every seat's text of the last post, once its white space is collapsed


GORGOOL = Example(
    seats=("Narrator", "Gorgool"),
    mails=(
        ("Gorgool", "/character Gorgool, a bard\n/characteristics Wits 6\n/skills Perform (lute) 7\n"),
        ("Narrator", "The Hawkwood guests fall silent.\n\n/call Gorgool for Wits + Perform (lute) -4\n"),
        ("Gorgool", "Gorgool makes up an epic about his host.\n\n/roll\n"),
    ),
    dice={"goal": [8]},
    shown=(
        "Goal: Wits 6 + Perform (lute) 7 - 4 as called = 9.",
        "Rolled 8. Success: 2 victory points (Pretty good).",
    ),
)

FELIX = Example(
    seats=("Narrator", "Felix"),
    mails=(
        ("Felix", "/character Felix Decados\n/characteristics Dexterity 6\n/skills Melee 7\n/weapons rapier\n"),
        ("Narrator", "A lord of House Hazat smirks, and draws.\n\n/npc Estaban de Aragon\n/vitality 10\n"),
        ("Felix", "Felix thrusts.\n\n/attack Estaban with rapier\n"),
    ),
    dice={"goal": [10], "damage": [9, 13, 16, 2, 6, 19, 7, 1]},
    shown=(
        "Goal: Dexterity 6 + Melee 7 = 13.",
        "Rolled 10. Success: 3 victory points (Good job).",
        "Damage dice: 5 + 3 bonus = 8",
        "Rolled 9, 13, 16, 2, 6, 19, 7, 1: 6 damage points.",
    ),
)

EXAMPLES = {"Gorgool": GORGOOL, "Felix": FELIX}
