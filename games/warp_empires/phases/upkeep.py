"""The Upkeep phase."""

from games.warp_empires.events import Disbanded
from games.warp_empires.turn import Turn


def upkeep(turn: Turn) -> None:
    for seat in turn.acting:
        _disband_excess(turn, seat)


def _disband_excess(turn: Turn, seat: str) -> None:
    """Forts count and the King does not. Kinds listed in CUTS go first, then the weakest."""
    module, cuts = turn.module, turn.players[seat].ranking("CUTS")
    limit = module.rules.upkeep * turn.state.revenue(seat)
    armies = dict(turn.armies_of(seat))
    kept = [(unit, place) for place, army in armies.items() for unit in army.units if unit != module.king]
    if len(kept) <= limit:
        return
    kept.sort(key=lambda at: (cuts.index(at[0]) if at[0] in cuts else len(cuts), module.worth(at[0]), at[1]))
    excess = kept[: len(kept) - limit]
    for place in sorted({place for _, place in excess}):
        units = [unit for unit, at in excess if at == place]
        turn.take(place, armies[place], units)
        turn.give_back(seat, units)
        turn.events.append(Disbanded((seat,), place, module.tally(units), limit))
