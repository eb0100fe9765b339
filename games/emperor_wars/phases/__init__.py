"""The fourteen phases of a game turn, in its two rounds. The Fate phase straddles them: see fate.py."""

from collections.abc import Callable, Sequence

from engine.dice import Dice
from engine.events import Event
from engine.ruleset import Sheet
from games.emperor_wars.actions import Action
from games.emperor_wars.phases.city import city
from games.emperor_wars.phases.coup import coup
from games.emperor_wars.phases.event import event
from games.emperor_wars.phases.fate import fate, hand_limit
from games.emperor_wars.phases.fleet import fleet
from games.emperor_wars.phases.influence import church_donations, guild_bribes
from games.emperor_wars.phases.initiative import initiative
from games.emperor_wars.phases.intrigue import intrigue
from games.emperor_wars.phases.ministry import ministry_assignments
from games.emperor_wars.phases.production import production
from games.emperor_wars.phases.standing import standing_orders
from games.emperor_wars.phases.symbiot import symbiot
from games.emperor_wars.phases.technology import technology
from games.emperor_wars.phases.trade import trade
from games.emperor_wars.phases.upkeep import upkeep
from games.emperor_wars.phases.victory import victory
from games.emperor_wars.phases.vote import imperial_vote
from games.emperor_wars.phases.war import war
from games.emperor_wars.realm import RoundName
from games.emperor_wars.round import Round
from games.emperor_wars.sightings import note_sightings
from games.emperor_wars.state import State


def open_court(now: Round) -> None:
    now.realm.round = "Court"


def open_next_turn(now: Round) -> None:
    now.realm.turn += 1
    now.realm.round = "Campaign"


PHASES: dict[RoundName, list[Callable[[Round], None]]] = {
    "Campaign": [
        standing_orders,
        hand_limit,
        production,
        upkeep,
        intrigue,
        initiative,
        event,
        city,
        technology,
        fleet,
        war,
        symbiot,
        open_court,
    ],
    "Court": [
        standing_orders,
        trade,
        church_donations,
        guild_bribes,
        coup,
        imperial_vote,
        ministry_assignments,
        victory,
        open_next_turn,
        fate,
    ],
}


def resolve(state: State, sheets: Sequence[Sheet[Action]], dice: Dice) -> list[Event]:
    now = Round(state, sheets, dice)
    state.realm.battlefields = []
    for phase in PHASES[state.realm.round]:
        if state.realm.ending is None:
            phase(now)
    note_sightings(now)
    return now.close()
