"""Phase 8: the convoys land, armies that meet fight it out, and ships that are left unguarded flee."""

from collections import Counter
from typing import Literal, NamedTuple

from games.emporex.combat import Combat
from games.emporex.events import Relocated, Routed
from games.emporex.loading import best
from games.emporex.sides import count_sides, shared
from games.emporex.turn import Turn
from games.emporex.units import DAMPER, NUKE, Force


class _Leaving(NamedTuple):
    """Units that have left a battlefield, and learn where they can go once every battle is over."""

    house: str
    origin: str
    force: Force
    how: Literal["withdrew", "departed"]
    to: str | None


def battle(turn: Turn) -> None:
    state = turn.state
    for convoy in turn.convoys:
        state.force(convoy.owner, convoy.to).add(convoy.force)
    state.tidy()
    leaving: list[_Leaving] = []
    for place in () if turn.pax else sorted(shared(state.forces.values())):
        leaving += _contest(turn, place)
    for house, origin, force, how, to in leaving:
        if (
            to
            and not state.foreign_armies(house, to)
            and (to in turn.tables.worlds or turn.tables.is_spaceworthy(force))
        ):
            state.force(house, to).add(force)
            turn.events.append(Relocated((house,), origin, to, how, tuple(force.units), tuple(force.nobles)))
        else:
            turn.flee(house, origin, force)
    state.last_battles = tuple(turn.battlefields)
    state.tidy()


def _contest(turn: Turn, place: str) -> list[_Leaving]:
    forces, tables, team = turn.state.forces_at(place), turn.tables, turn.state.options.team
    armed = {owner: force for owner, force in forces.items() if tables.is_armed(force)}
    leaving: list[_Leaving] = []
    beaten: list[str] = []
    if count_sides(turn.state, armed) > 1:
        combat = Combat(turn, place, armed)
        fought = combat.fight()
        turn.events.append(fought)
        turn.battlefields.append(place)
        for house, units in combat.departed.items():
            leaving.append(_Leaving(house, place, Force(units), "departed", turn.state.capital(house)))
        for owner, force in armed.items():
            if fought.result != "stalemate" and fought.winner not in team(owner):
                turn.lose(owner, place, force, "unpaid", tables.armies(force))
                beaten += [owner] * (fought.defender not in team(owner))
            elif fought.result == "stalemate" and fought.defender not in team(owner) and tables.is_armed(force):
                leaving += _withdrawal(turn, owner, place)
    holders = [owner for owner, force in forces.items() if tables.is_armed(force)]
    for owner in forces:
        guarded = any(holder in team(owner) for holder in holders)
        if owner in turn.state.houses and not guarded and (holders or owner in beaten):
            _rout(turn, owner, place, holders)
    for owner in forces if place not in turn.tables.worlds else ():
        turn.jettison(owner, place)
    return leaving


def _withdrawal(turn: Turn, house: str, place: str) -> list[_Leaving]:
    """Attackers go back the way they came. Any that did not come this turn flee."""
    if house not in turn.state.houses:
        return []
    force, leaving = turn.state.forces[house][place], []
    for convoy in turn.convoys:
        if (convoy.owner, convoy.to) == (house, place):
            units = list((Counter(convoy.force.units) & Counter(force.units)).elements())
            back = Force(units, [noble for noble in convoy.force.nobles if noble in force.nobles])
            force.remove(back.units, back.nobles)
            leaving.append(_Leaving(house, place, back, "withdrew", convoy.origin))
    rest = Force([unit for unit in force.units if not turn.tables.is_fixed(unit)], list(force.nobles))
    force.remove(rest.units, rest.nobles)
    turn.lose(house, place, force, "overrun", turn.tables.armies(force))
    return [
        it for it in (*leaving, _Leaving(house, place, rest, "withdrew", None)) if it.force.units or it.force.nobles
    ]


def _rout(turn: Turn, house: str, place: str, holders: list[str]) -> None:
    """Pirates take their prizes; the other ships leave with the nobles, and with the nukes that fit."""
    force, captured = turn.state.forces[house][place], 0
    if not (force.units or force.nobles):
        return
    for holder in holders:
        pirates = sum(turn.tables.units[unit.kind].captures for unit in turn.state.forces[holder][place].units)
        if pirates and holder in turn.state.houses:
            prizes = sorted(turn.tables.ships(force), key=lambda ship: ship.worth)[:pirates]
            turn.hand_over(house, place, holder, "pirates", prizes)
            captured += len(prizes)
    ships = turn.tables.ships(force)
    nukes = best(force.of(NUKE), turn.tables.capacity(ships))
    escaping = Force(ships + nukes, list(force.nobles) if ships else [])
    force.remove(escaping.units, escaping.nobles)
    turn.lose(house, place, force, "overrun", [unit for unit in force.units if unit.kind != DAMPER], force.nobles)
    turn.flee(house, place, escaping)
    if ships or captured:
        witnesses = tuple(owner for owner in (house, *holders) if owner in turn.state.houses)
        turn.events.append(Routed(witnesses, place, house, len(ships), captured))
