"""The Regency Coup, declared just before the vote."""

from games.emperor_wars.actions import Coup
from games.emperor_wars.fortunes import eliminate_the_fallen, turn_rogue
from games.emperor_wars.round import Round


def coup(now: Round) -> None:
    regent = now.realm.regent
    if regent and (order := now.last_order(regent, Coup)):
        now.settle(regent, order)
        turn_rogue(now, regent, "coup")
        eliminate_the_fallen(now)
