"""The turn sequence. The numbered steps are the rule text's eleven phases."""

from games.emporex.phases.battle import battle
from games.emporex.phases.closing import accounts, arrivals, elimination, spies_report, victory
from games.emporex.phases.giving import giving
from games.emporex.phases.initiative import initiative
from games.emporex.phases.movement import movement
from games.emporex.phases.noble_actions import noble_actions
from games.emporex.phases.nuclear_exchange import nuclear_exchange
from games.emporex.phases.planet_control import planet_control
from games.emporex.phases.preparation import standing_orders, starting_armies
from games.emporex.phases.production import production
from games.emporex.phases.random_event_roll import random_event_roll
from games.emporex.phases.recruit_nobles import recruit_nobles
from games.emporex.phases.recruit_troops import recruit_troops
from games.emporex.phases.remembering import remembering
from games.emporex.phases.upkeep import refund_wages, upkeep

PHASES = (
    standing_orders,
    starting_armies,
    initiative,  # 1
    production,  # 2
    upkeep,  # 3
    giving,
    recruit_nobles,  # 4
    recruit_troops,  # 5
    movement,  # 6
    nuclear_exchange,  # 7
    battle,  # 8
    refund_wages,
    noble_actions,  # 9
    planet_control,  # 10
    random_event_roll,  # 11
    arrivals,
    accounts,
    spies_report,
    elimination,
    remembering,
    victory,
)
