"""The planner's sheet for a Campaign, in canonical spelling. Every line can be paid for, whatever the others do."""

from collections import Counter

from msgspec.structs import replace

from games.emperor_wars.actions import Play
from games.emperor_wars.bot.campaign import attack_lines, worthwhile
from games.emperor_wars.bot.cards import makes_peace, menace, near_victory, sort_hand
from games.emperor_wars.bot.style import Style
from games.emperor_wars.tables import BYZANTIUM, IMPERIAL_EYE, TREACHERY
from games.emperor_wars.view import Target, View

_TREACHERY_IS_WORTH = 20  # points of odds
_SCEPTER_IS_WORTH, _STORMING_A_ROGUE = 12, 200  # against a planet's yield


def plan_campaign(view: View, style: Style) -> list[str]:
    hand, spare, plays = sort_hand(view)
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
        in_crisis = bool(realm.rogue) or (near_victory(realm) and realm.regent != house)
        if realm.rogue:
            self._arm(1)
        if in_crisis:
            self._bid(in_crisis)
        saving = bool(techs) and not self._learn(techs[0]) and not realm.rogue
        if self.style.bid and not in_crisis and not saving:
            self._bid(in_crisis)
        if saving and self.cash:
            self.lines.append(f"RESEARCH {self.cash} {'POINT' if self.cash == 1 else 'POINTS'}")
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

    def _bid(self, in_crisis: bool) -> None:
        powers, house, rivals = self.view.tables.house, self.view.house, self.realm.rivals(self.view.house)
        free = max(powers[name].bid_bonus for name in self.realm.living)
        richest = max(map(self.realm.budget, rivals))
        total = free + (4 + richest // 30 if in_crisis else self.style.bid)
        bid = total - powers[house].bid_bonus
        if 0 < bid <= min(self.cash if in_crisis else self.cash // 2, 999):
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


def _victim(view: View) -> str:
    """Unless a Regent is near victory, the rival whose nobles would best carry a coup."""
    realm = view.realm
    if realm.regent != view.house and (realm.rogue or realm.terms > 1):
        return menace(view)
    return max(realm.rivals(view.house), key=lambda name: (realm.houses[name].nobles, view.summaries[name].income))


def _standing(view: View, has_bid: bool) -> list[str]:
    realm, house, tables, lines = view.realm, view.house, view.tables, []
    assert view.standing
    schemes = has_bid or tables.house[house].bid_bonus or realm.ministry_of(house) == IMPERIAL_EYE
    if (schemes or view.standing.target) and view.standing.target[:1] != (victim := _victim(view),):
        lines.append(f"TARGET {victim}")
    bleeding, usual = tuple(tables.baneful[:2]), tables.battle.redraw_force
    if realm.rogue and view.standing.prefer != bleeding:
        lines.append(f"PREFER {', '.join(bleeding)}")
    elif not realm.rogue and bleeding and view.standing.prefer == bleeding:
        lines.append("CANCEL PREFER")
    # The more it redraws, the likelier it is to find the card that kills a noble.
    besieging = realm.rogue not in (None, house) and tables.noble_killer is not None
    if usual != tables.strongest and besieging != (view.standing.redraw == tables.strongest):
        lines.append(f"REDRAW {tables.strongest if besieging else usual}")
    return lines


def _prize(view: View, target: Target) -> float:
    realm = view.realm
    yields = realm.planets[target.planet].production + realm.houses[view.house].industry
    if target.planet == BYZANTIUM:
        return _STORMING_A_ROGUE if realm.rogue else 0
    if target.holder not in realm.houses:
        return yields
    spoils = yields + (_SCEPTER_IS_WORTH if realm.houses[target.holder].scepters else 0)
    return spoils * (0.8 if target.holder == menace(view) else 2 / 3)


def _attacks(view: View, style: Style, hand: list[str], plays: list[Play]) -> list[str]:
    """A rogue makes none, for each battle may cost it a noble."""
    if view.realm.rogue == view.house or makes_peace(view, plays):
        return []
    targets = worthwhile(view, view.targets(), style.odds - (_TREACHERY_IS_WORTH if TREACHERY in hand else 0), plays)
    return attack_lines(view, hand, targets, lambda target: max(target.chance, 10) * _prize(view, target))
