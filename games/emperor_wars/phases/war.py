"""Phase 9, War: in order of initiative, the Stigmata Fleet's duty and one attack from each House."""

from engine.forms import Order
from games.emperor_wars.actions import Attack, Play, Purge
from games.emperor_wars.battle import fight
from games.emperor_wars.events import Battle, Reason
from games.emperor_wars.fortunes import eliminate_the_fallen, turn_rogue
from games.emperor_wars.legality import bar_to_attack, bar_to_purge
from games.emperor_wars.muster import Fleets, fleets_against, muster
from games.emperor_wars.round import Round
from games.emperor_wars.tables import BYZANTIUM, STIGMATA, STIGMATA_FLEET, SYMBIOTS, TREACHERY


def war(now: Round) -> None:
    for house in now.initiative:
        if now.active(house):
            _stigmata_duty(now, house)
            _attack(now, house)


def duty_target(now: Round, house: str) -> str | None:
    """Symbiot worlds are all equally poor, so without a PURGE it is Stigmata, or one by lot."""
    realm = now.realm
    if order := now.last_order(house, Purge):
        if bar := "peace" if now.peace else bar_to_purge(realm, house, order.action.planet):
            now.skip(house, order, bar)
        else:
            now.settle(house, order)
            return order.action.planet
    infested = [planet for planet in realm.planets_of(SYMBIOTS) if not bar_to_purge(realm, house, planet)]
    if now.peace or not infested:
        return None
    return STIGMATA if STIGMATA in infested else now.dice.stream("duty target").choice(infested)


def _stigmata_duty(now: Round, house: str) -> None:
    if planet := duty_target(now, house):
        fleets = Fleets(0, {STIGMATA_FLEET: now.realm.ministries[STIGMATA_FLEET].fleets})
        _conquer(now, fight(now, muster(now.realm, house, fleets, planet), "the Stigmata Fleet"))


def ranked_attacks(now: Round, house: str) -> list[Order[Attack]]:
    orders = now.orders(house, Attack)
    for order in orders[now.tables.rules.ranked_attacks :]:
        now.refuse(house, order, "too_many_attacks")
    return orders[: now.tables.rules.ranked_attacks]


def obstacle(now: Round, house: str, attack: Attack, planet: str) -> Reason | None:
    if now.peace:
        return "peace"
    holder = now.realm.planets[planet].holder
    if now.revolts.get(planet, house) != house and holder not in now.realm.houses:
        return "fresh_revolt"
    if bar := bar_to_attack(now.realm, house, planet):
        return bar
    # Ruling: an order is aimed at the holder that its writer saw, except that the throne is the throne.
    if attack.planet not in (None, BYZANTIUM) and holder != now.first_holders[planet]:
        return "changed_hands"
    return "treaty" if (house, holder) in now.treaties else None


def _lost_planet(now: Round, house: str, attack: Attack) -> str | None:
    """For RETAKE: the richest that the House has lost this round, and may attack if there is such a one."""
    held = [planet for planet, holder in now.first_holders.items() if holder == house]
    lost = now.realm.richest_first(sorted(set(held) - set(now.realm.planets_of(house))))
    return min(lost, key=lambda planet: obstacle(now, house, attack, planet) is not None, default=None)


def _attack(now: Round, house: str) -> None:
    chosen: tuple[str, int | None] | None = None
    for order in ranked_attacks(now, house):
        planet = order.action.planet or _lost_planet(now, house, order.action)
        if chosen:
            now.settle(house, order, "unused", "already_attacked")
        elif planet is None:
            now.settle(house, order, "unused", "nothing_lost")
        elif reason := obstacle(now, house, order.action, planet):
            now.skip(house, order, reason)
        else:
            now.settle(house, order)
            chosen = planet, order.action.fleets
    treachery = None
    for plot in now.orders(house, Play):
        if TREACHERY not in now.playable(house):
            now.skip(house, plot, "not_in_hand")
        elif chosen and plot.action.target == chosen[0] and not treachery:
            treachery = plot
        else:
            now.settle(house, plot, "unused", "no_such_attack")
    if chosen:
        _invade(now, house, *chosen, treachery)


def _invade(now: Round, house: str, planet: str, most: int | None, treachery: Order[Play] | None) -> None:
    matchup = muster(now.realm, house, fleets_against(now.realm, house, planet, most), planet)
    battle = fight(now, matchup, house, treachery is not None)
    if treachery and battle.attacker.treachery:
        now.settle(house, treachery)
    elif treachery and battle.treachery_negated_by:
        now.settle(house, treachery, "failed", "negated")
    elif treachery:
        now.settle(house, treachery, "unused", "not_decisive")
    _conquer(now, battle)


def _conquer(now: Round, battle: Battle) -> None:
    realm, house = now.realm, battle.attacker.name
    if battle.attacker_won and realm.houses[house].nobles:
        if battle.defender.name in now.realm.houses:
            _roll_for_conquest(now, battle)
        else:
            battle.took_planet = True
    if battle.took_planet and battle.planet == BYZANTIUM:
        turn_rogue(now, house, "conquest")
    elif battle.took_planet:
        minister = realm.ministries[STIGMATA_FLEET].minister
        realm.planets[battle.planet].holder = minister if battle.planet == STIGMATA else house
    eliminate_the_fallen(now)


def _roll_for_conquest(now: Round, battle: Battle) -> None:
    """A part that cannot be had is void, with no second roll."""
    winner, loser = now.realm.houses[battle.attacker.name], now.realm.houses[battle.defender.name]
    battle.conquest_roll = now.dice.stream(f"conquest by {battle.attacker.name}").roll()
    if battle.conquest_roll in now.tables.battle.planet_on:
        battle.last_planet_held = now.realm.last_planet_is_safe(battle.defender.name)
        battle.took_planet = not battle.last_planet_held
    if battle.conquest_roll in now.tables.battle.scepter_on and loser.scepters:
        loser.scepters -= 1
        winner.scepters += 1
        battle.took_scepter = True
