"""A battle, from the deal to the losses. What the winner takes is for the War and Symbiot phases to say."""

from engine.events import EVERYONE
from games.emperor_wars.diplomacy import negator
from games.emperor_wars.events import Battle, Combatant
from games.emperor_wars.hands import Hand, play_hands
from games.emperor_wars.muster import Matchup, Side
from games.emperor_wars.round import Round
from games.emperor_wars.state import Standing
from games.emperor_wars.tables import REBELS, SYMBIOTS, TREACHERY


def fight(now: Round, matchup: Matchup, purpose: str, treachery: bool = False) -> Battle:
    """The event is already emitted; the caller adds the spoils to it."""
    attacker, defender = _hand(now, matchup.attacker), _hand(now, matchup.defender)
    play_hands(attacker, defender, now.dice.stream(f"cards for {purpose}"))
    battle = Battle(
        to=EVERYONE,
        planet=matchup.planet,
        ground_bonus=now.realm.ground_bonus(matchup.planet),
        attacker=_combatant(attacker),
        defender=_combatant(defender),
        attacker_won=attacker.total > defender.total,
    )
    if treachery:
        _betray(now, battle)
    _suffer(now, battle.attacker, attacker, defender, battle.attacker_won, purpose)
    _suffer(now, battle.defender, defender, attacker, not battle.attacker_won, purpose)
    now.realm.battlefields.append(matchup.planet)
    now.emit(battle)
    return battle


def _hand(now: Round, side: Side) -> Hand:
    """Ruling: neutrals follow the default orders, and have no Firebirds for Mercenaries."""
    if side.name not in now.realm.houses:
        return Hand(side, Standing.under(now.tables))
    return Hand(side, now.standing(side.name), now.realm.houses[side.name].firebirds)


def _combatant(hand: Hand) -> Combatant:
    return Combatant(
        name=hand.side.name,
        deck="symbiot" if hand.side.name == SYMBIOTS else "war",
        fleets=hand.side.fleets.count,
        lent=hand.side.fleets.lent,
        dealt=hand.dealt,
        discarded=hand.discarded,
        drawn=hand.drawn,
        played=hand.shown,
        total=hand.total,
    )


def _betray(now: Round, battle: Battle) -> None:
    """The Fate card Treachery stays in the hand unless its bonus decides the battle."""
    attacker, bonus = battle.attacker, now.tables.event[TREACHERY].amount
    if attacker.total <= battle.defender.total < attacker.total + bonus:
        now.discard(attacker.name, TREACHERY)
        battle.treachery_negated_by = negator(now, attacker.name, TREACHERY, [battle.defender.name])
        if not battle.treachery_negated_by:
            attacker.treachery, attacker.total, battle.attacker_won = bonus, attacker.total + bonus, True


def _suffer(now: Round, record: Combatant, hand: Hand, enemy: Hand, won: bool, purpose: str) -> None:
    side = hand.side
    if side.name in (REBELS, SYMBIOTS):
        return
    losses = sum(card.kills_fleets for card in enemy.played)
    if not won:
        losses += 1
    elif side.fleets.count:
        record.loss_roll = now.dice.stream(f"losses for {purpose}").roll()
        losses += record.loss_roll >= now.tables.battle.winner_loses_on
    record.fleets_lost = min(losses, side.fleets.count)
    record.lent_lost = _sink(now, side, record.fleets_lost, own_first=hand.standing.losses == "OWN")
    if side.name in now.realm.houses:
        house = now.realm.houses[side.name]
        now.pay(side.name, sum(card.cost for card in hand.played), "mercenaries")
        record.nobles_lost = min(sum(card.kills_nobles for card in enemy.played), house.nobles)
        house.nobles -= record.nobles_lost


def _sink(now: Round, side: Side, count: int, own_first: bool) -> list[str]:
    """Gives the ministry of each lent fleet that is lost."""
    own = [""] * side.fleets.own
    lent = [name for name, fleets in side.fleets.lent.items() for _ in range(fleets)]
    sunk = (own + lent if own_first else lent + own)[:count]
    for ministry in sunk:
        (now.realm.ministries[ministry] if ministry else now.realm.houses[side.name]).fleets -= 1
    return list(filter(None, sunk))
