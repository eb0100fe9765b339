"""The turn sequence."""

from games.emporex.phases.initiative import initiative
from games.emporex.phases.preparation import standing_orders, starting_armies
from games.emporex.phases.production import production
from games.emporex.phases.recruit_troops import recruit_troops
from games.emporex.phases.upkeep import refund_wages, upkeep

PHASES = (standing_orders, starting_armies, initiative, production, upkeep, recruit_troops, refund_wages)
