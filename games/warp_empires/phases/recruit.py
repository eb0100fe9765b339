"""The Recruit phase."""

from games.warp_empires import chits
from games.warp_empires.actions import Buy
from games.warp_empires.events import ExtraRecruits
from games.warp_empires.turn import Line, Turn


def recruit(turn: Turn) -> None:
    for seat in turn.acting:
        player = turn.players[seat]
        offered = len(player.offer)
        for line in turn.lines(seat, Buy):
            _buy(turn, line)
        if offered == turn.module.rules.offer and not player.offer:
            _extra_recruits(turn, seat)
        turn.give_back(seat, player.offer)
        player.offer = []


def _musters(turn: Turn, seat: str) -> list[str]:
    """Where the seat's recruits may appear. An enemy's arrival has already removed its marker."""
    return [place for place in turn.state.places(seat) if turn.atlas[place].terrain in turn.module.recruit_in]


def _buy(turn: Turn, line: Line[Buy]) -> None:
    player = turn.players[line.seat]
    units = list(line.action.units or player.offer)
    if line.action.place not in _musters(turn, line.seat):
        line.skip("not_held")
    elif not units or chits.without(units, player.offer):
        line.skip("not_offered")
    elif turn.module.force(units) > player.gold:
        line.skip("no_gold")
    else:
        player.offer = chits.without(player.offer, units)
        _enlist(turn, line.seat, units, line.action.place)
        outcome = line.done()
        outcome.units, outcome.gold = turn.module.tally(units), turn.module.force(units)


def _enlist(turn: Turn, seat: str, units: list[str], place: str) -> None:
    turn.players[seat].gold -= turn.module.force(units)
    turn.ledgers[seat].recruits += turn.module.force(units)
    turn.put(place, seat, units)


def _extra_recruits(turn: Turn, seat: str) -> None:
    """Buying the whole offer earns a die's worth more, of which EXTRA buys the strongest that it can."""
    module, player, dice = turn.module, turn.players[seat], turn.dice.stream(f"extra recruits of {seat}")
    roll = dice.roll()
    drawn = chits.draw(turn.state.pile(seat), roll, dice)
    bought: list[str] = []
    place = None
    if order := player.extra:
        for unit in sorted(drawn, key=module.worth, reverse=True):
            affordable = module.force([*bought, unit]) <= min(order.budget, player.gold)
            if affordable and module.kinds[unit].force >= (order.force or 0):
                bought.append(unit)
        if bought:
            musters = _musters(turn, seat)
            place = next(place for place in (order.place, player.capital, *musters) if place and place in musters)
            _enlist(turn, seat, bought, place)
    turn.give_back(seat, chits.without(drawn, bought))
    turn.events.append(ExtraRecruits((seat,), roll, module.tally(drawn), module.tally(bought), place))
