"""Changes all that only one House may know."""

from games.emporex.actions import Duty, Posture
from games.emporex.tables import TABLES
from games.emporex.units import DAMPER, NUKE, SHIP, Force, Pick, Unit


def alter_secrets(state, seat):
    house, forces = state.houses[seat], state.forces[seat]
    house.treasury += 17
    house.governed = {seat: 3}
    house.plans = (1, -1, 1)
    house.blademasters += 1
    house.artifacts += 1
    house.fuel_cores += 1
    house.gateways = not house.gateways
    house.last_moves = ((seat, "Mox"),)
    standing = house.standing
    standing.nukes = (Posture("FREE", 2),)
    standing.losses = standing.cuts = (Pick("Miners"),)
    standing.targets = tuple(rival for rival in state.houses if rival != seat)
    standing.pay_mercenaries = not standing.pay_mercenaries
    standing.reroll, standing.refuge, standing.capital = "BATTLE", "Eden", "Marx"
    for noble in state.nobles(seat):
        standing.duties[noble] = Duty("DIPLOMACY", "Fah")
        standing.leads[noble] = Pick("Amazonians")
    if seat not in state.queue:
        return
    watched = {place for rival in state.houses if rival != seat for place in state.forces[rival]}
    unwatched = [place for place in TABLES.worlds if place not in watched]
    for force in [forces[place] for place in unwatched if place in forces] + [it.force for it in house.flights]:
        disguises = (Unit("Amazonians", upgraded=True), Unit(SHIP), Unit(NUKE))
        force.units = [disguises[number % 3] for number in range(force.size)]
        force.since += 1
    for flight in house.flights:
        flight.to = "Marx"
    spare = [name for name in TABLES.nobles[seat] if name not in state.nobles(seat)]
    for place, noble in zip(unwatched[::-1], spare[:2], strict=False):
        forces.setdefault(place, Force()).add(Force([Unit(DAMPER)], [noble]))
    state.forces[seat] = dict(reversed(forces.items()))
