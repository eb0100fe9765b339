"""Before the phases: standing orders take effect, and in turn 1 each House chooses its free armies."""

from games.emporex.actions import Assign, Cancel, Lead, Posture, Setting, StandingOrder, Start
from games.emporex.events import Filed, Snag
from games.emporex.setup import default_start
from games.emporex.state import STANDING_FIELDS, Standing
from games.emporex.turn import Turn
from games.emporex.units import Unit


def standing_orders(turn: Turn) -> None:
    for house in turn.state.queue:
        standing = turn.state.houses[house].standing
        postures: list[Posture] = []  # of this sheet
        orders = turn.orders(house, StandingOrder)
        for order in orders:
            match order.action:
                case Assign(actor, duty):
                    standing.duties[actor] = duty
                case Lead(noble, unit):
                    standing.leads[noble] = unit
                case Setting(field, value):
                    setattr(standing, field, value)
                case Cancel(what) if what in STANDING_FIELDS:
                    setattr(standing, STANDING_FIELDS[what], getattr(Standing(), STANDING_FIELDS[what]))
                case Cancel(what):
                    standing.forget(what)
                case Posture() as posture:
                    postures.append(posture)
                    standing.nukes = (*(old for old in standing.nukes if _outlasts(old, posture, postures)), posture)
        last = {_subject(order.action): order.action for order in orders}
        for order in orders:
            action = order.action
            holds = action in standing.nukes if isinstance(action, Posture) else last[_subject(action)] is action
            actor = action.actor if isinstance(action, Assign) else ""
            turn.events.append(Filed((house,), order.text, order.line, actor, not holds))


def _subject(action: StandingOrder) -> object:
    """What a line decides. Only the last line on each subject counts."""
    match action:
        case Assign(name) | Lead(name) | Setting(name):
            return type(action), name
    return action


def _outlasts(old: Posture, new: Posture, this_sheet: list[Posture]) -> bool:
    """Lines of one sheet add up. Older ones give way at the same place, and all of them to a line for all nukes."""
    if any(old is posture for posture in this_sheet):
        return not (old.at == new.at and old.n is None and new.n is None)
    return old.at != new.at and not (new.at is None and new.n is None)


def starting_armies(turn: Turn) -> None:
    for house in turn.state.queue:
        for number, order in enumerate(turn.orders(house, Start)):
            force = turn.state.force(house, house)
            given, chosen = default_start(house, turn.tables), [Unit(order.action.first), Unit(order.action.second)]
            if number or any(force.units.count(unit) < given.count(unit) for unit in given):
                turn.settle(house, order, Snag("started"))
                continue
            if sorted(chosen) != sorted(given):
                turn.lose(house, house, force, "start", given)
                turn.gain(house, house, "start", chosen)
            turn.settle(house, order)
