"""One battle between two sides: cards, Force and losses. It knows nothing of the map."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import count, groupby
from typing import NamedTuple

from engine.dice import Stream
from games.warp_empires.chits import without
from games.warp_empires.events import BattleCard, BattleSide
from games.warp_empires.module import REBELS, Card, Effect, Module

# Cards take effect in these steps, and within a step the attacker's come first.
CARD_STEPS: tuple[tuple[Effect, ...], ...] = (
    ("battle_kill",),
    ("battle_control",),
    ("battle_unit",),
    ("battle_force", "battle_force_each"),
)


@dataclass
class Side:
    owner: str
    units: list[str]  # those alive and under its own command
    attacking: bool
    cards: list[str] = field(default_factory=list)  # what it means to play
    targets: Sequence[str] = ()
    losses: Sequence[str] = ()
    trapped: bool = False
    thralls: list[str] = field(default_factory=list)  # the enemy's units that fight for it
    played: list[BattleCard] = field(default_factory=list)
    dead: list[str] = field(default_factory=list)

    @property
    def fighters(self) -> list[str]:
        return self.units + self.thralls

    def lose(self, units: Sequence[str]) -> None:
        self.dead += units
        self.units = without(self.units, units)


class Strength(NamedTuple):
    units: int
    leader: int
    siege: int
    cards: int


class Outcome(NamedTuple):
    attacker: BattleSide
    defender: BattleSide
    attacker_won: bool
    first_pick: str | None
    owed: int


@dataclass(frozen=True)
class Field:
    """What a battle depends on, apart from the two sides."""

    module: Module
    settlement: bool
    kings_immune: bool = True

    def strength(self, side: Side, other: Side) -> Strength:
        module = self.module
        led = module.has_leader(side.fighters) and not module.has_leader(other.fighters)
        siege = sum(module.kinds[unit].siege for unit in side.fighters) if side.attacking and self.settlement else 0
        bonus = sum(play.force for play in side.played)
        return Strength(module.force(side.fighters), module.rules.leader_bonus * led, siege, bonus)

    def mortal(self, side: Side) -> list[str]:
        """The units that a card can kill or control."""
        units = sorted(side.units)
        while self.kings_immune and self.module.king in units:
            units.remove(self.module.king)
        return units

    def can_play(self, side: Side, other: Side, card: Card) -> bool:
        immune = self.module.king if self.kings_immune else None
        return (
            card.side != ("defender" if side.attacking else "attacker")
            and bool(side.units or side.thralls)
            and (not card.spell or self.module.has_wizard(side.fighters))
            and (not card.has_victim or any(unit != immune for unit in other.units))
        )

    def attacker_wins(self, attacker: Side, defender: Side, dice: Stream) -> bool:
        """Play the cards and compare the Force. The defender wins a tie."""
        for effects in CARD_STEPS:
            for side, other in ((attacker, defender), (defender, attacker)):
                for name in side.cards:
                    card = self.module.cards[name]
                    if card.effect in effects and self.can_play(side, other, card):
                        side.played.append(self._play(name, side, other, dice))
        return sum(self.strength(attacker, defender)) > sum(self.strength(defender, attacker))

    def fight(self, attacker: Side, defender: Side, dice: Stream) -> Outcome:
        """Leaves each side with its survivors, its dead and the cards that it really played."""
        pairs = ((attacker, defender), (defender, attacker))
        lineups = [self.module.tally(side.units) for side, _ in pairs]
        attacker_won = self.attacker_wins(attacker, defender, dice)
        strengths = [self.strength(side, other) for side, other in pairs]
        first_pick, owed = self._settle(*pairs[0 if attacker_won else 1])
        records = [
            BattleSide(
                owner=side.owner,
                units=lineup,
                cards=tuple(side.played),
                unit_force=strength.units,
                leader_bonus=strength.leader,
                siege_bonus=strength.siege,
                card_bonus=strength.cards,
                total=sum(strength),
                lost=self.module.tally(side.dead),
                left=len(side.units),
            )
            for (side, _), lineup, strength in zip(pairs, lineups, strengths, strict=True)
        ]
        return Outcome(records[0], records[1], attacker_won, first_pick, owed)

    def _play(self, name: str, side: Side, other: Side, dice: Stream) -> BattleCard:
        card = self.module.cards[name]
        if card.has_victim:
            unit = dice.choice(self.mortal(other))
            other.units.remove(unit)
            (other.dead if card.effect == "battle_kill" else side.thralls).append(unit)
            return BattleCard(name, unit)
        if card.effect == "battle_force_each":
            summoned = sum(self.module.cards[play.card].effect == "battle_unit" for play in side.played)
            return BattleCard(name, force=card.amount * (len(side.fighters) + summoned))
        return BattleCard(name, force=card.amount)

    def _settle(self, winner: Side, loser: Side) -> tuple[str | None, int]:
        """Take both sides' losses. Gives the winner's first pick, and the Force that the winner owed."""
        module = self.module
        first_pick = self._defeat(winner, loser)
        loser.lose([unit for unit in loser.units if module.kinds[unit].fort])
        if loser.trapped or loser.owner == REBELS or (loser.units and self._slaughter(winner, loser)):
            loser.lose(list(loser.units))
        owed = (module.force(loser.dead) + 1) // 2  # ruling: all of its dead count, a spell's victims too
        winner.lose(winners_losses(module, winner.units, owed, winner.losses))
        winner.units += loser.thralls
        return first_pick, owed

    def _defeat(self, winner: Side, loser: Side) -> str | None:
        """Half of the loser's units die, forts apart: the winner's pick, and then its own. Thralls come last."""
        module = self.module
        own, thralls = (sorted(module.mobile(units), key=module.worth) for units in (loser.units, winner.thralls))
        loser.units += winner.thralls
        ranks, half = own or thralls, (len(own) + len(thralls) + 1) // 2
        if not ranks or loser.owner == REBELS:
            return None
        first_pick = next((unit for unit in winner.targets if unit in ranks), ranks[-1])
        rest = sorted(without(ranks, [first_pick]), key=lambda unit: (unit == module.king, _place(unit, loser.losses)))
        loser.lose([first_pick, *rest, *(thralls if own else ())][:half])
        return first_pick

    def _slaughter(self, winner: Side, loser: Side) -> bool:
        for name in winner.cards:
            card = self.module.cards[name]
            if card.effect == "battle_slaughter" and self.can_play(winner, loser, card):
                winner.played.append(BattleCard(name))
                return True
        return False


def _place(unit: str, ranking: Sequence[str]) -> int:
    return ranking.index(unit) if unit in ranking else len(ranking)


def winners_losses(module: Module, units: Sequence[str], owed: int, first: Sequence[str] = ()) -> list[str]:
    """Kinds listed in `first` pay first; then the cheapest cover, with leaders as a last resort and no King."""
    left = sorted((unit for unit in units if unit != module.king), key=module.worth)
    lost: list[str] = []
    for unit in sorted((unit for unit in left if unit in first), key=first.index):
        if owed > 0:
            lost.append(unit)
            owed -= module.forces[unit]
    left = without(left, lost)
    leaders = [unit for unit in left if module.kinds[unit].leader]
    others = without(left, leaders)
    fallen = _smallest_cover(module, leaders, owed - module.force(others))
    return lost + fallen + _smallest_cover(module, others, owed - module.force(fallen))


def _smallest_cover(module: Module, units: list[str], owed: int) -> list[str]:
    """The least Force that reaches `owed`, in units as strong as that allows. `units` are sorted by their worth."""
    if owed <= 0 or module.force(units) <= owed:
        return units if owed > 0 else []
    classes = [(force, list(alike)) for force, alike in groupby(units, module.forces.__getitem__)]
    sums = [1]  # bit n of sums[k] is set if the k weakest classes can make a Force of n
    for force, alike in classes:
        reached, left, batch = sums[-1], len(alike), 1
        while left:
            reached |= reached << force * batch
            left -= batch
            batch = min(2 * batch, left)
        sums.append(reached)
    due = next(total for total in count(owed) if sums[-1] >> total & 1)
    lost: list[str] = []
    for (force, alike), weaker in zip(reversed(classes), reversed(sums[:-1]), strict=True):
        taken = next(n for n in range(min(len(alike), due // force), -1, -1) if weaker >> (due - n * force) & 1)
        lost += alike[:taken]
        due -= taken * force
    return lost
