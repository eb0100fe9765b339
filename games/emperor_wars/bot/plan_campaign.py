"""The planner's sheet for a Campaign, in canonical spelling. Every line can be paid for, whatever the others do."""

from collections import Counter

from msgspec.structs import replace

from games.emperor_wars.actions import Play
from games.emperor_wars.bot.cards import best_play, menace, near_victory, worth
from games.emperor_wars.bot.style import Style
from games.emperor_wars.tables import BYZANTIUM, IMPERIAL_EYE, TREACHERY
from games.emperor_wars.view import Target, View

_TREACHERY_IS_WORTH = 20  # points of odds
_STORMING_A_ROGUE = 200


def plan_campaign(view: View, style: Style) -> list[str]:
    tables = view.tables
    by_worth = sorted(view.hand, key=lambda card: -worth(view, card))
    hand, spare = by_worth[: tables.rules.hand_limit], by_worth[tables.rules.hand_limit :]
    plays = [play for card in hand if (play := best_play(view, card))]
    # An Inquisition depends on who has least Church influence, which the other cards may change.
    plays.sort(key=lambda play: tables.event[play.card].effect != "inquisition")
    purse = _Purse(view, style)
    purse.spend(hand, plays)
    lines = [*(f"DISCARD {card}" for card in spare), *(play.spelling for play in plays), *purse.lines]
    return lines + _standing(view, purse.has_bid) + _attacks(purse.view, style, hand, plays)


class _Purse:
    """Its view shows the House as its purchases will leave it."""

    def __init__(self, view: View, style: Style) -> None:
        self.view, self.style = replace(view, realm=view.realm.copy()), style
        self.realm, self.own = self.view.realm, self.view.realm.houses[view.house]
        self.cash = round(view.realm.budget(view.house) * (1 - style.purse))
        self.turns_left = self.realm.turn_limit - self.realm.turn
        self.lines: list[str] = []
        self.has_bid = False

    def spend(self, hand: list[str], plays: list[Play]) -> None:
        realm, house, fleets = self.realm, self.view.house, self.own.fleets
        techs = [card for card in hand if card in self.view.learnable]
        saving = bool(techs) and not self._learn(techs[0])
        if self.style.bid or realm.rogue not in (None, house) or (near_victory(realm) and realm.regent != house):
            self._bid()
        if saving and self.cash:
            self.lines.append(f"RESEARCH {self.cash} POINTS")
        elif not saving:
            self._arm(self.style.fleets)
            if not realm.rogue and (self.own.fleets >= self.style.fleets // 2):
                self._found_cities([play.target for play in plays])
            self._arm(max(map(realm.fleets_of, realm.rivals(house))) + self.style.lead)
        if built := self.own.fleets - fleets:
            self.lines.append(f"BUILD {built} FLEET" + ("S" if built > 1 else ""))

    def _learn(self, name: str) -> bool:
        """False if it is worth saving up for."""
        tables, house = self.view.tables, self.view.house
        lacking = max(tables.prices.tech - self.own.research - tables.house[house].research, 0)
        repays = tables.tech[name].industry * len(self.realm.planets_of(house)) * self.turns_left > 1.5 * lacking
        if lacking <= self.cash * (1 if repays else self.style.war_tech):
            self.lines.append(f"LEARN {name}")
            self.own.techs.append(name)
            self.cash -= lacking
            return True
        return not repays

    def _bid(self) -> None:
        powers, house = self.view.tables.house, self.view.house
        free = max(powers[rival].bid_bonus for rival in self.realm.rivals(house)) - powers[house].bid_bonus
        if (bid := max(free, 0) + 1 + min(self.cash // 10, 4)) <= self.cash // 2:
            self.lines.append(f"BID {bid} FB")
            self.cash -= bid
            self.has_bid = True

    def _arm(self, wanted: int) -> None:
        count = max(min(wanted - self.own.fleets, self.cash // self.own.fleet_price, 20), 0)
        self.own.fleets += count
        self.cash -= count * self.own.fleet_price

    def _found_cities(self, left_alone: list[str | None]) -> None:
        planets, built = self.realm.planets, Counter[str]()
        sites = [name for name in self.view.city_sites if name not in left_alone]
        while sites := [name for name in sites if planets[name].room]:
            name = min(sites, key=lambda name: (planets[name].price(), -self.realm.ground_bonus(name)))
            if (price := planets[name].price()) > min(self.cash, self.style.payback * self.turns_left):
                break
            planets[name].cities += 1
            built[name] += 1
            self.cash -= price
        self.lines += [f"BUILD {n} {'CITY' if n == 1 else 'CITIES'} AT {name}" for name, n in built.items()]


def _standing(view: View, has_bid: bool) -> list[str]:
    realm, house, tables, lines = view.realm, view.house, view.tables, []
    assert view.standing
    schemes = has_bid or tables.house[house].bid_bonus or realm.ministry_of(house) == IMPERIAL_EYE
    if (schemes or view.standing.target) and view.standing.target[:1] != (menace(view),):
        lines.append(f"TARGET {menace(view)}")
    bleeding = realm.rogue not in (None, house) and tables.noble_killer is not None
    if bleeding and not view.standing.prefer:
        lines.append(f"PREFER {tables.noble_killer}")
    elif not realm.rogue and view.standing.prefer == (tables.noble_killer,):
        lines.append("CANCEL PREFER")
    return lines


def _prize(view: View, style: Style, target: Target) -> float:
    realm = view.realm
    yields = realm.planets[target.planet].production + realm.houses[view.house].industry
    if target.planet == BYZANTIUM:
        return _STORMING_A_ROGUE if realm.rogue else 0
    if target.holder not in realm.houses:
        return yields
    spoils = yields + (style.scepter if realm.houses[target.holder].scepters else 0)
    return spoils * (0.8 if target.holder == menace(view) else 2 / 3)


def _attacks(view: View, style: Style, hand: list[str], plays: list[Play]) -> list[str]:
    if any(view.tables.event[play.card].effect == "peace" for play in plays):
        return []
    realm, meddled = view.realm, [play.target for play in plays]
    least = style.odds - (_TREACHERY_IS_WORTH if TREACHERY in hand else 0) + (25 if realm.rogue == view.house else 0)
    targets = [
        target
        for target in view.targets()
        if (target.chance >= least or (target.planet == BYZANTIUM and realm.rogue))
        and _prize(view, style, target)
        and target.planet not in meddled
    ]
    # Even a lost attack on a rogue wears down its fleets and nobles.
    targets.sort(key=lambda target: -max(target.chance, 10) * _prize(view, style, target))
    chosen = [target.planet for target in targets[: view.tables.rules.ranked_attacks]]
    plots = [f"PLAY {TREACHERY} ON {planet}" for planet in chosen if TREACHERY in hand]
    return [f"ATTACK {planet}" for planet in chosen] + plots
