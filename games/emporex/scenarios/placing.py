"""Laying a scenario over a position: a fresh deal, or a running game."""

from collections.abc import Sequence

from engine.dice import Dice
from engine.lines import read_lines
from engine.ruleset import Sheet
from engine.toml_files import known_key
from engine.validation import refuse, require
from games.emporex.actions import StandingOrder
from games.emporex.duties import agents
from games.emporex.map_drawing import Sketch, require_joined
from games.emporex.options import EmporexOptions
from games.emporex.orders import grammar_under
from games.emporex.phases.preparation import standing_orders
from games.emporex.scenarios.file import HouseEntry, ScenarioFile, Words, keyed, listed, names_in, require_own_hexes
from games.emporex.scenarios.forces import ForceReader
from games.emporex.setup import new_game
from games.emporex.starmap import StarMap, System
from games.emporex.state import Flight, House, Standing, State, World
from games.emporex.turn import Turn
from games.emporex.units import MONSTER, NEUTRAL, Force
from games.emporex.validation import validate
from games.emporex.view import view_of


def start_from(seats: Sequence[str], options: EmporexOptions, dice: Dice) -> State:
    file = ScenarioFile(options.scenario, options.tables)
    _require_seats(file, seats)
    state = new_game(seats, options, dice, file.sketch, file.patrons)
    # A spare homeworld that has an owner has lost its guards.
    state.forces[NEUTRAL] = {home: it for home, it in state.forces[NEUTRAL].items() if not file.owners.get(home)}
    _Placing(state, file, replaces_forces=True).run()
    limit = options.turn_limit
    require(state.turn < limit, f"Its turn is {state.turn + 1}, and the game ends with turn {limit}; raise turn_limit.")
    return state


def edited(state: State, text: str) -> State:
    """A file that names its seats is a whole position. Any other changes only what it names, force by force."""
    file = ScenarioFile(text, state.tables)
    _require_seats(file, list(state.houses))
    _redraw(state, file.sketch)
    if file.seats:
        _clear(state, file)
    allies = {ally: None if patron in file.patrons else patron for ally, patron in state.allies.items()}
    allies |= {ally: patron for patron, named in file.patrons.items() for ally in named}
    state.allies = dict(sorted(allies.items()))
    _Placing(state, file, replaces_forces=bool(file.seats)).run()
    return state


def _require_seats(file: ScenarioFile, seats: Sequence[str]) -> None:
    for house in file.houses_named:
        require(
            house in seats, f"It names {house}, which has no seat in the game; seat it, or take it out of the file."
        )
    for house in seats:
        require(house in (file.seats or seats), f"Its seats leave {house} out; add it there.")


def _clear(state: State, file: ScenarioFile) -> None:
    """Put back to nothing what a printed position does not mention when it is nothing."""
    state.queue, state.streaks, state.event_counter = list(state.houses), {}, 0
    past = (file.given.turn or state.turn + 1) - 1
    state.pax_until, state.awakening_until = min(past, state.pax_until), min(past, state.awakening_until)
    for name in file.houses:
        state.houses[name] = House(state.houses[name].treasury, last_moves=state.houses[name].last_moves)
    for name in file.worlds:
        state.worlds[name] = World(name if name in state.houses else None, state.tables.worlds[name].income)


def _redraw(state: State, sketch: Sketch) -> None:
    old = state.map
    worlds = {it.name: sketch.worlds.get(it.name, it.at) for it in old.systems if it.type == "world"}
    stops = tuple(it for it in old.systems if it.type != "world") if sketch.stops is None else sketch.stops
    obstacles = (
        old.obstacles if sketch.obstacles is None or {*sketch.obstacles} == {*old.obstacles} else sketch.obstacles
    )
    require_own_hexes(Sketch(worlds, stops, obstacles))
    systems = sorted([*(System(name, "world", at) for name, at in worlds.items()), *stops], key=lambda it: it.name)
    if {*systems} != {*old.systems} or obstacles != old.obstacles:
        state.map = StarMap(tuple(systems), obstacles, old.size)
        require_joined(state.map, state.tables)
        state.last_battles = ()
        for house in state.houses.values():
            house.last_moves = ()


