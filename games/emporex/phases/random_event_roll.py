"""Phase 11: each House adds to the counter, and whoever fills it brings on an event."""

from collections.abc import Callable

from engine.dice import Stream
from engine.events import EVERYONE
from games.emporex.allegiance import turn_ally
from games.emporex.events import CounterRolled, RandomEvent
from games.emporex.phases.planet_control import expel
from games.emporex.state import World
from games.emporex.turn import Turn
from games.emporex.units import MESSIAH, MONSTER, NEUTRAL, Unit


def random_event_roll(turn: Turn) -> None:
    state = turn.state
    for house in state.queue:
        rolls = turn.dice.stream("counter").rolls(1 + state.has(house, "event die"))
        state.event_counter += sum(rolls)
        turn.events.append(CounterRolled(EVERYONE, house, tuple(rolls), state.event_counter))
        if state.event_counter >= turn.tables.numbers.event_threshold:
            state.event_counter = 0
            dice = turn.dice.stream("event")
            rolls, announced = dice.rolls(3), len(turn.events)
            name = next(name for name, totals in turn.tables.event_totals.items() if sum(rolls) in totals)
            subjects = [EFFECTS[effect](turn, house, dice) for effect in turn.tables.effects_of(name)]
            subject = ", ".join(filter(None, subjects))
            turn.events.insert(announced, RandomEvent(EVERYONE, house, tuple(rolls), name, subject))


def ancient_berserker(turn: Turn, house: str, dice: Stream) -> str:
    world = dice.choice([name for name in turn.tables.worlds if name not in turn.tables.houses])
    turn.gain(MONSTER, world, "event", [Unit(MONSTER)])
    return world


def imperial_veto(turn: Turn, house: str, dice: Stream) -> None:
    for ally, patron in turn.state.allies.items():
        if patron:
            turn_ally(turn, ally, None)


def armageddon_virus(turn: Turn, house: str, dice: Stream) -> None:
    for owner in turn.state.forces:
        for place, force in turn.state.holdings(owner):
            turn.lose(
                owner, place, force, "event", [unit for unit in force.units if unit.kind in turn.tables.army_kinds]
            )
            turn.jettison(owner, place)


def planetary_revolt(turn: Turn, house: str, dice: Stream) -> str | None:
    owned = [name for name, world in turn.state.worlds.items() if world.owner and name not in turn.tables.houses]
    if not owned:
        return None
    world = dice.choice(owned)
    turn.give_world(world, None, "revolt")
    for owner, force in turn.state.forces_at(world).items():
        if owner in turn.state.houses:
            expel(turn, owner, world)
            turn.hand_over(owner, world, NEUTRAL, "event", list(force.units))
    return world


def betrayal(turn: Turn, house: str, dice: Stream) -> str | None:
    allies, rivals = turn.state.allies_of(house), turn.state.rivals(house)
    if not (allies and rivals):
        return None
    ally = dice.choice(allies)
    turn_ally(turn, ally, dice.choice(rivals))
    return ally


def traitor(turn: Turn, house: str, dice: Stream) -> None:
    if nobles := [(place, force, noble) for place, force in turn.state.holdings(house) for noble in force.nobles]:
        place, force, noble = dice.choice(nobles)
        turn.lose(house, place, force, "event", (), [noble])


def fading_suns(turn: Turn, house: str, dice: Stream) -> None:
    turn.state.worlds = {name: World(world.owner, world.income - 1) for name, world in turn.state.worlds.items()}


def pax_imperia(turn: Turn, house: str, dice: Stream) -> None:
    turn.state.pax_until = turn.state.turn + turn.tables.numbers.pax_turns


def fah_awakening(turn: Turn, house: str, dice: Stream) -> None:
    turn.state.awakening_until = turn.state.turn + turn.tables.numbers.awakening_turns


def infiltration(turn: Turn, house: str, dice: Stream) -> None:
    exposed = (1, 1, 1, 2, 2, len(turn.tables.houses))[dice.roll() - 1]
    spied = [(house, rival) for rival in dice.shuffled(turn.state.rivals(house))[:exposed]]
    turn.spies += [pair for pair in spied if pair not in turn.spies]


def blademaster(turn: Turn, house: str, dice: Stream) -> None:
    turn.state.houses[house].blademasters += 1


def progenitor_artifact(turn: Turn, house: str, dice: Stream) -> None:
    turn.state.houses[house].artifacts += 1


def psychic_gateways(turn: Turn, house: str, dice: Stream) -> None:
    turn.state.houses[house].gateways = True


def fuel_cores(turn: Turn, house: str, dice: Stream) -> None:
    turn.state.houses[house].fuel_cores += 1


def technomessiah(turn: Turn, house: str, dice: Stream) -> None:
    if haven := turn.state.haven(house):
        turn.gain(house, haven, "event", [Unit(MESSIAH)])


# Each gives the world or ally that it fell on, if all may know that.
EFFECTS: dict[str, Callable[[Turn, str, Stream], str | None]] = {
    "Ancient Berserker": ancient_berserker,
    "Imperial Veto": imperial_veto,
    "Armageddon Virus": armageddon_virus,
    "Planetary Revolt": planetary_revolt,
    "Betrayal": betrayal,
    "Traitor": traitor,
    "Fading Suns": fading_suns,
    "Pax Imperia": pax_imperia,
    "Fah Awakening": fah_awakening,
    "Infiltration": infiltration,
    "Blademaster": blademaster,
    "Progenitor Artifact": progenitor_artifact,
    "Psychic Gateways": psychic_gateways,
    "Jumpship Fuel Cores": fuel_cores,
    "Technomessiah": technomessiah,
}
