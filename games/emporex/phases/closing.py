"""After the phases: arrivals, the accounts, and who is out or has won."""

from engine.events import EVERYONE
from engine.ruleset import GameOver
from games.emporex.allegiance import turn_ally
from games.emporex.events import Accounts, Eliminated, Intelligence, Relocated
from games.emporex.sides import count_sides
from games.emporex.state import Flight, State
from games.emporex.turn import Turn
from games.emporex.view import in_full, worlds_to_win


def arrivals(turn: Turn) -> None:
    state = turn.state
    for house in state.queue:
        flights, state.houses[house].flights = state.houses[house].flights, []
        for flight in flights:
            force = flight.force
            flight.to = _refuge(state, house, flight)
            if not flight.to or not (force.units or force.nobles):
                turn.lose(house, flight.origin, force, "no refuge", force.units, force.nobles)
            elif flight.lands > state.turn:
                state.houses[house].flights.append(flight)
            else:
                state.force(house, flight.to).add(force)
                turn.events.append(
                    Relocated((house,), flight.origin, flight.to, "landed", tuple(force.units), tuple(force.nobles))
                )
    for house, noble in turn.recruits:
        if haven := state.haven(house):
            turn.gain(house, haven, "recruited", (), [noble])
    state.tidy()


def _refuge(state: State, house: str, flight: Flight) -> str:
    """The world already chosen, while it holds; else the nearest, by REFUGE, then the capital, then by name."""
    if state.owner(flight.to) == house and not state.foreign_armies(house, flight.to):
        return flight.to
    safe = [world for world in state.worlds_of(house) if not state.foreign_armies(house, world)]
    nearest = state.map.chart.nearest(flight.origin, safe)
    if len(nearest) > 1:
        for preferred in (state.houses[house].standing.refuge, state.capital(house)):
            if preferred in nearest:
                return preferred
    return min(nearest, default="")


def accounts(turn: Turn) -> None:
    for house, entries in turn.ledger.items():
        turn.events.append(Accounts((house,), turn.opening[house], tuple(entries), turn.state.houses[house].treasury))


def spies_report(turn: Turn) -> None:
    for house, rival in turn.spies:
        affairs, held = turn.state.houses[rival], turn.state.forces[rival]
        forces = tuple(in_full(rival, place, held[place]) for place in sorted(held))
        fleeing = tuple(in_full(rival, flight.to, flight.force) for flight in affairs.flights)
        orders = tuple(affairs.standing.spelt(turn.tables))
        turn.events.append(
            Intelligence(turn.state.options.team(house), rival, affairs.treasury, forces, fleeing, orders)
        )


def elimination(turn: Turn) -> None:
    state = turn.state
    landed = {world.owner for world in state.worlds.values()}
    for house in list(state.queue):
        if house not in landed and not any(turn.tables.is_armed(force) for _, force in state.holdings(house)):
            turn.events.append(Eliminated(EVERYONE, house))
            for place, force in state.holdings(house):
                turn.lose(house, place, force, "eliminated", force.units, force.nobles)
            for ally in state.allies_of(house):
                turn_ally(turn, ally, None)
            state.queue.remove(house)
            state.houses[house].last_moves = ()
            state.tidy()


def victory(turn: Turn) -> None:
    state = turn.state
    owners, enough = [world.owner for world in state.worlds.values()], worlds_to_win(state)
    held = {house: sum(map(owners.count, state.options.team(house))) for house in state.houses}
    state.streaks = {house: state.streaks.get(house, 0) + 1 for house in state.houses if held[house] >= enough}
    dominant = [house for house, turns in state.streaks.items() if turns >= state.options.turns_to_hold]
    if not state.queue:
        state.over = GameOver((), "every House fell")
    elif count_sides(state, state.queue) == 1:
        winners = state.options.team(state.queue[0])
        state.over = GameOver(winners, "last team standing" if winners[1:] else "last House standing")
    elif dominant:
        state.over = GameOver(_foremost(state, dominant), "worlds held")
    elif state.turn >= state.options.turn_limit:
        state.over = GameOver(_foremost(state, [it for it in state.houses if it in state.queue]), "turn limit")


def _foremost(state: State, houses: list[str]) -> tuple[str, ...]:
    """Most worlds, then most income from them; a tie is shared. A team counts and wins as one, fallen Houses too."""
    marks: dict[str, tuple[int, int]] = {}
    for team in map(state.options.team, houses):
        incomes = [world.income for world in state.worlds.values() if world.owner in team]
        marks |= dict.fromkeys(team, (len(incomes), sum(incomes)))
    return tuple(house for house in state.houses if marks.get(house) == max(marks.values()))