class _Placing:
    def __init__(self, state: State, file: ScenarioFile, replaces_forces: bool) -> None:
        self.state, self.file, self.replaces_forces = state, file, replaces_forces
        self.reader, self.systems = ForceReader(state.tables), list(state.map.chart.systems)

    def run(self) -> None:
        state, given = self.state, self.file.given
        if given.turn is not None:
            state.turn = given.turn - 1
        if given.initiative is not None:
            state.queue = names_in("initiative", given.initiative, state.houses, "House")
        for key in ("event_counter", "pax_until", "awakening_until"):
            if getattr(given, key) is not None:
                setattr(state, key, getattr(given, key))
        for name, row in self.file.worlds.items():
            world = state.worlds[name]
            income = world.income if row.income is None else row.income
            state.worlds[name] = World(self.file.owners.get(name, world.owner), income)
        if given.neutrals is not None:
            self._neutrals(given.neutrals)
        for name, house in self.file.houses.items():
            self._house(name, house)
        state.tidy()
        self._first_there()
        for name in state.houses:
            self._standing_orders(name)
        validate(state)

    def _forces(self, where: str, rows: dict[str, Words], owner: str) -> dict[str, Force]:
        rows = keyed(where, rows, self.systems, "system")
        return {place: self.reader.read(f"{where}.{place}", words, owner) for place, words in rows.items()}

    def _put(self, owner: str, forces: dict[str, Force]) -> None:
        """A noble who is put somewhere leaves where it was, and what others remember of a changed force is dropped."""
        old, named = self.state.forces.get(owner, {}), {noble for force in forces.values() for noble in force.nobles}
        for _, force in self.state.holdings(owner):
            force.nobles = [noble for noble in force.nobles if noble not in named]
        for place, force in forces.items():
            force.since = old[place].since if place in old else self.state.turn
        self.state.forces[owner] = new = forces if self.replaces_forces else old | forces
        kept = {place for place in old if place in new and sorted(old[place].units) == sorted(new[place].units)}
        for sightings in self.state.sightings.values():
            sightings[:] = [it for it in sightings if it.owner != owner or it.at in kept]

    def _neutrals(self, rows: dict[str, Words]) -> None:
        forces = self._forces("neutrals", rows, NEUTRAL).items()
        self._put(NEUTRAL, {at: Force([it for it in force.units if it.kind != MONSTER]) for at, force in forces})
        if MONSTER in self.state.forces or any(force.count(MONSTER) for _, force in forces):
            self._put(MONSTER, {at: Force(force.of(MONSTER)) for at, force in forces})

    def _house(self, name: str, row: HouseEntry) -> None:
        state, house, where = self.state, self.state.houses[name], f"houses.{name}"
        for key in ("treasury", "blademasters", "artifacts", "fuel_cores", "gateways"):
            if getattr(row, key) is not None:
                setattr(house, key, getattr(row, key))
        if row.extra_slots is not None:
            house.governed = keyed(f"{where}.extra_slots", row.extra_slots, state.worlds, "world")
        if row.plans is not None:
            ways = [known_key(f"{where}.plans", plan, ("earlier", "later"), "plan") for plan in listed(row.plans)]
            house.plans = tuple(-1 if way == "earlier" else 1 for way in ways)
        if row.turns_held is not None:
            state.streaks = {it: turns for it, turns in (state.streaks | {name: row.turns_held}).items() if turns}
        if row.forces is not None:
            self._put(name, self._forces(f"{where}.forces", row.forces, name))
        if row.fleeing is not None:
            house.flights = []
            for flight in row.fleeing:
                to = known_key(f"{where}.fleeing", flight.to, state.worlds, "world")
                origin = known_key(f"{where}.fleeing", flight.origin or to, self.systems, "system")
                force = self.reader.read(f"{where}.fleeing", flight.units, name)
                house.flights.append(Flight(origin, force, state.turn + 1, to))

    def _first_there(self) -> None:
        for place, typed in keyed("first_there", self.file.given.first_there, self.systems, "system").items():
            forces = self.state.forces_at(place)
            first = forces.pop(known_key(f"first_there.{place}", typed, forces, "House with a force there"))
            first.since = min([first.since, *(force.since - 1 for force in forces.values())])

    def _standing_orders(self, name: str) -> None:
        state, lines = self.state, self.file.houses.get(name, HouseEntry()).standing
        standing = state.houses[name].standing
        for actor in {*standing.duties, *standing.leads} - {*state.nobles(name), *agents(state, name)}:
            standing.forget(actor)
        if lines is None:
            return
        grammar = grammar_under(state.options.house_rules, bool(state.options.teams))
        parsed = grammar.parse(view_of(state, name), read_lines("\n".join(lines)))
        for problem in parsed.problems:
            refuse(f'"{problem.text}" under houses.{name}.standing', problem.message.rstrip("?"))
        others = [order.text for order in parsed.orders if not isinstance(order.action, StandingOrder)]
        for text in (*others, *(line.text for line in parsed.chat)):
            refuse(f"houses.{name}.standing", f'"{text[:80]}" is not a standing order')
        trial = view_of(state, name).imagined()
        trial.queue, trial.houses[name].standing = [name], Standing()
        standing_orders(Turn(trial, [Sheet(name, parsed.orders)], Dice(b"")))
        state.houses[name].standing = trial.houses[name].standing
