"""Every command's form. Players write a slash before each."""

from functools import lru_cache, partial
from typing import get_args

from msgspec.structs import replace

from engine.forms import Form
from engine.grammar import Grammar
from engine.names import Names
from engine.slots import Name, Number, Several, Slot, Text
from games.fading_suns import actions as do
from games.fading_suns import slots
from games.fading_suns.state import MOST_COST, MOST_POINTS, Kind
from games.fading_suns.tables import Tables, tables_of

_FOR = "[FOR <character>]"


def _slots(tables: Tables) -> dict[str, Slot]:
    return {
        "character": slots.CharacterName(tables),
        "target": slots.OneName(),
        "name": slots.OneName(),
        "characters": slots.NameList(),
        "seats": slots.NameList(),
        "new name": slots.NewName(),
        "levels": Several(slots.TraitLevel(tables)),
        "weapons": Several(slots.WeaponDice(tables)),
        "traits": slots.Sum(tables.example('a sum of traits, such as "Wits + Perform (lute) -4"')),
        "weapon": slots.Sum("a weapon on the sheet"),
        "goal": slots.BareGoal(),
        "dice": slots.PlainDice(tables),
        "kind": Name("kind of trait", Names(get_args(Kind))),
        "title": Text(80),
        "words": Text(tables.limits.letters),
        "n": Number(1, tables.limits.damage_dice),
        "level": Number(0, tables.limits.level),
        "total": Number(1, 999),
        "points": Number(1, 999),
        "award": Number(-999, 999),
        "budget": Number(0, MOST_POINTS),
        "cost": Number(0, MOST_COST),
    }


_SHEETS = [
    Form(
        "CHARACTER <persona:new name>",
        do.NameCharacter,
        "make or rename your character; a description may follow a comma",
        "character Felix Decados, a duellist",
    ),
    Form(
        f"CHARACTERISTICS|CHARACTERISTIC|STATS <traits:levels> {_FOR}",
        partial(do.SetTraits, "characteristic"),
        "buy characteristics",
        "characteristics Dexterity 6, Wits 5",
    ),
    Form(
        f"SKILLS|SKILL <traits:levels> {_FOR}",
        partial(do.SetTraits, "skill"),
        "buy skills",
        "skills Melee 7, Perform (lute) 3",
    ),
    Form(
        f"POWERS|POWER <traits:levels> {_FOR}",
        partial(do.SetTraits, "power"),
        "buy psychic powers",
        "powers Mind Sight 3",
    ),
    Form(f"WEAPONS|WEAPON <weapons> {_FOR}", do.SetWeapons, "carry weapons, with their dice", "weapons rapier, axe 6"),
    Form(f"ARMOUR|ARMOR <n:level> {_FOR}", partial(do.SetDefence, "armour"), "damage that armour stops", "armour 2"),
    Form(f"SHIELD <n:level> {_FOR}", partial(do.SetDefence, "shield"), "damage that a shield stops", "shield 3"),
    Form(f"VITALITY <n:total> {_FOR}", partial(do.SetDefence, "vitality"), "Vitality when unhurt", "vitality 10"),
    Form(f"DROP <name> {_FOR}", do.Drop, "take a trait or a weapon off the sheet", "drop rapier"),
]
_ROLLS = [
    Form(f"ROLL {_FOR}", do.RollGoal, "make the roll that the narrator called for", "roll"),
    Form("ROLL <dice>", do.RollDice, "roll plain dice", "roll 3d6+2"),
    Form("ROLL [AGAINST] <number:goal>", do.RollBareGoal, "narrator: roll for the surroundings", "roll against 12"),
    Form(f"ROLL <goal:traits> {_FOR}", do.RollGoal, "make a goal roll", "roll Wits + Perform (lute) -4"),
    Form(
        f"AID <aided:target> WITH|USING <goal:traits> {_FOR}",
        do.RollAid,
        "add your victory points to someone's next goal",
        "aid Felix with Wits + Perform (lute)",
    ),
    Form(
        f"ATTACK [<target>] WITH <weapon> [USING <goal:traits>] [PULL <pull:n>] {_FOR}",
        do.Attack,
        "roll to hit, and then damage; if you carry one weapon, you need not name it",
        "attack Estaban with rapier",
    ),
    Form(f"DONE {_FOR}", do.Done, "in a round, take your turn with no roll", "done"),
]
_NARRATING = [
    Form(
        "CALL [ON] [<characters>] FOR <goal:traits>",
        do.CallFor,
        "narrator: ask some characters, or everyone, for a roll",
        "call Felix for Wits + Melee -2",
    ),
    Form("CANCEL <character>", do.Cancel, "narrator: withdraw waiting calls and aid", "cancel Felix"),
    Form(
        "DAMAGE <n> [DICE|DIE] [TO <character>]", do.RollDamage, "narrator: roll damage dice", "damage 4 dice to Felix"
    ),
    Form("WOUND <character> [<by:BY>] <points>", do.Wound, "narrator: take Vitality, past any armour", "wound Felix 2"),
    Form("HEAL <character> [<by:BY>] <points>", do.Heal, "narrator: give Vitality back", "heal Felix 2"),
    Form("NPC <persona:new name>", do.MakeNpc, "narrator: make a non-player character", "npc Brother Ode, a spy"),
    Form("RENAME <character> TO <persona:new name>", do.Rename, "narrator: rename anyone", "rename Estaban to Esteban"),
    Form("REVEAL <character>", do.Reveal, "narrator: open a sheet to everyone", "reveal Estaban"),
    Form("REMOVE <character>", do.Remove, "narrator: take a character out of the cast", "remove Estaban"),
    Form("SCENE <title>", do.BeginScene, "narrator: begin a scene", "scene The Hawkwood soiree"),
    Form("ROUND [<characters>]", do.OpenRound, "narrator: open a round of combat", "round everyone, Estaban"),
    Form("ENDCOMBAT", do.EndCombat, "narrator, in a round: end the fight", "endcombat"),
    Form("NUDGE [<seats>]", do.Nudge, "narrator: remind these players, or all who are awaited", "nudge Felix"),
    Form("BUDGET <points:budget>", do.SetBudget, "narrator: set every player's points", "budget 140"),
    Form(
        "COST <kind> <points:cost>",
        do.SetCost,
        "narrator: price a level of characteristics, skills or powers",
        "cost skills 2",
    ),
    Form(
        "AWARD <character> [<by:BY>] <points:award>",
        do.Award,
        "narrator: give one character more points",
        "award Felix 5",
    ),
]
_DEEDS = [*_SHEETS, *_ROLLS, *_NARRATING]


