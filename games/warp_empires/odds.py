"""The chances of a battle, by trials on fixed dice."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from engine.dice import Dice, seed_from
from engine.forms import Order
from engine.ruleset import RuleError
from games.warp_empires import imagine
from games.warp_empires.actions import Action
from games.warp_empires.chits import draw, without
from games.warp_empires.combat import Field, Side
from games.warp_empires.events import BattleSide
from games.warp_empires.forecast import after_moves
from games.warp_empires.module import REBELS
from games.warp_empires.phases.battle import line_up
from games.warp_empires.state import SHARED
from games.warp_empires.tactics import most_gained
from games.warp_empires.turn import Army, Turn
from games.warp_empires.view import View

TRIALS = 2000
GUESSES = 150  # at a hidden stack
FEWEST_TRIALS = 10
_WORK = 100_000  # trials, times the units and cards in each


class Odds(Struct, frozen=True):
    attacker: float
    defender: float
    trials: int  # 1 if no card leaves the result to chance
    example: tuple[BattleSide, BattleSide]  # one battle with the likelier result


class OddsAt(Struct, frozen=True, kw_only=True):
    place: str
    enemy: str
    size: int
    force: int  # the seat's, before any bonus or card
    least: int  # the enemy's likewise, over all the guesses
    most: int
    low: float  # the chance of a win if the enemy holds the cards that it may
    high: float  # and if it plays none
    trials: int
    king: bool


class OddsFrom(Struct, frozen=True, kw_only=True):
    start: str
    place: str
    attacker: str
    defender: str | None  # None if no unit would stand there
    steps: int
    attack: tuple[int, int] = (0, 0)  # the least and the most Force, over all the guesses
    defence: tuple[int, int] = (0, 0)
    low: float = 1  # the chance that the attacker wins: one end if rivals hold the cards that they may, one if none
    high: float = 1
    trials: int = 0


def _trials(most: int, units: int, cards: int) -> int:
    return max(FEWEST_TRIALS, min(most, _WORK // ((10 + units // 10) * max(cards, 1) * 2)))


def odds(field: Field, armies: Sequence[Sequence[str]], hands: Sequence[Sequence[str]]) -> Odds:
    """The attacker's army and hand come first."""

    def sides() -> tuple[Side, Side]:
        return Side("attacker", [*armies[0]], True, [*hands[0]]), Side("defender", [*armies[1]], False, [*hands[1]])

    attacker, defender = sides()
    lead = sum(field.strength(attacker, defender)) - sum(field.strength(defender, attacker))
    is_open = -most_gained(field, attacker, defender) < lead <= most_gained(field, defender, attacker)
    cards = [field.module.cards[name] for hand in hands for name in hand]
    chancy = is_open and any(card.has_victim for card in cards)
    trials = _trials(TRIALS, sum(map(len, armies)), len(cards)) if chancy else 1
    dice = Dice(seed_from("odds")).stream("battle")
    share = sum(field.attacker_wins(*sides(), dice) for _ in range(trials)) / trials
    while (outcome := field.fight(*sides(), dice)).attacker_won != (share > 0.5):
        pass
    return Odds(round(share, 3), round(1 - share, 3), trials, (outcome.attacker, outcome.defender))


def odds_at(view: View, place: str, orders: Sequence[Order[Action]]) -> OddsAt:
    """The units that the sheet brings there, with its cards, against guesses at the stack that stands there now."""
    if place not in view.theirs:
        raise RuleError(f"No enemy stands at {place}. For a battle that may come, write: ODDS <units> VS <units>")
    seat, stack, module = view.seat or "", view.stacks[place], view.module
    turn, dice = after_moves(view, orders), Dice(seed_from("odds")).stream("guesses")
    mine, theirs = turn.army(place, seat), turn.army(place, stack.owner)
    if mine is None:
        raise RuleError(f"Your sheet brings no unit to {place}. Write the MOVE first, or: ODDS <units> VS <units>")
    if theirs is None:
        raise RuleError(f"Your sheet's cards may leave nobody to fight at {place}.")
    size, rival = len(theirs.units), turn.players.get(stack.owner)
    chits = imagine.unseen_chits(view, stack.owner if module.rules.piles == "own" else SHARED)
    cards = imagine.unseen_cards(view, stack.owner if module.rules.decks == "own" else SHARED)
    trials = _trials(GUESSES, len(mine.units) + size + len(chits) // 10, len(view.hand) * 2)
    forces, wins = [], [0, 0]
    for _ in range(trials):
        if stack.owner != REBELS:
            has_king = imagine.kings_lair(view, stack.owner, dice) == place
            units = imagine.filled_up(view, place, imagine.recalled_units(view, place, has_king, dice), [*chits], dice)
            theirs.units = without(units, draw(without(units, [module.king]), stack.size - size, dice))
        forces.append(module.force(theirs.units))
        for armed in (False, True):
            if rival:
                rival.hand = imagine.sample_hand(view, stack.owner, [*cards], dice) if armed else []
            field, attacker, defender = line_up(turn, place, mine, theirs)
            wins[armed] += field.attacker_wins(attacker, defender, dice)
    return OddsAt(
        place=place,
        enemy=stack.owner,
        size=size,
        force=module.force(mine.units),
        least=min(forces),
        most=max(forces),
        low=round(min(wins) / trials, 3),
        high=round(max(wins) / trials, 3),
        trials=trials,
        king=module.king in mine.units,
    )


def odds_from(view: View, start: str, place: str, orders: Sequence[Order[Action]]) -> OddsFrom:
    """All that can move in one stack, against another. Each trial is fought on a new guess at the whole position."""
    seat, module, stack = view.seat or "", view.module, view.stacks.get(start)
    if stack is None or stack.owner == REBELS:
        raise RuleError(f"No stack that could attack stands at {start}. Name the territory where it is now.")
    if (steps := view.atlas.distances(start).get(place)) in (None, 0):
        raise RuleError(f"Name a second territory, which units can get to from {start}.")
    rehearsed = after_moves(view, orders)
    mine = rehearsed.army(place, seat) if stack.owner != seat else None
    held = view.theirs.get(place)
    defender = seat if mine else held.owner if held and held.owner != stack.owner else None
    found = OddsFrom(start=start, place=place, attacker=stack.owner, defender=defender, steps=steps or 0)
    if defender is None:
        return found
    trials = _trials(GUESSES // 2, sum(it.size for it in view.stacks.values()) + len(module.chits), len(view.hand) * 2)
    forces, wins, dice = [], [0, 0], Dice(seed_from("odds"))
    for trial in range(trials):
        state = imagine.imagine(view, dice.aside(str(trial)))
        state.players[seat] = rehearsed.players[seat]
        turn = Turn(state, [], dice)
        attackers = Army(stack.owner, module.mobile(state.stacks[start].units), came_from=start)
        defenders = Army(defender, list((mine or state.stacks[place]).units))
        forces.append((module.force(attackers.units), module.force(defenders.units)))
        for case in range(2) if attackers.units else ():
            field, attacker, other = line_up(turn, place, attackers, defenders)
            wins[case] += field.attacker_wins(attacker, other, dice.stream(f"battle {trial}"))
            for rival in view.rivals:
                state.players[rival].hand = []
    attack, defence = ((min(side), max(side)) for side in zip(*forces, strict=True))
    low, high = (round(count / trials, 3) for count in sorted(wins))
    return replace(found, attack=attack, defence=defence, low=low, high=high, trials=trials)
