"""The goal roll, the complementary roll and plain dice."""

from engine.forms import OrderError
from games.fading_suns.actions import RollAid, RollBareGoal, RollDice, RollGoal
from games.fading_suns.events import AidRolled, DiceRolled, GoalRolled, SpecialDiceRolled, Term
from games.fading_suns.post import Post
from games.fading_suns.state import Aid
from games.fading_suns.steps.goals import modifier_terms, own_terms, throw, trait_names, work_out
from games.fading_suns.steps.rounds import spend_action


def goal_roll(post: Post, action: RollGoal) -> None:
    """Ruling: in a round, a roll that the narrator calls for or makes is a reaction, and costs no action."""
    character = post.actor(action.character, "roll for")
    owed = len(character.calls)
    terms, to, remark = work_out(post, character, action.goal)
    if len(character.calls) == owed and not post.narrating:
        spend_action(post, character, to)
    name, result, number = post.mention(character, to), throw(post, character, terms, to), post.number_roll(to)
    post.events.append(
        GoalRolled(
            to,
            post.seat,
            number,
            action.remark or remark,
            name,
            terms,
            result,
            remark_of_call=bool(remark and not action.remark),
        )
    )


def bare_goal_roll(post: Post, action: RollBareGoal) -> None:
    post.narrator_only(post.tables.example('roll against a bare goal. Name your traits, as in "/roll Wits + Perform"'))
    to = post.audience
    terms = [Term("goal", "", action.number[0]), *modifier_terms(action.number[1:])]
    result = throw(post, None, terms, to)
    post.events.append(GoalRolled(to, post.seat, post.number_roll(to), action.remark, None, terms, result))


def complementary_roll(post: Post, action: RollAid) -> None:
    """Ruling: it neither answers a call nor uses up aid, so a character can also aid their own next roll."""
    helper, aided, to = post.actor(action.character, "roll for"), post.find(action.aided), post.audience
    if any(aid.helper == helper.name and aid.to == to for aid in aided.aids):
        raise OrderError(f"{helper.name} has already tried to aid the next roll of {aided.name}.")
    terms = own_terms(helper, trait_names(action.goal.names, [helper], post.tables), action.goal.modifiers)
    spend_action(post, helper, to)
    result = throw(post, helper, terms, to)
    name, number = post.mention(helper, to), post.number_roll(to)
    aided.aids.append(Aid(to, name, result.victory_points))
    post.events.append(AidRolled(to, post.seat, number, action.remark, name, terms, result, post.mention(aided, to)))


def plain_roll(post: Post, action: RollDice) -> None:
    dice, number = action.dice, post.number_roll(post.audience)
    faces = dice.roll(post.dice.stream("plain"), post.tables.limits)
    dropped = dice.dropped(faces)
    total = sum(faces) - sum(faces[place] for place in dropped) + dice.modifier
    facts = post.audience, post.seat, number, action.remark, dice.sides, faces, dice.modifier, total
    post.events.append(DiceRolled(*facts) if dice.is_plain else SpecialDiceRolled(*facts, dice.notation, dropped))
