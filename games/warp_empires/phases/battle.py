"""The Battle phase: wherever stacks meet, they fight in pairs, in order of arrival."""

from engine.events import EVERYONE
from games.warp_empires.actions import Play
from games.warp_empires.chits import without
from games.warp_empires.combat import Field, Side
from games.warp_empires.events import Battle, Drew
from games.warp_empires.module import REBELS
from games.warp_empires.state import Sighting
from games.warp_empires.tactics import needed_cards
from games.warp_empires.turn import Army, Turn


def battle(turn: Turn) -> None:
    turn.state.battles = sorted(place for place, armies in turn.armies.items() if len(armies) > 1)
    for place in turn.state.battles:
        while len(turn.armies.get(place, ())) > 1:
            defenders, attackers = turn.armies[place][:2]
            _fight(turn, place, attackers, defenders)
    for seat in turn.active:
        for line in turn.lines(seat, Play):
            line.skip("no_occasion" if line.action.card in turn.players[seat].hand else "no_card")


def line_up(turn: Turn, place: str, attackers: Army, defenders: Army) -> tuple[Field, Side, Side]:
    """The two sides, each with the cards that it means to play."""
    field = Field(turn.module, turn.atlas[place].revenue > 0, turn.state.kings_immune)
    attacker, defender = _side(turn, place, attackers, True), _side(turn, place, defenders, False)
    pairs = sorted([(attacker, defender), (defender, attacker)], key=lambda pair: turn.module.king in pair[0].units)
    optional = [_commit_cards(turn, place, side, other) for side, other in pairs]
    # A King answers the enemy's cards, so two Kings outbid each other until one has had enough.
    bidding = True
    while bidding:
        bidding = False
        for (side, other), cards in zip(pairs, optional, strict=True):
            if cards and (added := needed_cards(field, side, other, cards)):
                side.cards += added
                cards[:] = without(cards, added)
                bidding = True
    return field, attacker, defender


def _fight(turn: Turn, place: str, attackers: Army, defenders: Army) -> None:
    field, attacker, defender = line_up(turn, place, attackers, defenders)
    outcome = field.fight(attacker, defender, turn.dice.stream(f"battle at {place}"))
    _pay(turn, place, attackers, attacker, defender.owner)
    _pay(turn, place, defenders, defender, attacker.owner)

    winner, loser, beaten = (attacker, defender, defenders) if outcome.attacker_won else (defender, attacker, attackers)
    retreat = _retreat(turn, place, beaten, loser.attacking) if loser.units else None
    turn.events.append(
        Battle(
            EVERYONE,
            place,
            outcome.attacker,
            outcome.defender,
            winner.owner,
            outcome.first_pick,
            outcome.owed,
            loser.trapped,
            retreat,
        )
    )
    for side, now_at in ((winner, place), (loser, retreat)):
        if now_at and turn.module.king in side.units:
            turn.players[side.owner].king_seen = Sighting(now_at, turn.state.turn)
    _refill(turn, attacker.owner)
    _refill(turn, defender.owner)


def _side(turn: Turn, place: str, army: Army, attacking: bool) -> Side:
    side = Side(army.owner, list(army.units), attacking)
    if player := turn.players.get(army.owner):
        side.targets, side.losses = player.ranking("TARGET"), player.ranking("LOSSES")
        side.trapped = not _ways_out(turn, place, army.owner)
    return side


def _commit_cards(turn: Turn, place: str, side: Side, other: Side) -> list[str]:
    """Give the side the cards that it plays in any case. Returns those that it plays if needed."""
    if side.owner == REBELS:
        return []
    player, cards = turn.players[side.owner], turn.module.cards
    optional = []
    for name in (name for name in player.hand if cards[name].battle):
        when = player.policy(name, cards[name], other.owner, [place])
        if when == "ALWAYS" or side.cards.count(name) < len(turn.commitment(side.owner, name, [place, other.owner])):
            side.cards.append(name)
        elif when == "IF NEEDED":
            optional.append(name)
    if turn.module.king in side.units:
        return optional
    return without(optional, _committed_elsewhere(turn, place, side.owner))


def _committed_elsewhere(turn: Turn, place: str, seat: str) -> list[str]:
    """Cards that a PLAY line saves for one of the seat's battles that is still to come."""
    targets = [
        target
        for other, _ in turn.armies_of(seat)
        if other != place and (enemy := turn.enemy(other, seat))
        for target in (other, enemy.owner)
    ]
    return [line.action.card for line in turn.lines(seat, Play) if line.action.target in targets]


def _pay(turn: Turn, place: str, army: Army, side: Side, enemy: str) -> None:
    """Take from the game the cards that the side played and the units that it lost."""
    for play in side.played:
        turn.spend(side.owner, play.card)
        for line in turn.commitment(side.owner, play.card, [place, enemy])[:1]:
            line.done()
    for name in without(side.cards, (play.card for play in side.played)):
        if turn.module.cards[name].spell and not turn.module.has_wizard(army.units):
            for line in turn.commitment(side.owner, name, [place]):
                if line.action.target == place:
                    line.skip("no_wizard")
    turn.take(place, army, side.dead)
    turn.give_back(side.owner, side.dead, in_battle=True)


def _ways_out(turn: Turn, place: str, seat: str) -> list[str]:
    return [other for other in turn.atlas.exits[place] if not turn.enemy(other, seat)]


def _retreat(turn: Turn, place: str, army: Army, attacking: bool) -> str:
    """An attacker undoes its last step if it can; otherwise by the RETREAT list, else towards home."""
    seat, ways = army.owner, _ways_out(turn, place, army.owner)
    wanted = [army.came_from if attacking else None, *turn.players[seat].ranking("RETREAT")]
    refuge = next((way for way in wanted if way in ways), None)
    if refuge is None:
        held = [other for other in turn.state.places(seat) if other != place]
        homes = [other for other in held if turn.atlas[other].terrain in turn.module.recruit_in] or held
        steps = {way: min((turn.atlas.distances(home).get(way, 0) for home in homes), default=0) for way in ways}
        nearest = [way for way in ways if steps[way] == min(steps.values())]
        refuge = turn.dice.stream(f"retreat from {place}").choice(nearest)
    turn.put(refuge, seat, army.units)
    turn.take(place, army, army.units)
    return refuge


def _refill(turn: Turn, seat: str) -> None:
    if seat == REBELS:
        return
    hand = turn.players[seat].hand
    if drawn := turn.state.deck(seat).draw(turn.module.rules.hand - len(hand), turn.dice.stream("deck")):
        hand += drawn
        turn.events.append(Drew((seat,), tuple(drawn), after_battle=True))
