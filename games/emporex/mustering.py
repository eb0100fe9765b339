"""What each army brings to a round of battle, and who dies first. Turns, ODDS and the bot all reckon with this."""

from collections.abc import Iterable, Sequence
from itertools import product
from operator import attrgetter
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from games.emporex.state import State
from games.emporex.tables import Condition, Tables
from games.emporex.units import NOBLE, Force, Pick, Unit, rank

_DICE = attrgetter("dice")


class Post(Struct, frozen=True, gc=False):
    """A side's circumstances, which last for the whole battle."""

    tables: Tables
    place: str = ""
    defending: bool = False
    leads: tuple[Pick | None, ...] = ()  # one for each noble: the army that it has been told to lead
    losses: tuple[Pick, ...] = ()
    academy: bool = False
    church: bool = False
    psychic_bonus: int = 0
    awakening: bool = False

    @property
    def psychics_work(self) -> bool:
        return not self.awakening and self.place not in self.tables.worlds_with["no psychics"]


class Foe(NamedTuple):
    """What it is about an enemy that some armies rise to."""

    church: bool = False
    imperial: bool = False
    psychic: bool = False


_FOES = {traits: Foe(*traits) for traits in product((False, True), repeat=3)}


class Fighter(Struct, frozen=True, gc=False):
    unit: Unit
    dice: int
    first_strike: bool
    psychics: int  # rolls on the psychic table
    last_gasp: int  # dice in the round after its death
    led: bool = False
    hits: int = 1  # that it takes to kill
    negates: bool = False


class Line(Struct, frozen=True, gc=False):
    """A side during a round."""

    fighters: tuple[Fighter, ...]  # in the order in which they will die
    ghosts: int = 0  # dice of the Suicide Squads that fell in the last round
    fallen: int = 0  # and of those that have fallen in this one
    wounds: int = 0  # on the first fighter, if it takes several hits

    @property
    def armies(self) -> list[Unit]:
        return [fighter.unit for fighter in self.fighters]

    @property
    def negators(self) -> int:
        return sum(fighter.negates for fighter in self.fighters)

    @property
    def harmless(self) -> bool:
        return not self.ghosts and not any(map(_DICE, self.fighters))

    def volley(self, first_strike: bool) -> tuple[int, int]:
        """Attack dice and psychic rolls, in the first strike or after it."""
        dice, psychics = 0 if first_strike else self.ghosts, 0
        for fighter in self.fighters:
            if fighter.first_strike == first_strike:
                dice += fighter.dice
                psychics += fighter.psychics
        return dice, psychics

    def hit(self, hits: int) -> "Line":
        wounds, fallen = self.wounds + hits, self.fallen
        for dead, fighter in enumerate(self.fighters):
            if wounds < fighter.hits:
                return Line(self.fighters[dead:], self.ghosts, fallen, wounds)
            wounds -= fighter.hits
            fallen += fighter.last_gasp
        return Line((), self.ghosts, fallen)


def post_of(state: State, owner: str, place: str, nobles: Iterable[str], defending: bool) -> Post:
    awakening = state.turn <= state.awakening_until
    if owner not in state.houses:
        return Post(state.tables, place, defending, awakening=awakening)
    standing = state.houses[owner].standing
    leads = tuple(map(standing.leads.get, nobles))
    perks = state.has(owner, "academy"), state.has(owner, "church"), state.has(owner, "psychic bonus")
    return Post(state.tables, place, defending, leads, standing.losses, *perks, awakening)


def foe_of(armies: Sequence[Unit], post: Post) -> Foe:
    """How a side looks to its enemies."""
    church, imperial, psychic = post.church, False, bool(post.leads)
    for unit in armies:
        kind = post.tables.units[unit.kind]
        church, imperial, psychic = church or kind.church, imperial or kind.imperial, psychic or kind.psychic
    return _FOES[church, imperial, psychic] if armies else _FOES[False, False, False]


def _holds(condition: Condition, home: str, post: Post, foe: Foe) -> bool:
    match condition:
        case "never" | "always":
            return condition == "always"
        case "attacking" | "defending":
            return post.defending == (condition == "defending")
        case "at home":
            return post.defending and post.place == home
        case "facing church":
            return foe.church
        case "facing imperials":
            return foe.imperial
        case "facing psychics":
            return foe.psychic


def _stalled(unit: Unit, post: Post) -> bool:
    return post.place in post.tables.worlds_with["no machines"] and (
        unit.upgraded or post.tables.units[unit.kind].machine
    )


def fighter_of(unit: Unit, post: Post, foe: Foe) -> Fighter:
    """An army as it fights with no noble."""
    kind = post.tables.units[unit.kind]
    if _stalled(unit, post):
        return Fighter(unit, 0, False, 0, 0, False, kind.hits, kind.negates)
    dice = kind.dice + unit.upgraded + (kind.imperial and post.academy)
    dice += kind.bonus if kind.bonus and _holds(kind.when, kind.home, post, foe) else 0
    first_strike = kind.first_strike != "never" and _holds(kind.first_strike, kind.home, post, foe)
    psychics = kind.psychic and post.psychics_work
    return Fighter(unit, dice, first_strike, psychics, dice * kind.lingers, False, kind.hits, kind.negates)


def _give_commands(fighters: list[Fighter], post: Post, foe: Foe) -> None:
    noble = fighter_of(Unit(NOBLE), post, foe)
    free = [at for at, fighter in enumerate(fighters) if not _stalled(fighter.unit, post)]
    free.sort(key=lambda at: _fitness(fighters[at]), reverse=True)
    for pick in sorted(post.leads, key=lambda pick: pick is None)[: len(free)]:
        at = next((at for at in free if pick.fits(fighters[at].unit)), free[0]) if pick else free[0]
        free.remove(at)
        army = fighters[at]
        dice, psychics = army.dice + noble.dice, army.psychics + noble.psychics
        first_strike = army.first_strike or noble.first_strike
        fighters[at] = replace(army, dice=dice, first_strike=first_strike, psychics=psychics, led=True)


def _fitness(army: Fighter) -> tuple[object, ...]:
    """For a noble's command."""
    return not army.first_strike, army.dice, army.unit.worth, army.unit


def muster(armies: Sequence[Unit], post: Post, foe: Foe, ghosts: int = 0, wounds: int = 0) -> Line:
    """A side at the start of a round, with its nobles placed."""
    if not post.leads and armies and armies.count(armies[0]) == len(armies):
        return Line((fighter_of(armies[0], post, foe),) * len(armies), ghosts, 0, wounds)
    alike = {unit: fighter_of(unit, post, foe) for unit in dict.fromkeys(armies)}
    fighters = [alike[unit] for unit in armies]
    if post.leads:
        _give_commands(fighters, post, foe)

    def dies_first(fighter: Fighter) -> tuple[object, ...]:
        unit, kind = fighter.unit, post.tables.units[fighter.unit.kind]
        listed = post.losses and rank(post.losses, unit)
        return listed, kind.converts, fighter.led, fighter.dice, kind.cost, unit.worth, unit

    return Line(tuple(sorted(fighters, key=dies_first)), ghosts, 0, wounds)


def loss_order(state: State, owner: str, place: str, force: Force) -> list[Unit]:
    """The order in which armies on the ground fall to a nuke."""
    return muster(state.tables.armies(force), post_of(state, owner, place, force.nobles, True), Foe()).armies


def psychic_dice(roll: int, tables: Tables) -> int:
    return tables.psychic[roll - 1].dice
