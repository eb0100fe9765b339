"""What each command does. A step raises OrderError, with the remedy, when the rules forbid it."""

from collections.abc import Callable
from typing import Any

from games.fading_suns import actions as do
from games.fading_suns.post import Post
from games.fading_suns.state import circle
from games.fading_suns.steps import calls, cast, combat, points, rolls, rounds, sheets, talk

_STEPS: dict[type[do.Action], Callable[[Post, Any], None]] = {
    do.Say: talk.say,
    do.Whisper: talk.whisper,
    do.EndWhisper: talk.end_whisper,
    do.OutOfCharacter: talk.out_of_character,
    do.InCharacter: talk.in_character,
    do.Nudge: talk.nudge,
    do.BeginScene: talk.begin_scene,
    do.NameCharacter: cast.name_character,
    do.MakeNpc: cast.make_npc,
    do.Rename: cast.rename,
    do.Reveal: cast.reveal,
    do.Remove: cast.remove,
    do.SetTraits: sheets.set_traits,
    do.SetWeapons: sheets.set_weapons,
    do.SetDefence: sheets.set_defence,
    do.Drop: sheets.drop,
    do.SetBudget: points.set_budget,
    do.SetCost: points.set_cost,
    do.Award: points.award,
    do.CallFor: calls.call_for,
    do.Cancel: calls.cancel,
    do.RollGoal: rolls.goal_roll,
    do.RollBareGoal: rolls.bare_goal_roll,
    do.RollAid: rolls.complementary_roll,
    do.RollDice: rolls.plain_roll,
    do.Attack: combat.attack,
    do.RollDamage: combat.damage_roll,
    do.Wound: combat.wound,
    do.Heal: combat.heal,
    do.OpenRound: rounds.open_round,
    do.EndCombat: rounds.end_combat,
    do.Done: rounds.done,
}


def carry_out(post: Post, action: do.Action) -> None:
    audience = post.audience
    if action.secret:
        post.audience = circle(post.seat)
    try:
        _STEPS[type(action)](post, action)
    finally:
        if action.secret:
            post.audience = audience
