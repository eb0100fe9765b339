"""A House's chance of winning as a Campaign opens: a softmax of weighted facts, fitted to games between bots."""

from math import log, log1p

from engine.search import chances, weigh
from games.emperor_wars.bot.weights import WEIGHTS
from games.emperor_wars.realm import Realm
from games.emperor_wars.state import State
from games.emperor_wars.tables import IMPERIAL_EYE

_OWN, _RIVALS = ({fact: pair[which] for fact, pair in WEIGHTS.items()} for which in (0, 1))


def facts(realm: Realm, name: str) -> dict[str, float]:
    """A fact that is left out is 0. Money is counted in fleets, so that it means the same under house rules."""
    house, rules, price = realm.houses[name], realm.tables.rules, realm.tables.prices.fleet
    rivals = [realm.houses[rival] for rival in realm.rivals(name)]
    late, nobles = realm.turn / realm.turn_limit, log(house.nobles)
    scepters = 5 * house.scepters / max(house.scepters + sum(rival.scepters for rival in rivals), 1)
    found = {
        "base": 1.0,
        "nobles": nobles,
        "fleets": log1p(house.fleets),
        "income": log1p(realm.income(name) / price),
        "money": log1p((house.firebirds + house.research) / price),
        "war techs": sum(realm.tables.tech[tech].bonus for tech in house.techs) / 3,
    }
    if realm.rogue == name and realm.rogue_wins_after is not None and realm.rogue_wins_after <= realm.turn_limit:
        left = realm.rogue_wins_after - realm.turn + 1
        attacks = sum(min(rival.fleets + 1, left) for rival in rivals)
        return found | {
            "rogue": 1.0,
            "rogue's nobles": nobles,
            "rogue's fleets": log1p(house.fleets),
            "turns to hold": log(left),
            "attacks to come": log(attacks),
        }
    found |= {"scepters": scepters, "late scepters": scepters * late**4}
    if post := realm.ministry_of(name):
        found["Eye" if post == IMPERIAL_EYE else "Fleet"] = 1.0
    if realm.regent == name and not realm.rogue:
        found |= {"Regent": 1.0, "votes near victory": realm.votes(name) / 10 * (realm.terms / rules.terms_to_win) ** 2}
        if realm.turn + rules.rogue_turns <= realm.turn_limit:
            attacks = sum(min(rival.fleets + 1, rules.rogue_turns) for rival in rivals)
            found |= {"may rise": 1.0, "nobles to rise with": nobles, "attacks to fear": log(attacks)}
    return found


def chance_as_seen(state: State, seat: str) -> float:
    """With every House weighed as a rival, so that they can be compared."""
    return chance_in(state.realm, seat)


def chance_in(realm: Realm, seat: str) -> float:
    return chances({name: weigh(_RIVALS, facts(realm, name)) for name in realm.living})[seat]


def judge(state: State, seat: str) -> float:
    realm = state.realm
    if realm.ending or seat not in realm.living:
        return float(realm.ending is not None and realm.ending.winner == seat)
    scores = {name: weigh(_OWN if name == seat else _RIVALS, facts(realm, name)) for name in realm.living}
    return chances(scores)[seat]
