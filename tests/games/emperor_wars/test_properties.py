"""What holds after every round of games played at random."""

from collections import Counter

import pytest

from games.emperor_wars import RULESET
from games.emperor_wars.events import (
    Accounts,
    Battle,
    FleetsBuilt,
    FleetsDisbanded,
    Outcome,
    Refused,
    StockChanged,
    Transferred,
)
from games.emperor_wars.tables import TABLES
from tests.games.emperor_wars.wild import rounds


def cards_planets_and_scepters_are_conserved(state):
    hands = [card for secrets in state.secrets.values() for card in secrets.hand]
    assert sorted(hands + state.fate.pile + state.fate.discards) == sorted(TABLES.fate)
    assert sorted([*state.realm.planets, *state.planet_deck.pile]) == sorted(TABLES.planet)
    assert sum(house.scepters for house in state.realm.houses.values()) + state.realm.retired_scepters == 25


def no_war_card_is_in_two_places(battle):
    cards = [(side.deck, card) for side in (battle.attacker, battle.defender) for card in side.dealt + side.drawn]
    assert len(set(cards)) == len(cards)
    for side in (battle.attacker, battle.defender):
        assert {card.name for card in side.played} <= set(side.dealt + side.drawn) - set(side.discarded)
        assert len(side.discarded) <= 5
        assert all(count <= 2 for count in Counter(card.type for card in side.played).values())
        assert side.total == side.treachery + sum(card.force + card.bonus for card in side.played)


def each_order_has_one_outcome(game):
    answered = [(event.to[0], event.order) for event in game.events if isinstance(event, Outcome | Refused)]
    assert sorted(answered) == sorted((sheet.seat, order.text) for sheet in game.sheets for order in sheet.orders)


def accounts_add_up(game, before):
    books = {event.to[0]: event for event in game.events if isinstance(event, Accounts)}
    assert list(books) == before.living
    for house, book in books.items():
        assert book.opening == before.houses[house].firebirds
        assert book.opening + sum(entry.amount for entry in book.entries) == game.state.realm.houses[house].firebirds


def events_explain_every_noble_scepter_and_fleet(game, before):
    told, lent_lost = Counter(), Counter()
    for event in game.seen_by(None):
        match event:
            case StockChanged():
                told[event.house, event.stock] += event.amount
            case FleetsBuilt():
                told[event.house, "fleets"] += event.count
            case FleetsDisbanded():
                told[event.house, "fleets"] -= event.count
            case Transferred():
                told.update({(event.taker, stock): n for stock, n in event.goods.stocks.items()})
                told.subtract({(event.giver, stock): n for stock, n in event.goods.stocks.items()})
            case Battle():
                for side, scepters in ((event.attacker, event.took_scepter), (event.defender, -event.took_scepter)):
                    told[side.name, "scepters"] += scepters
                    told[side.name, "nobles"] -= side.nobles_lost
                    told[side.name, "fleets"] -= side.fleets_lost
                    lent_lost[side.name] += side.fleets_lost if side.lent else 0
    for name in game.state.realm.living:
        was, now = before.houses[name], game.state.realm.houses[name]
        assert (now.nobles - was.nobles, now.scepters - was.scepters) == (told[name, "nobles"], told[name, "scepters"])
        assert 0 <= now.fleets - was.fleets - told[name, "fleets"] <= lent_lost[name]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(16))
def test_a_game_played_at_random(seed):
    for game, before in rounds(seed):
        RULESET.validate(game.state)
        cards_planets_and_scepters_are_conserved(game.state)
        each_order_has_one_outcome(game)
        accounts_add_up(game, before)
        events_explain_every_noble_scepter_and_fleet(game, before)
        for event in game.events:
            if isinstance(event, Battle):
                no_war_card_is_in_two_places(event)
