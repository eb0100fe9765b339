"""Phase 10, Symbiot."""

from engine.events import EVERYONE
from games.emperor_wars.battle import fight
from games.emperor_wars.events import SymbiotsRolled
from games.emperor_wars.fortunes import eliminate_the_fallen
from games.emperor_wars.muster import Fleets, muster
from games.emperor_wars.round import Round
from games.emperor_wars.tables import BARREN, BYZANTIUM, STIGMATA, SYMBIOTS


def symbiot(now: Round) -> None:
    realm, dice = now.realm, now.dice.stream("symbiots")
    if (roll := dice.roll()) != 1:
        now.emit(SymbiotsRolled(EVERYONE, roll))
        return
    target = dice.choice([*now.tables.house, STIGMATA])
    held = [STIGMATA] if target == STIGMATA else realm.planets_of(target)
    exposed = [planet for planet in held if planet != BYZANTIUM and realm.planets[planet].holder != SYMBIOTS]
    planet = dice.choice(exposed) if exposed else None
    now.emit(SymbiotsRolled(EVERYONE, roll, target, planet))
    if planet:
        _swarm(now, planet, dice.roll())


def _swarm(now: Round, planet: str, fleets: int) -> None:
    battle = fight(now, muster(now.realm, SYMBIOTS, Fleets(fleets, {}), planet), SYMBIOTS)
    if battle.attacker_won:
        defender = battle.defender.name
        battle.last_planet_held = defender in now.realm.houses and now.realm.last_planet_is_safe(defender)
        battle.took_planet = not battle.last_planet_held
    if battle.took_planet:
        now.realm.put_planet(planet, SYMBIOTS, BARREN)
        eliminate_the_fallen(now)
