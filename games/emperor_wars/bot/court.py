"""The bot's sheet for a Court."""

from math import comb

from engine.dice import Stream
from games.emperor_wars.bot.cards import near_victory
from games.emperor_wars.fortunes import empty_ministries
from games.emperor_wars.legality import bar_to_influence
from games.emperor_wars.muster import fleets_against, muster
from games.emperor_wars.odds import chance
from games.emperor_wars.tables import BYZANTIUM, FACTIONS, Faction
from games.emperor_wars.view import View

GIFT_VERBS: dict[Faction, str] = {"church": "DONATE", "guild": "BRIBE"}
_NOBLE_RISK = 0.23  # from one attack or one intrigue


def court(view: View, dice: Stream) -> list[str]:
    realm, house = view.realm, view.house
    cash = realm.budget(house)
    if _dares_a_coup(view):
        return ["DECLARE A COUP"]
    lines = []
    if not realm.rogue and not realm.vote_cancelled and realm.eligible(house):
        lines += [f"VOTE FOR {candidate(view)}", *cabinet(view)]
        for faction, amount in _gifts(view, dice).items():
            lines.append(f"{GIFT_VERBS[faction]} {amount}")
            cash -= amount
    has_room = len(view.hand) < view.tables.rules.hand_limit - 1
    if cash >= view.tables.prices.card and has_room and dice.roll() <= 2 + cash // 10:
        lines.append("BUY AN EXTRA CARD")
    return lines


def candidate(view: View) -> str:
    """Itself, until a Regent nears victory. Then it is the strongest challenger, whom every bot finds alike."""
    realm = view.realm
    if near_victory(realm) and realm.regent != view.house:
        return next(house for house in view.ranking if house != realm.regent and realm.eligible(house))
    return view.house


def cabinet(view: View) -> list[str]:
    """The weakest rivals get the posts, and the weakest of all the Eye, which will be turned on the Regent."""
    rivals = [house for house in reversed(view.ranking) if house != view.house and view.realm.eligible(house)]
    return [f"APPOINT {house} TO {ministry}" for house, ministry in zip(rivals, view.tables.ministry, strict=False)]


def _gaps(view: View) -> dict[Faction, int]:
    """What it would take to lead with each faction that will have the House; 0 or less where it leads."""
    return {faction: view.gap(faction) for faction in FACTIONS if not bar_to_influence(view.realm, view.house, faction)}


def _gifts(view: View, dice: Stream) -> dict[Faction, int]:
    """Outbid the leader by a margin for what rivals may add, where the favor is cheapest first."""
    realm, house = view.realm, view.house
    crisis, cash = near_victory(realm), realm.budget(house)
    gaps = _gaps(view)
    gifts: dict[Faction, int] = {}
    for faction in sorted(gaps, key=gaps.__getitem__):
        amount = min(gaps[faction] + dice.roll(12 if crisis else 6) - 1, cash)
        worthwhile = crisis or gaps[faction] <= 8 + realm.income(house) // 3 + cash // 2
        if worthwhile and amount >= max(gaps[faction], 1):
            gifts[faction] = amount
            cash -= amount
    if crisis and realm.regent == house and cash and gaps:
        shakiest = max(gifts or gaps, key=gaps.__getitem__)
        gifts[shakiest] = gifts.get(shakiest, 0) + cash
    return gifts


def _dares_a_coup(view: View) -> bool:
    realm, house = view.realm, view.house
    if realm.regent != house or realm.rogue or realm.turn + view.tables.rules.rogue_turns > realm.turn_limit:
        return False
    if not realm.vote_cancelled and _can_win_a_majority(view):
        return False
    return chance_to_hold(view) >= (0.15 if near_victory(realm) else 0.45)


def _can_win_a_majority(view: View) -> bool:
    """With the favors that it has, or that its cash would buy as things stand."""
    realm, house = view.realm, view.house
    votes, cash = realm.houses[house].scepters, realm.budget(house)
    for gap in sorted(_gaps(view).values()):
        if gap <= cash:
            votes, cash = votes + view.tables.rules.favor_votes, cash - max(gap, 0)
    in_play = sum(held.scepters for held in realm.houses.values()) + len(FACTIONS) * view.tables.rules.favor_votes
    return 2 * votes > in_play


def chance_to_hold(view: View) -> float:
    """Play the siege out on averages: every rival attacks each turn, and all income goes on fleets."""
    realm, house = view.realm.copy(), view.house
    empty_ministries(realm)
    rogue, unconquered, attacks = realm.houses[house], 1.0, 0
    for _ in range(view.tables.rules.rogue_turns):
        for name in realm.living:
            builder = realm.houses[name]
            cash = max(builder.firebirds + realm.income(name) - builder.fleets * view.tables.prices.upkeep, 0)
            built, builder.firebirds = divmod(cash, builder.fleet_price)
            builder.fleets += built
        for rival in realm.rivals(house):
            if realm.houses[rival].fleets:
                odds = chance(muster(realm, rival, fleets_against(realm, rival, BYZANTIUM), BYZANTIUM)) / 100
                unconquered *= 1 - odds * len(view.tables.battle.planet_on) / 6
                realm.houses[rival].fleets -= 1
                attacks += 1
                rogue.fleets = max(rogue.fleets - attacks % 2, 0)
    # A rogue falls less often to conquest than for want of nobles, to Battle Casualty and to intrigues.
    risks = attacks + view.tables.rules.rogue_turns
    survives = sum(
        comb(risks, lost) * _NOBLE_RISK**lost * (1 - _NOBLE_RISK) ** (risks - lost)
        for lost in range(min(rogue.nobles, risks + 1))
    )
    return unconquered * survives
