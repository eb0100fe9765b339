"""The end of a game turn. The last House standing has won earlier, at the moment its last rival fell."""

from games.emperor_wars.realm import Ending
from games.emperor_wars.round import Round


def victory(now: Round) -> None:
    realm = now.realm
    if realm.terms >= now.tables.rules.terms_to_win:
        realm.ending = Ending(realm.regent, "regency")
    elif realm.rogue_wins_after is not None and realm.turn >= realm.rogue_wins_after:
        realm.ending = Ending(realm.rogue, "coup")
    elif realm.turn >= realm.turn_limit:
        by_lot = now.dice.stream("turn limit").shuffled(realm.living)
        winner = max(by_lot, key=lambda house: (realm.houses[house].scepters, realm.income(house)))
        realm.ending = Ending(winner, "turn limit")
