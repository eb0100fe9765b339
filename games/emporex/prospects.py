"""ODDS AT and ODDS FROM: what a sheet leaves in a system, against what is known of the foreign forces."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from engine.forms import Order
from engine.validation import require
from games.emporex.actions import Action
from games.emporex.events import SeenForce
from games.emporex.guesses import SHIPS, known_force, likely_armies
from games.emporex.mustering import Foe, Post, fighter_of, post_of
from games.emporex.odds import estimate
from games.emporex.rehearsal import Rehearsal
from games.emporex.sides import defender_of
from games.emporex.units import NEUTRAL, Force, Unit
from games.emporex.view import View, in_full

MOST_NOBLES = 3  # that the worst case allows for, in a force that cannot be seen


class Case(Struct, frozen=True):
    armies: tuple[Unit, ...]  # the enemy's
    nobles: int
    chance: float  # that the House wins
    samples: int = 0


class Prospect(Struct, frozen=True):
    place: str
    armies: tuple[Unit, ...]  # the House's, with its team-mates'
    nobles: tuple[str, ...]
    defending: bool
    enemies: tuple[SeenForce, ...]
    hidden: int  # units of theirs whose kinds are not known
    least: float  # the chance that the House wins
    most: float
    worst: Case
    likely: Case
    best: Case
    rosters: dict[str, str]  # "ours", "worst", "likely" and "best", in words


class NoBattle(Struct, frozen=True):
    """One side or the other has nothing there to fight with."""

    place: str
    armies: tuple[Unit, ...]
    enemies: tuple[SeenForce, ...]
    roster: str  # the House's armies and nobles, in words


class Threat(Struct, frozen=True):
    """One force's attack on another system. Hidden units make its chance a range."""

    origin: str
    place: str
    attacker: str
    defender: str | None  # None if no army would stand there
    attackers: str  # in words; the likely ones, where they are hidden
    defenders: str
    hidden: int  # units whose kinds are not known
    least: float  # the chance that the attacker wins
    likely: float
    most: float
    in_range: bool  # of one ordinary jump, or of the House's own


def threat(origin: str, place: str, view: View, orders: Sequence[Order[Action]]) -> Threat:
    """The largest force at each end. The House's own attacks as it stands, and defends as its sheet leaves it."""
    state, tables = Rehearsal(view, orders).state, view.tables
    require(origin != place, f"Name two systems. For a battle among those at {place}, write: ODDS AT {place}")
    there = [seen for seen in view.forces if seen.at == origin and seen.size and seen.owner != NEUTRAL]
    require(there, f"You can see no force at {origin} that could attack. Name the system where it stands now.")
    attacker = max(there, key=lambda seen: seen.size)
    side = view.options.team(attacker.owner)
    standing = [seen for seen in view.forces if seen.at == place and seen.owner not in view.team]
    standing += [in_full(it, place, state.forces[it][place]) for it in view.team if place in state.forces[it]]
    standing = [seen for seen in standing if seen.size and seen.owner not in side]
    defender = max(standing, key=lambda seen: (seen.owner in view.team, seen.size), default=None)

    post = post_of(state, attacker.owner, place, (), False)
    attacks = [([it for it in armies if not tables.is_fixed(it)], n) for armies, n in _cases(view, attacker, post)]
    held = post_of(state, defender.owner if defender else NEUTRAL, place, (defender and defender.nobles) or (), True)
    defences = _cases(view, defender, held)[::-1] if defender else [([], 0)] * 3
    chances = []
    for (armies, nobles), (guards, leaders) in zip(attacks, defences, strict=True):
        their_post = held if len(held.leads) == leaders else replace(held, leads=(None,) * leaders)
        case = _case(armies, replace(post, leads=(None,) * nobles), tuple(guards), their_post) if armies else None
        chances.append(case.chance if case else 0.0)
    jump = state.jump_range(attacker.owner) if attacker.owner in view.team else tables.numbers.jump_range
    return Threat(
        origin,
        place,
        attacker.owner,
        defender.owner if defender and defences[1][0] else None,
        tables.roster(attacks[1][0]),
        tables.roster(defences[1][0]),
        sum(seen.size for seen in (attacker, defender) if seen and known_force(view, seen) is None),
        min(chances),
        chances[1],
        max(chances),
        place in view.map.chart.reach(origin, jump),
    )


