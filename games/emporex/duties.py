"""Who can take a noble action, and what each does when it has no order."""

from games.emporex.actions import Duty
from games.emporex.state import State
from games.emporex.tables import ALLIES, WORLD_WITH, WORLDS

INCOME, REST = Duty("INCOME"), Duty("REST")
_ALLY_DEFAULTS = {"ANY": Duty("RECRUIT"), "PLAN": Duty("PLAN", "EARLIER")}


def agents(state: State, house: str) -> list[str]:
    """The allies, and the world, that can act as a noble does."""
    pyreen = WORLD_WITH["diplomacy"]
    return [ally for ally in state.allies_of(house) if ALLIES[ally].action] + [pyreen] * (state.owner(pyreen) == house)


def duty_of(state: State, house: str, actor: str) -> Duty:
    if ordered := state.houses[house].standing.duties.get(actor):
        return ordered
    if actor in ALLIES:
        return _ALLY_DEFAULTS.get(ALLIES[actor].action or "", REST)
    return REST if actor in WORLDS else INCOME
