"""The bot's sheet for a Campaign."""

from collections.abc import Callable, Iterable

from engine.dice import Stream
from games.emperor_wars.actions import Play
from games.emperor_wars.bot.cards import makes_peace, menace, near_victory, sort_hand, worth
from games.emperor_wars.tables import BYZANTIUM, TREACHERY
from games.emperor_wars.view import Target, View

_DEAREST_CITY = 7
_LEAST_CHANCE = 50
_FLEETS_WANTED = 6


def campaign(view: View, dice: Stream) -> list[str]:
    realm, house = view.realm, view.house
    hand, spare, plays = sort_hand(view)
    lines = [f"DISCARD {', '.join(spare)}"] if spare else []
    lines.append(f"TARGET {menace(view)}")
    # Battle Casualty is worth a weaker hand against a rogue, who is easier to bleed than to beat.
    bleeding = realm.rogue not in (None, house) and view.tables.noble_killer is not None
    if bleeding != bool(view.standing and view.standing.prefer):
        lines.append(f"PREFER {view.tables.noble_killer}" if bleeding else "CANCEL PREFER")
    lines += (play.spelling for play in plays)
    lines += _purchases(view, hand, plays, dice)
    return lines + _attacks(view, hand, plays, dice)


def _purchases(view: View, hand: list[str], plays: list[Play], dice: Stream) -> list[str]:
    realm, house, own = view.realm, view.house, view.realm.houses[view.house]
    cash, lines = realm.budget(house), []
    if realm.terms > 1 and realm.regent == house:
        return []  # everything is for the favors at Court
    powers = view.tables.house
    free_bid = max(powers[rival].bid_bonus for rival in realm.rivals(house)) - powers[house].bid_bonus
    bid = max(free_bid, 0) + dice.roll(3) + cash // 30
    if cash >= 2 * bid + 6 and dice.roll() <= (3 if realm.rogue or near_victory(realm) else 1) + cash // 30:
        lines.append(f"BID {bid}")
        cash -= bid
    lacking = max(view.tables.prices.tech - own.research - powers[house].research, 0)
    techs = [card for card in hand if card in view.learnable]
    if techs and lacking <= cash and lacking <= 3 * worth(view, techs[0]) + cash // 8:
        lines.append(f"LEARN {techs[0]}")
        cash -= lacking
    elif techs and worth(view, techs[0]) > 5 and not realm.rogue:
        return lines  # save for it
    wanted = _FLEETS_WANTED + (3 if realm.rogue else 0)
    fleets = min(cash // own.fleet_price, max(wanted - own.fleets, 0) + cash // 60)
    if fleets and (realm.rogue or own.fleets < 3 or dice.roll() <= 4):
        lines.append(f"BUILD {fleets} FLEETS")
        cash -= fleets * own.fleet_price
    if not realm.rogue and realm.turn < realm.turn_limit - _DEAREST_CITY:
        gifted = [play.target for play in plays]
        for name in [site for site in view.city_sites if site not in gifted][:2]:
            price = realm.planets[name].price()
            if price <= _DEAREST_CITY and price * 2 <= cash and own.fleets >= 3:
                lines.append(f"BUILD 1 CITY AT {name}")
                cash -= price
    return lines


def _prize(view: View, target: Target) -> int:
    """Roughly, in turns of income."""
    realm = view.realm
    production = realm.planets[target.planet].production + realm.houses[view.house].industry
    if target.planet == BYZANTIUM:
        return 200 if realm.rogue else 0
    if target.holder not in view.realm.houses:
        return production
    scepter = 10 if realm.houses[target.holder].scepters else 0
    return (production + scepter) * (3 if target.holder == menace(view) else 2) // 3


def _attacks(view: View, hand: list[str], plays: list[Play], dice: Stream) -> list[str]:
    if makes_peace(view, plays):
        return []
    realm = view.realm
    least = _LEAST_CHANCE - (15 if TREACHERY in hand else 0) + (20 if realm.rogue == view.house else 0)
    targets = worthwhile(view, dice.shuffled(view.targets()), least, plays)
    return attack_lines(view, hand, targets, lambda target: max(target.chance, 5) * _prize(view, target))


def worthwhile(view: View, targets: Iterable[Target], least: int, plays: list[Play]) -> list[Target]:
    """At those odds or better, and not meddled with. Even a lost attack on a rogue wears it down."""
    meddled = [play.target for play in plays]
    return [
        target
        for target in targets
        if (target.chance >= least or (target.planet == BYZANTIUM and view.realm.rogue))
        and target.planet not in meddled
        and target.holder not in view.spared
    ]


def attack_lines(view: View, hand: list[str], targets: list[Target], value: Callable[[Target], float]) -> list[str]:
    ranked = sorted(filter(value, targets), key=lambda target: -value(target))
    chosen = [target.planet for target in ranked[: view.tables.rules.ranked_attacks]]
    plots = [f"PLAY {TREACHERY} ON {planet}" for planet in chosen if TREACHERY in hand]
    return [f"ATTACK {planet}" for planet in chosen] + plots
