"""Working out a goal: characteristic + skill + modifiers + aid."""

from collections.abc import Sequence

from engine.events import EVERYONE, Audience
from engine.forms import OrderError
from engine.names import Names
from games.fading_suns.actions import Goal
from games.fading_suns.chart import SIDES, Result, read_roll
from games.fading_suns.events import Term
from games.fading_suns.post import Post, look_up, two_names
from games.fading_suns.state import Call, Character, covers
from games.fading_suns.tables import Tables


def trait_names(texts: Sequence[str], characters: Sequence[Character], tables: Tables) -> tuple[str, ...]:
    """A characteristic, then any skill or power, from those on the characters' sheets."""
    traits = {name: trait for character in characters for name, trait in character.sheet.traits.items()}
    remedy = 'Join two traits with "+". Without the skill, roll the characteristic alone.'
    if not traits:
        raise OrderError(f'{characters[0].name} has no traits yet. Give some with "/characteristics" and "/skills".')
    known = Names({name.lower(): name for name in traits}.values())
    pair = two_names(texts[0], known, known) if len(texts) == 1 and not known.matches(texts[0]) else None
    if pair and sum(traits[name].kind == "characteristic" for name in pair) == 1:
        texts = pair
    names = [look_up(text, known, "trait", remedy) for text in texts]
    inborn = [name for name in names if traits[name].kind == "characteristic"]
    if len(inborn) != 1 or len(names) > 2:
        example = tables.example("Dexterity + Melee")
        raise OrderError(f'A goal is one characteristic and at most one skill or power, as in "{example}".')
    return (*inborn, *(name for name in names if name not in inborn))


def own_terms(character: Character, traits: Sequence[str], modifiers: Sequence[int]) -> list[Term]:
    """A trait that the character lacks counts 0; only a call can name one."""
    levels = {name.lower(): trait.level for name, trait in character.sheet.traits.items()}
    return [Term("trait", name, levels.get(name.lower(), 0)) for name in traits] + modifier_terms(modifiers)


def modifier_terms(modifiers: Sequence[int]) -> list[Term]:
    return [Term("modifier", "", modifier) for modifier in modifiers]


def work_out(post: Post, character: Character, goal: Goal | None) -> tuple[list[Term], Audience, str]:
    """A roll's terms, its audience and its call's remark. This uses up the call and any aid."""
    traits = trait_names(goal.names, [character], post.tables) if goal else None
    modifiers = goal.modifiers if goal else ()
    if call := _call_answered(post, character, traits):
        post.must_reach(call.to, "Others heard the call for this roll")
        if modifiers and sum(modifiers) != call.modifier:
            raise OrderError(f"The narrator called for this roll at {call.modifier:+}. Leave out your own modifier.")
        character.calls.remove(call)
        terms, audience, remark = own_terms(character, call.traits, ()), call.to, call.remark
        terms += [Term("call", "", call.modifier)] if call.modifier else []
    elif traits:
        terms, audience, remark = own_terms(character, traits, modifiers), post.audience, ""
    else:
        example = post.tables.example("/roll Wits + Perform")
        raise OrderError(f'No roll is called for from {character.name}. Name the traits: "{example}".')
    # Aid stays with its audience: used anywhere else, it would give away either itself or the roll.
    terms += [Term("aid", aid.helper, aid.victory_points) for aid in character.aids if aid.to == audience]
    character.aids = [aid for aid in character.aids if aid.to != audience]
    return terms, audience, remark


def _call_answered(post: Post, character: Character, traits: tuple[str, ...] | None) -> Call | None:
    """Spelling out the traits does not dodge a call's modifier, though the narrator may roll them elsewhere."""
    calls = character.calls
    if traits:
        calls = [call for call in calls if list(map(str.lower, call.traits)) == list(map(str.lower, traits))]
        if post.narrating:
            calls = [call for call in calls if call.to == post.audience]
    return min(calls, key=lambda call: not covers(post.audience, call.to), default=None)


def throw(post: Post, character: Character | None, terms: Sequence[Term], audience: Audience) -> Result:
    if character and audience == EVERYONE:
        character.sheet.in_play = True
    return read_roll(post.dice.stream("goal").roll(SIDES), sum(term.value for term in terms), post.tables)
