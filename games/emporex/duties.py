"""Who can take a noble action, and what each does when it has no order."""

from games.emporex.actions import Duty
from games.emporex.state import State

INCOME, REST = Duty("INCOME"), Duty("REST")
_ALLY_DEFAULTS = {"ANY": Duty("RECRUIT"), "PLAN": Duty("PLAN", "EARLIER")}


def agents(state: State, house: str) -> list[str]:
    """The allies, and the world, that can act as a noble does."""
    allies = [ally for ally in state.allies_of(house) if state.tables.allies[ally].action]
    return allies + [world for world in state.tables.worlds_with["diplomacy"] if state.owner(world) == house]


def duty_of(state: State, house: str, actor: str) -> Duty:
    if ordered := state.houses[house].standing.duties.get(actor):
        return ordered
    if actor in state.tables.allies:
        return _ALLY_DEFAULTS.get(state.tables.allies[actor].action or "", REST)
    return REST if actor in state.tables.worlds else INCOME
