"""How likely a House is to win from a position. The weights are fitted to games between bots."""

from math import sqrt

from engine.search import chances, weigh
from games.emporex.state import State
from games.emporex.units import NUKE
from games.emporex.view import worlds_to_win

# From tools/fit/emporex.py. Worlds count through what they bring, and directly only near the end.
WEIGHTS = {
    "worlds": 0.0,
    "near victory": 0.38,
    "turns held": 0.23,
    "late worlds": 0.29,
    "homeworlds": 0.04,
    "shipyards": -0.07,
    "income": 0.88,
    "treasury": -0.08,
    "guarded worlds": 0.17,
    "might": 0.57,
    "ships": 0.51,
    "ships in flight": 0.1,
    "might aboard": 1.2,
    "prizes in range": -0.15,
    "nukes": 0.15,
    "nobles": 0.42,
    "allies": 0.22,
}


def features(state: State, house: str) -> dict[str, float]:
    """Each is scaled to be of the order of 1."""
    tables, worlds, enough = state.tables, state.worlds_of(house), worlds_to_win(state)
    reach = state.map.chart.reach
    foreign = {name for name, world in state.worlds.items() if world.owner not in state.options.team(house)}
    ships = nukes = armies = dice = carried = 0.0
    guarded, in_range = 0, set[str]()
    for place, force in state.forces[house].items():
        here, powers, movers = tables.ships(force), [], []
        for unit in tables.armies(force):
            kind = tables.units[unit.kind]
            power = kind.dice + unit.upgraded + kind.bonus / 2 + kind.psychic
            armies, dice = armies + 1, dice + power
            if kind.self_transport:
                movers.append(power)
            elif not tables.is_fixed(unit):
                powers.append(power)
        ships, nukes = ships + len(here) + len(movers) / 2, nukes + force.count(NUKE)
        guarded += place in worlds and tables.is_armed(force)
        if ready := movers + sorted(powers, reverse=True)[: tables.capacity(here)]:
            carried += sqrt(len(ready) * sum(ready))
            in_range.update(reach(place, state.jump_range(house)))
    held = sum(len(state.worlds_of(mate)) for mate in state.options.team(house))
    income = sum(state.worlds[world].income for world in worlds)
    return {
        "worlds": len(worlds) / 5,
        "near victory": max(0, held - enough + 3) / 3 if held < enough else 1,
        "turns held": state.streaks.get(house, 0),
        "late worlds": len(worlds) / 5 * (state.turn / state.options.turn_limit) ** 4,
        "homeworlds": sum(world in tables.houses for world in worlds),
        "shipyards": sqrt(sum(tables.any_ship(tables.worlds[world].sells) for world in worlds)),
        "income": sqrt(max(0, income)) / 2,
        "treasury": sqrt(state.houses[house].treasury) / 4,
        "guarded worlds": guarded / 5,
        "might": sqrt(sqrt(armies * dice)) / 2,
        "ships": sqrt(ships),
        "ships in flight": sqrt(sum(len(tables.ships(flight.force)) for flight in state.houses[house].flights)),
        "might aboard": sqrt(carried) / 2,
        "prizes in range": len(in_range & foreign) / 5,
        "nukes": sqrt(nukes),
        "nobles": sqrt(len(state.nobles(house))),
        "allies": sum(tables.allies[ally].worth for ally in state.allies_of(house)) / 100,
    }


def chance_to_win(state: State, house: str) -> float:
    if state.over:
        return float(house in state.over.winners)
    scores: dict[tuple[str, ...], float] = {}
    for other in state.queue:
        team = state.options.team(other)
        scores[team] = scores.get(team, 0) + weigh(WEIGHTS, features(state, other))
    return chances(scores).get(state.options.team(house), 0)