def _secret(command: do.Action | None) -> do.Action:
    return do.Whisper(()) if command is None else replace(command, secret=True)


_AUDIENCES = [
    Form("WHISPER [TO] <seats>", do.Whisper, "what follows is for these seats and the narrator", "whisper Narrator"),
    Form("TABLE|ENDWHISPER", do.EndWhisper, "what follows is for everyone again", "table"),
    Form(
        "SECRET [<command>]",
        _secret,
        "keep one command, or all that follows, between you and the narrator",
        "secret roll 1d20",
    ),
    Form(
        "OOC [<text:words>]",
        do.OutOfCharacter,
        "say this, or the prose that follows, to the table and not in the story",
        "ooc I am away until Monday",
    ),
    Form("IC", do.InCharacter, "the prose that follows is in character again", "ic"),
]
NARRATING = "Narrating"
GROUPS = {"Talk": _AUDIENCES, "Rolls": _ROLLS, "Your character": _SHEETS, NARRATING: _NARRATING}
WHISPER_VERBS = ("w", "tell", "msg", "pm", "dm", "private")  # offered as a correction, and never assumed
_HINTS = {
    word: hint
    for words, hint in {
        "me say emote post": "Prose needs no command: write it as you want it read, with no slash.",
        " ".join(WHISPER_VERBS): 'To write in private, put "/whisper" and a seat on a line above your words.',
        "hidden": 'Write a secret roll as "/secret roll Wits + Perform".',
        "create new name": 'Make a character with "/character" and a name.',
        "trait traits buy": 'Buy traits with "/characteristics", "/skills" and "/powers", as in "/skills Melee 7".',
        "psi": 'Buy it as a characteristic, as in "/characteristics Psi 4".',
        "as for": 'The narrator acts for a character by ending a command with "for" and the name.',
        "reroll retract": "A roll stands once it is made. Ask the narrator if you may try again.",
    }.items()
    for word in words.split()
}


@lru_cache(maxsize=64)
def grammar_of(house_rules: str) -> Grammar[do.Action]:
    """Free reading is off, as the slots take any words; phrasing.py does that job."""
    tables = tables_of(house_rules)
    blanks = _slots(tables)
    audiences, deeds = (
        [replace(form, help=tables.example(form.help), example=tables.example(form.example)) for form in forms]
        for forms in (_AUDIENCES, _DEEDS)
    )
    hints = {word: tables.example(hint) for word, hint in _HINTS.items()}
    command = slots.Command(Grammar(deeds, blanks, free=False))
    return Grammar([*audiences, *deeds], blanks | {"command": command}, hints, free=False)


GRAMMAR = grammar_of("")
