"""What the bot makes of a position: how strong forces are, what worlds are worth, and which are in danger."""

from collections.abc import Iterable
from functools import cached_property
from math import sqrt
from typing import NamedTuple

from engine.dice import Dice, Stream
from games.emporex.bot.style import STEADY, Style
from games.emporex.guesses import known_force
from games.emporex.mustering import Foe, Post, fighter_of
from games.emporex.phases.production import production
from games.emporex.phases.upkeep import upkeep
from games.emporex.state import State
from games.emporex.tables import Tables
from games.emporex.turn import Turn
from games.emporex.units import MONSTER, NEUTRAL, Force, Unit
from games.emporex.view import View

TYPICAL_DICE = 2.7  # of an army that can only be counted
OPENING_TURNS = 8
NOBLE_DICE = 2.5  # its own die, its psychic roll and the first strike


class Strength(NamedTuple):
    armies: float = 0
    dice: float = 0

    def plus(self, other: "Strength") -> "Strength":
        return Strength(self.armies + other.armies, self.dice + other.dice)

    def beats(self, other: "Strength") -> float:
        """Roughly, the chance of winning: Lanchester's square law, which luck upsets less in larger battles."""
        if not (self.dice and other.dice):
            return float(bool(self.dice))
        ratio = self.armies * self.dice / (other.armies * other.dice)
        return float(1 / (1 + ratio ** -min(8, 0.8 * sqrt(self.armies + other.armies)))) * 0.97


def carries(kinds: Iterable[str], tables: Tables) -> bool:
    return any(kind in tables.capacities or kind in tables.self_movers for kind in kinds)