def prospect(place: str, view: View, orders: Sequence[Order[Action]]) -> Prospect | NoBattle:
    rehearsal, tables = Rehearsal(view, orders), view.tables
    state, seat, ours = rehearsal.state, rehearsal.seat, Force()
    for house in view.team:
        ours.add(state.forces[house].get(place, Force()))
    armies = [unit for unit in tables.armies(ours) if unit.pay != "withheld"]
    enemies = tuple(seen for seen in view.forces if seen.at == place and seen.size and seen.owner not in view.team)
    roster = view.tables.roster(armies, ours.nobles)
    if not (armies and enemies):
        return NoBattle(place, tuple(armies), enemies, roster)
    defender = defender_of(state, place, state.forces_at(place))
    own_post = post_of(state, seat, place, ours.nobles, defender in view.team)
    strongest = max(enemies, key=lambda seen: seen.size).owner
    their_post = post_of(state, strongest, place, (), defender is not None and defender not in view.team)

    cases: dict[tuple[tuple[Unit, ...], int], Case] = {}
    guesses = zip(*(_cases(view, seen, their_post) for seen in enemies), strict=True)
    keys = [(tuple(it for side, _ in parts for it in side), sum(nobles for _, nobles in parts)) for parts in guesses]
    for theirs, nobles in dict.fromkeys(keys):
        cases[theirs, nobles] = _case(armies, own_post, theirs, replace(their_post, leads=(None,) * nobles))
    worst, likely, best = (cases[key] for key in keys)
    rosters = {"worst": worst.armies, "likely": likely.armies, "best": best.armies}
    return Prospect(
        place,
        tuple(armies),
        tuple(ours.nobles),
        own_post.defending,
        enemies,
        sum(seen.size for seen in enemies if known_force(view, seen) is None),
        min(case.chance for case in cases.values()),
        max(case.chance for case in cases.values()),
        worst,
        likely,
        best,
        {name: view.tables.roster(units) for name, units in rosters.items()} | {"ours": roster},
    )


def _cases(view: View, seen: SeenForce, post: Post) -> list[tuple[list[Unit], int]]:
    """The armies and nobles in a force: at worst, as is likely, and at best."""
    if force := known_force(view, seen):
        return [(view.tables.armies(force), len(force.nobles))] * 3

    def might(unit: Unit) -> float:
        fighter = fighter_of(unit, post, Foe())
        return (fighter.dice + fighter.psychics + fighter.first_strike / 2 + fighter.last_gasp / 4) * fighter.hits

    pool, is_house = sorted(likely_armies(view, seen), key=might), seen.owner in view.houses
    count = max(1, round(seen.size * (1 - SHIPS / 20))) if is_house else seen.size
    typical = [pool[(2 * number + 1) * len(pool) // (2 * count)] for number in range(count)]
    if not is_house:
        return [(pool[-1:] * count, 0), (typical, 0), (pool[:1] * count, 0)]
    at_home = view.tables.setup.nobles * (seen.at == seen.owner)
    return [(pool[-1:] * seen.size, max(at_home, MOST_NOBLES)), (typical, at_home), ([], 0)]


def _case(ours: list[Unit], own_post: Post, theirs: tuple[Unit, ...], their_post: Post) -> Case:
    if not theirs:
        return Case((), 0, 1.0)
    found, samples = estimate((ours, theirs), (own_post, their_post))
    return Case(theirs, min(len(theirs), len(their_post.leads)), round(found.attacker, 5), samples)
