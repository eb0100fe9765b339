"""What must hold in every turn, over seeded games of odd orders in which random events come often."""

import random
from collections import Counter
from itertools import takewhile

import pytest

from engine.diplomacy import without_truce_orders
from engine.events import Refusal
from engine.playtest import Playtest
from engine.ruleset import Wait
from games.emporex import RULESET
from games.emporex.events import Accounts, Battle, Change, Gained, Outcome, Sailed, Skipped
from games.emporex.tables import TABLES
from tests.games.emporex.hidden import alter_secrets
from tests.games.emporex.players import anything
from tests.games.prepared import played_once


def census(state):
    count = Counter((owner, unit.kind) for owner in state.forces for unit in state.units(owner))
    return count + Counter((house, noble) for house in state.houses for noble in state.nobles(house))


@played_once
def wild_turns(seed, turns=14, **options):
    """Yields the game, and the census and treasuries from before its last turn. The bot plays some of the turns."""
    luck = random.Random(seed)
    seats = TABLES.houses if "teams" in options else luck.sample(TABLES.houses, 2 + seed % 3)
    game = Playtest(RULESET, seats, seed=str(seed), options={"stations": 4, "worlds_to_win": 27} | options)
    for _ in takewhile(lambda _: isinstance(game.waiting, Wait), range(turns)):
        game.state.event_counter = luck.choice([0, 79])
        before = census(game.state), {name: house.treasury for name, house in game.state.houses.items()}
        bot = [seat for seat in game.waiting.seats if luck.random() < 0.4]
        sheets = {seat: anything(game.view(seat), luck) for seat in game.waiting.seats if seat not in bot}
        game.play(sheets, bots=bot)
        yield game, *before


def check_turn(game, counted, treasuries):
    state, events, tables = game.state, game.events, game.state.tables
    for change in (event for event in events if isinstance(event, Change)):
        for name in (*(unit.kind for unit in change.units), *change.nobles):
            counted[change.owner, name] += 1 if isinstance(change, Gained) else -1
    assert counted == census(state), "a unit was made or lost with no event"

    for accounts in (event for event in events if isinstance(event, Accounts)):
        (house,) = accounts.to
        total = treasuries[house] + sum(entry.amount for entry in accounts.entries)
        assert 0 <= total == accounts.closing == state.houses[house].treasury

    voyages = [event.units for event in events if isinstance(event, Sailed)]
    voyages += [it.units for forces in state.forces.values() for at, it in forces.items() if at not in state.worlds]
    for units in voyages:
        roles = Counter(tables.units[unit.kind].role for unit in units if unit.kind not in tables.self_movers)
        ships = [row for unit in units if (row := tables.units[unit.kind]).role == "ship"]
        room = sum(ship.capacity or tables.numbers.ship_capacity for ship in ships)
        assert roles["army"] + roles["nuke"] <= room, "a ship is overloaded"

    for battle in (event for event in events if isinstance(event, Battle)):
        assert len(battle.rounds) <= tables.numbers.longest_battle
        teams = {state.options.team(side.owner) for side in battle.sides if side.survivors}
        assert battle.result == "stalemate" or len(teams) <= 1

    for sheet in game.sheets:
        answered = [it for it in game.seen_by(sheet.seat) if isinstance(it, Outcome | Skipped)]
        assert sorted(it.line for it in answered) == list(range(1, len(without_truce_orders(sheet.orders)) + 1))
        assert sheet.origin != "bot" or not any(isinstance(it, Refusal) for it in answered)
    RULESET.validate(RULESET.load(RULESET.dump(state)))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(15))
def test_money_units_ships_battles_and_orders_are_all_accounted_for(seed):
    for turn in wild_turns(seed):
        check_turn(*turn)


@pytest.mark.parametrize("seed", range(3))
def test_no_house_sees_anothers_secrets(seed):
    for game, *_ in wild_turns(seed):
        seat = game.seats[game.turn % len(game.seats)]
        altered = RULESET.load(RULESET.dump(game.state))
        alter_secrets(altered, seat)
        for other in (*game.seats, None):
            assert (RULESET.view(altered, other) == game.view(other)) == (other != seat)