class Appraisal:
    """`state` is the position as the House can see it, once income is in and upkeep paid."""

    def __init__(self, view: View, whim: Stream, state: State | None = None, style: Style = STEADY) -> None:
        self.view, self.whim, self.seat = view, whim, view.seat or ""
        self.style = style
        self.tables, self.team = view.tables, view.options.team(self.seat)
        self.state = state or self._after_upkeep()
        self.pax = view.turn < view.pax_until
        self.house, self.forces = self.state.houses[self.seat], self.state.forces[self.seat]
        self.worlds = self.state.worlds_of(self.seat)
        self.rivals = self.state.rivals(self.seat)
        self.spared = view.truces.spared_by(self.seat)
        owners = [world.owner for world in view.worlds.values()]
        self.score = {house: sum(map(owners.count, view.options.team(house))) for house in view.houses}
        self.range = self.state.jump_range(self.seat)
        self.victory_near = self.score[self.seat] >= view.worlds_to_win - 3
        self._defences: dict[str, Strength] = {}
        self._dice: dict[tuple[Unit, bool], float] = {}

    def _after_upkeep(self) -> State:
        state = self.view.imagined()
        state.houses[self.seat].standing.pay_mercenaries = True  # as the bot will order
        turn = Turn(state, [], Dice(b""))
        production(turn)
        upkeep(turn)
        state.tidy()
        return state

    def reach(self, place: str) -> dict[str, int]:
        return self.state.map.chart.reach(place, self.range)

    def dice(self, unit: Unit, defending: bool = False) -> float:
        if (unit, defending) not in self._dice:
            post = Post(defending=defending, academy=self.state.has(self.seat, "academy"), tables=self.tables)
            fighter, kind = fighter_of(unit, post, Foe()), self.tables.units[unit.kind]
            dice = (fighter.dice + fighter.psychics + fighter.last_gasp / 4) * (1.2 if fighter.first_strike else 1)
            unreliable = 0.67 if kind.escapes else 0.4 if kind.defects else 0 if unit.pay == "withheld" else 1
            self._dice[unit, defending] = dice * unreliable + 8 * bool(kind.converts)
        return self._dice[unit, defending]

    def strength(self, armies: list[Unit], defending: bool = False, nobles: int = 0) -> Strength:
        dice = sum(self.dice(unit, defending) for unit in armies) + NOBLE_DICE * min(nobles, len(armies))
        return Strength(sum(self.tables.units[unit.kind].hits for unit in armies), dice)

    @cached_property
    def opposition(self) -> dict[str, Strength]:
        """The foreign armies in each system, guessed where they cannot be seen."""
        found: dict[str, Strength] = {}
        for seen in self.view.forces:
            if seen.owner not in self.team and seen.size:
                if seen.units is not None or seen.owner in (NEUTRAL, MONSTER):
                    force = self.state.forces[seen.owner].get(seen.at, Force())  # upkeep may have taken it all
                    strength = self.strength(self.tables.armies(force), defending=True)
                elif self.style.remembers and (known := known_force(self.view, seen)):
                    strength = self.strength(self.tables.armies(known), True, len(known.nobles))
                else:
                    armies = seen.size if seen.size < 2 else seen.size * 0.8
                    strength = Strength(armies, armies * TYPICAL_DICE + NOBLE_DICE * 2 * (seen.at == seen.owner))
                found[seen.at] = found.get(seen.at, Strength()).plus(strength)
        return found

    def defence(self, place: str) -> Strength:
        """What an attack would meet, with what the owner may build or bring first."""
        if place not in self._defences:
            comers = self.style.contest * self._largest_near(place) if self.style.contest and not self.pax else 0
            armies, dice = self._garrison(place).plus(Strength(comers, comers * TYPICAL_DICE))
            self._defences[place] = Strength(armies * self.style.wariness, dice * self.style.wariness)
        return self._defences[place]

    def _garrison(self, place: str) -> Strength:
        strength = self.opposition.get(place, Strength())
        if self.state.owner(place) in self.rivals:
            if place in self.tables.houses:
                return strength.plus(Strength(1.5, 1.5 * TYPICAL_DICE))
            if armies := [kind for kind in self.tables.worlds[place].sells if self.tables.units[kind].role == "army"]:
                return strength.plus(Strength(0.8, 0.8 * self.dice(Unit(armies[0]), defending=True)))
        return strength

    @cached_property
    def danger(self) -> dict[str, int]:
        """For each of the House's worlds, the largest rival force within a jump."""
        return {world: self._largest_near(world) for world in self.worlds}

    def _largest_near(self, place: str) -> int:
        near = self.state.map.chart.reach(place, self.tables.numbers.jump_range)
        return max((seen.size for seen in self.view.forces if seen.at in near and seen.owner in self.rivals), default=0)

    @cached_property
    def has_shipyard(self) -> bool:
        sellers = [self.tables.worlds[world].sells for world in self.worlds]
        sellers += [self.tables.allies[ally].sells for ally in self.state.allies_of(self.seat)]
        return any(carries(kinds, self.tables) for kinds in sellers)

    def worth(self, world: str) -> float:
        """Every world counts towards victory. Ships are scarcer than money, and a rival's loss is a gain."""
        worth = 6 + max(-5, min(8, self.state.worlds[world].income)) * self.style.income_worth
        worth += self.style.home_worth * (world in self.tables.houses)
        if self.tables.any_ship(self.tables.worlds[world].sells):
            worth += 6 if self.has_shipyard else 16
        if (owner := self.state.owner(world)) in self.rivals:
            worth += self.style.spite + 6 * (self.score[owner] >= self.view.worlds_to_win)
            if self.view.turn > OPENING_TURNS:  # a win is built from the worlds of the weak
                worth += 2 * max(0, self.score[self.seat] - self.score[owner])
        return worth + 15 * self.victory_near  # then one world is about as good as another

    def is_spared(self, place: str) -> bool:
        """Whether going there would break its word."""
        return bool(self.spared) and any(holder in self.spared for holder in self.view.holders(place))

    def is_friendly(self, place: str) -> bool:
        return self.state.owner(place) in self.team

    def force_at(self, place: str) -> Force:
        return self.forces.get(place) or Force()
