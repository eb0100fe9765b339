"""Attacks, bonus damage dice, armour, shields and Vitality."""

from engine.events import Audience
from engine.forms import OrderError
from engine.names import Names, either
from games.fading_suns.actions import ANY_WEAPON, Attack, Goal, Heal, RollDamage, Wound
from games.fading_suns.chart import SIDES, damage_points
from games.fading_suns.events import AttackRolled, Condition, Damage, DamageRolled, Healed, Wounded
from games.fading_suns.post import Post, look_up, same_name, two_names
from games.fading_suns.state import Character, CharacterSheet, covers
from games.fading_suns.steps.goals import throw, work_out
from games.fading_suns.steps.rounds import draw_in, spend_action


def attack(post: Post, action: Attack) -> None:
    attacker = post.actor(action.character, "roll for")
    target, weapon = _target_and_weapon(post, attacker, action)
    terms, to, remark = work_out(post, attacker, _attack_goal(post, attacker, weapon, action))
    spend_action(post, attacker, to)
    if target:
        draw_in(post, target, to)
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
            remark_of_call=bool(remark and not action.remark),
        )
    )
    if target and damage:
        _strike(post, target, damage.points, to)


def _target_and_weapon(post: Post, attacker: Character, action: Attack) -> tuple[Character | None, str]:
    carried, aimed_at, text = Names(attacker.sheet.weapons), action.target, " + ".join(action.weapon.names)
    unnamed = text.lower() == ANY_WEAPON and not carried.matches(text)
    if (
        unnamed
        and aimed_at
        and not post.character_names.matches(aimed_at)
        and (pair := two_names(aimed_at, post.character_names, carried))
    ):
        return post.find(pair[0]), pair[1]  # "/attack thug rapier"
    target = post.find(aimed_at, "Against anyone or anything else, leave the target out.") if aimed_at else None
    remedy = post.tables.example('Take one up with a line such as "/weapons rapier" or "/weapons chair 2".')
    if not unnamed:
        return target, look_up(text, carried, "weapon", remedy)
    if not carried.names:
        raise OrderError(f"{attacker.name} carries no weapon. {remedy}")
    if len(carried.names) > 1:
        example = " ".join(filter(None, ["/attack", aimed_at, "with", carried.names[0]]))
        raise OrderError(f'{attacker.name} carries {either(carried.names, "and")}. Say which, as in "{example}".')
    return target, carried.names[0]


def _attack_goal(post: Post, attacker: Character, weapon: str, action: Attack) -> Goal:
    if action.goal:
        return Goal(action.goal.names, action.weapon.modifiers + action.goal.modifiers)
    usual = post.tables.weapons.get(same_name(weapon, post.tables.weapons) or weapon)
    if usual is None or not all(Names(attacker.sheet.traits).find(name) for name in usual.traits):
        lack = f"{attacker.name} lacks {' or '.join(usual.traits)}. " if usual else ""
        traits = post.tables.example("Dexterity + Melee")
        raise OrderError(f'{lack}Name the traits to roll, as in "/attack with {weapon} using {traits}".')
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
    character = post.find_before_number(action.character, action.points, action.by)
    post.must_reach(character.readers, f"The sheet of {character.name} is open to the whole table")
    return character


def _roll_damage(post: Post, weapon_dice: int, bonus_dice: int) -> Damage:
    faces = post.dice.stream("damage").rolls(weapon_dice + bonus_dice, SIDES)
    goal = post.tables.damage_goal
    return Damage(weapon_dice, bonus_dice, faces, damage_points(faces, goal), goal)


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
