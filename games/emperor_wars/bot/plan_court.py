"""The planner's sheet for a Court, in canonical spelling."""

from itertools import combinations

from msgspec.structs import replace

from games.emperor_wars.bot.cards import near_victory
from games.emperor_wars.bot.court import GIFT_VERBS, cabinet, candidate, chance_to_hold
from games.emperor_wars.bot.style import NEVER, Style
from games.emperor_wars.legality import bar_to_coup, bar_to_influence
from games.emperor_wars.tables import BYZANTIUM, FACTIONS, Faction
from games.emperor_wars.view import View

_MARGIN, _MARGIN_IN_A_CRISIS = 6, 12  # what a rival may add, beyond taking the lead


def plan_court(view: View, style: Style) -> list[str]:
    realm, house, tables = view.realm, view.house, view.tables
    if not bar_to_coup(realm, house) and _dares(view, style, 0):
        return ["DECLARE A COUP"]
    cash, lines = realm.budget(house), []
    if not realm.rogue and not realm.vote_cancelled and realm.eligible(house):
        backed, gifts = style.backs or candidate(view), _gifts(view, style)
        lines.append(f"VOTE FOR {backed}")
        if style.hopeful or (backed == house and _lead(view, tuple({*gifts, *realm.favors(house)})) >= 0):
            lines += cabinet(view)
        for faction, amount in gifts.items():
            lines.append(f"{GIFT_VERBS[faction]} {amount} FB")
            cash -= amount
    has_room = len(view.hand) + tables.house[house].extra_cards < tables.rules.hand_limit + 1
    if has_room and cash >= tables.prices.card and realm.turn < realm.turn_limit:
        lines.append("BUY AN EXTRA FATE CARD")
    return lines


def _dares(view: View, style: Style, turns_ahead: int) -> bool:
    realm = view.realm.copy()
    if style.dare == NEVER or realm.turn + turns_ahead + view.tables.rules.rogue_turns > realm.turn_limit:
        return False
    realm.planets[BYZANTIUM].holder = view.house
    return chance_to_hold(replace(view, realm=realm)) >= style.dare


def _prices(view: View) -> dict[Faction, tuple[int, int]]:
    """For each favor, what leads if rivals buy nothing, and what leads if they buy as much as they are likely to."""
    realm, house, prices = view.realm, view.house, {}
    margin = _MARGIN_IN_A_CRISIS if near_victory(realm) else _MARGIN
    for faction in FACTIONS:
        if not bar_to_influence(realm, house, faction):
            own = realm.houses[house].amount(faction)
            rivals = [realm.houses[name] for name in realm.rivals(house) if not bar_to_influence(realm, name, faction)]
            top = max((rival.amount(faction) for rival in rivals), default=0)
            reach = max((rival.amount(faction) + rival.firebirds for rival in rivals), default=0)
            prices[faction] = max(top + 1 - own, 0), max(min(reach, max(top, own) + margin) + 1 - own, 0)
    return prices


def _gifts(view: View, style: Style) -> dict[Faction, int]:
    realm, house, prices = view.realm, view.house, _prices(view)
    cash = min(realm.budget(house), 999)
    if style.favor == "none":
        return {}
    if near_victory(realm) and realm.regent != house:
        return _deny(view, prices, cash)
    bundles = [bundle for size in (2, 1, 0) for bundle in combinations(prices, size)]
    within_reach = [bundle for bundle in bundles if sum(prices[faction][0] for faction in bundle) <= cash]
    if style.favor == "all" or near_victory(realm):
        chosen = min(within_reach, key=lambda bundle: (-len(bundle), sum(prices[faction][1] for faction in bundle)))
        return _shared(prices, chosen, cash)
    # The throne repays its price in a turn, and with a majority each term is a step to victory.
    yields = realm.planets[BYZANTIUM].production + realm.houses[house].industry
    offers = [
        (cost, bundle)
        for bundle in within_reach
        for cost in [sum(prices[faction][1] for faction in bundle)]
        if _is_majority(view, bundle) or (_lead(view, bundle) > 0 and (cost <= yields or _dares(view, style, 1)))
    ]
    offers.sort(key=lambda offer: (offer[0] > cash, offer[0]))
    if not offers and style.favor == "some":
        offers = sorted((prices[bundle[0]][1], bundle) for bundle in within_reach if len(bundle) == 1)
    return _shared(prices, offers[0][1], cash) if offers else {}


def _shared(prices: dict[Faction, tuple[int, int]], bundle: tuple[Faction, ...], cash: int) -> dict[Faction, int]:
    """Each gets what leads, and then an equal part of what is left, up to its likely price."""
    gifts = {faction: prices[faction][0] for faction in bundle}
    spare = cash - sum(gifts.values())
    for done, faction in enumerate(sorted(bundle, key=lambda faction: prices[faction][1] - prices[faction][0])):
        more = min(prices[faction][1] - gifts[faction], spare // (len(bundle) - done))
        gifts[faction] += more
        spare -= more
    return {faction: amount for faction, amount in gifts.items() if amount}


def _deny(view: View, prices: dict[Faction, tuple[int, int]], cash: int) -> dict[Faction, int]:
    """Outbid a Regent who needs one more election, if the other Houses together could not outvote it."""
    realm = view.realm
    assert realm.regent
    most = realm.houses[realm.regent].scepters + len(FACTIONS) * view.tables.rules.favor_votes
    within_reach = [faction for faction in prices if prices[faction][0] <= cash]
    if 2 * most <= _in_play(view) or not within_reach or not cash:
        return {}
    return {min(within_reach, key=lambda faction: prices[faction][0]): cash}


def _in_play(view: View) -> int:
    realm = view.realm
    scepters = sum(realm.houses[name].scepters for name in realm.living if realm.eligible(name))
    return scepters + len(FACTIONS) * view.tables.rules.favor_votes


def _votes(view: View, bundle: tuple[Faction, ...]) -> int:
    return view.realm.houses[view.house].scepters + len(bundle) * view.tables.rules.favor_votes


def _is_majority(view: View, bundle: tuple[Faction, ...]) -> bool:
    return 2 * _votes(view, bundle) > _in_play(view)


def _lead(view: View, bundle: tuple[Faction, ...]) -> int:
    """In votes over the nearest rival, with these favors."""
    realm, favor = view.realm, view.tables.rules.favor_votes
    left = (realm.votes(rival) - favor * len({*realm.favors(rival)} & {*bundle}) for rival in realm.rivals(view.house))
    return _votes(view, bundle) - max(left, default=-1)
