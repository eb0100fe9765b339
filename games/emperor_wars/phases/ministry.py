"""Phase 14, Ministry Assignments. Every ministry falls vacant, and the Regent, if there is one, fills them."""

from engine.events import EVERYONE
from games.emperor_wars.events import Appointed
from games.emperor_wars.fortunes import eliminate_the_fallen, empty_ministries, set_minister
from games.emperor_wars.round import Round


def ministry_assignments(now: Round) -> None:
    realm = now.realm
    if realm.terms >= now.tables.rules.terms_to_win:
        return  # an Emperor is about to be crowned, and needs no cabinet
    empty_ministries(realm)
    if realm.regent and not realm.rogue:
        for ministry, house in _cabinet(now, realm.regent).items():
            set_minister(realm, ministry, house)
            now.emit(Appointed(EVERYONE, house, ministry))
    eliminate_the_fallen(now)


def _cabinet(now: Round, regent: str) -> dict[str, str]:
    """The Regent's lists are served before any post goes by lot, so that a lot cannot take a chosen House."""
    free = now.dice.stream("ministers").shuffled(filter(now.realm.eligible, now.realm.rivals(regent)))
    chosen: dict[str, str] = {}
    for lists in (now.standing(regent).appoint, dict.fromkeys(now.tables.ministry, tuple(free))):
        for ministry in now.tables.ministry:
            candidates = [house for house in lists.get(ministry, ()) if house in free]
            if candidates and ministry not in chosen:
                chosen[ministry] = candidates[0]
                free.remove(candidates[0])
    return {ministry: chosen[ministry] for ministry in now.tables.ministry if ministry in chosen}
