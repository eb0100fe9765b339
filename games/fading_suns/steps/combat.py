"""Attacks, bonus damage dice, armour, shields and Vitality."""

from engine.events import Audience
from engine.grammar import OrderError
from engine.names import Names
from games.fading_suns.actions import Attack, Goal, Heal, RollDamage, Wound
from games.fading_suns.chart import SIDES, damage_points
from games.fading_suns.events import AttackRolled, Condition, Damage, DamageRolled, Healed, Wounded
from games.fading_suns.post import Post, look_up
from games.fading_suns.state import Character, CharacterSheet, covers
from games.fading_suns.steps.goals import throw, work_out
from games.fading_suns.tables import TABLES


def attack(post: Post, action: Attack) -> None:
    attacker = post.actor(action.character, "roll for")
    remedy = "Against anyone or anything else, leave the target out."
    target = post.find(action.target, remedy) if action.target else None
    remedy = 'Take one up with a line such as "/weapons rapier" or "/weapons chair 2".'
    weapon = look_up(" + ".join(action.weapon.names), Names(attacker.sheet.weapons), "weapon", remedy)
    terms, to, remark = work_out(post, attacker, _attack_goal(attacker, weapon, action))
    result = throw(post, attacker, terms, to)
    # Pulling a punch gives up bonus dice only: the weapon's own are always rolled.
    bonus_dice = min(result.bonus_dice, action.pull or result.bonus_dice)
    damage = _roll_damage(post, attacker.sheet.weapons[weapon], bonus_dice) if result.success else None
    post.events.append(
        AttackRolled(
            to,
            post.seat,
            post.number_roll(to),
            action.remark or remark,
            character=post.mention(attacker, to),
            terms=terms,
            result=result,
            weapon=weapon,
            target=post.mention(target, to) if target else None,
            damage=damage,
        )
    )
    if target and damage:
        _strike(post, target, damage.points, to)


def _attack_goal(attacker: Character, weapon: str, action: Attack) -> Goal:
    if action.goal:
        return Goal(action.goal.names, action.weapon.modifiers + action.goal.modifiers)
    usual = TABLES.weapons.get(weapon)
    if usual is None or not all(Names(attacker.sheet.traits).find(name) for name in usual.traits):
        lack = f"{attacker.name} lacks {' or '.join(usual.traits)}. " if usual else ""
        raise OrderError(f'{lack}Name the traits to roll, as in "/attack with {weapon} using Dexterity + Melee".')
    return Goal(usual.traits, action.weapon.modifiers)


def damage_roll(post: Post, action: RollDamage) -> None:
    post.narrator_only('roll damage without an attack. Use "/attack"')
    target, to = post.find(action.character) if action.character else None, post.audience
    damage = _roll_damage(post, action.n, 0)
    name = post.mention(target, to) if target else None
    post.events.append(DamageRolled(to, post.seat, post.number_roll(to), action.remark, name, damage))
    if target:
        _strike(post, target, damage.points, to)


def wound(post: Post, action: Wound) -> None:
    character = _patient(post, action)
    character.sheet.wounds += action.points
    condition = _condition(character.sheet)
    post.events.append(
        Wounded(character.readers, post.seat, character.name, action.points, 0, 0, action.points, condition)
    )


def heal(post: Post, action: Heal) -> None:
    character = _patient(post, action)
    sheet = character.sheet
    # Vitality stops at 0, so damage beyond it does not have to be healed first.
    wounds = min(sheet.wounds, sheet.vitality or sheet.wounds)
    points = min(action.points, wounds)
    sheet.wounds = wounds - points
    post.events.append(Healed(character.readers, post.seat, character.name, points, _condition(sheet)))


def _patient(post: Post, action: Wound | Heal) -> Character:
    post.narrator_only("wound or heal")
    character = post.find(action.character)
    post.must_reach(character.readers, f"The sheet of {character.name} is open to the whole table")
    return character


def _roll_damage(post: Post, weapon_dice: int, bonus_dice: int) -> Damage:
    faces = post.dice.stream("damage").rolls(weapon_dice + bonus_dice, SIDES)
    return Damage(weapon_dice, bonus_dice, faces, damage_points(faces))


def _strike(post: Post, target: Character, points: int, audience: Audience) -> None:
    """Ruling: armour and shield each stop a flat number of points. A private blow leaves an open sheet as it was."""
    sheet = target.sheet
    taken = max(0, points - sheet.armour - sheet.shield)
    condition = None
    if covers(audience, target.readers):
        sheet.wounds += taken
        audience, condition = target.readers, _condition(sheet)
    post.events.append(Wounded(audience, post.seat, target.name, points, sheet.armour, sheet.shield, taken, condition))


def _condition(sheet: CharacterSheet) -> Condition:
    return Condition(sheet.wounds, sheet.vitality, sheet.vitality_left)
