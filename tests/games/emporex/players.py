"""Opponents for the bot, and a source of odd sheets. Run this to measure the bot against them:

python -m tests.games.emporex.players
"""

import random

from engine.lines import read_lines
from engine.playtest import Playtest
from engine.ruleset import Wait
from games.emporex import RULESET
from games.emporex.events import Skipped
from games.emporex.tables import TABLES
from tests.games.prepared import well_formed


def passing(view, luck):
    return ""


def anything(view, luck):
    """Orders of every kind that parse, whether or not they can be carried out."""
    pick, outlook = luck.choice, view.outlook
    lines = [
        f"BUILD 1 {pick(market.offers).unit.kind} AT {market.world}"
        for market in outlook.markets
        for _ in range(market.slots)
    ]
    for force in view.own_forces:
        near = list(view.map.chart.reach(force.at, outlook.state.jump_range(view.seat)))
        for _ in range(luck.randint(0, 2) if force.units else 0):
            cargo = [f"1 {unit.kind}" for unit in luck.sample(force.units, min(len(force.units), luck.randint(1, 3)))]
            cargo += [noble for noble in force.nobles if luck.random() < 0.15]
            lines.append(f"MOVE {pick([', '.join(cargo), 'ALL'])} FROM {force.at} TO {pick(near)}")
    lines += [_rare_order(view, luck) for _ in range(2)]
    for actor in outlook.actors:
        verb = "NOBLE" if actor.name in view.nobles else "WORLD" if actor.name in view.worlds else "ALLY"
        lines += [f"{verb} {actor.name} {_action(view, luck)}" for _ in range(1 if verb == "NOBLE" else 4)]
    sheet = well_formed(RULESET.for_game(view.options), view, lines)
    return "\n".join(order.text for order in RULESET.parse(view, read_lines(sheet)).orders)


def random_legal(view, luck):
    """The same, less the lines that the forecast says would be skipped."""
    lines = anything(view, luck).splitlines()
    while True:
        forecast = RULESET.forecast(view, RULESET.parse(view, read_lines("\n".join(lines))).orders)
        skipped = {event.line for event in forecast.events if isinstance(event, Skipped)}
        if not skipped:
            return "\n".join(lines)
        lines = [line for number, line in enumerate(lines, 1) if number not in skipped]


def _something(view, luck):
    """A kind of unit that the House has, and where."""
    units = [(unit.kind, force.at) for force in view.own_forces for unit in force.units]
    return luck.choice(units or [("House Troops", "Mox")])


def _action(view, luck):
    rival, world = luck.choice([it for it in view.houses if it != view.seat]), luck.choice(list(view.worlds))
    own = luck.choice(view.outlook.state.worlds_of(view.seat) or [world])
    return luck.choice(
        [
            *("INCOME", "INCOME", "GOVERN", "PLAN EARLIER", "PLAN LATER", "REST"),
            *(f"DIPLOMACY {world}", f"INTRIGUE {luck.choice(list(view.allies) or ['Nobody'])}", f"ASSASSINATE {rival}"),
            *(f"SABOTAGE {rival}", f"SABOTAGE {rival} Jumpship", f"SABOTAGE INDUSTRY AT {world}"),
            f"FOCUS 1 {_something(view, luck)[0]} TO {own}",
        ]
    )


def _rare_order(view, luck):
    (kind, place), world, army = (
        _something(view, luck),
        luck.choice(list(view.worlds)),
        luck.choice(sorted(view.tables.army_kinds)),
    )
    return luck.choice(
        [
            *("NUKES FREE", "NUKES FREE", "NUKES 1 SHIP", f"NUKES SAFE AT {place}", f"BOMBARD {place}", "CANCEL NUKES"),
            *(f"UPGRADE 1 {kind} AT {place}", f"DISBAND 1 {kind} AT {place}", f"LOSSES {kind}, {army}", f"CUTS {kind}"),
            *(f"ABANDON {world} DISBAND", f"ABANDON {world}", f"TARGET {luck.choice(TABLES.houses)}", "REROLL BATTLE"),
            *("MERCENARIES UNPAID", "MERCENARIES PAID", f"REFUGE {world}", f"CAPITAL {world}"),
            *(f"GIVE {luck.randint(1, 20)} TO {mate}" for mate in view.mates),
            f"LEAD {luck.choice(view.nobles or ['Nobody'])} {kind}",
        ]
    )


def bot_beats(opponent, number):
    """Whether the bot wins this game of a series, in which the pairings rotate. The opponent always posts first."""
    bot, other = TABLES.houses[number % 4], TABLES.houses[(number + 1 + number // 4 % 3) % 4]
    game, luck = Playtest(RULESET, [bot, other], seed=f"duel {number}"), random.Random(number)
    while isinstance(game.waiting, Wait):
        game.play({other: opponent(game.view(other), luck)}, bots=[bot])
    return game.waiting.winners == (bot,)


if __name__ == "__main__":
    for player in (passing, random_legal):
        print(f"{player.__name__}: the bot won {sum(bot_beats(player, number) for number in range(100))} of 100")
