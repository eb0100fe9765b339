"""Emporex as the host sees it."""

from collections.abc import Mapping, Sequence

from engine.board import Board
from engine.dice import Dice
from engine.events import Event
from engine.grammar import Order
from engine.ruleset import GameOver, Ruleset, Seating, Sheet, Wait
from games.emporex.actions import Action
from games.emporex.board import board_of
from games.emporex.bot import bot_orders
from games.emporex.forecast import Forecast, forecast
from games.emporex.options import EmporexOptions
from games.emporex.orders import GRAMMAR
from games.emporex.phases import PHASES
from games.emporex.queries import QUERIES, Odds, Question, answer
from games.emporex.setup import new_game
from games.emporex.state import State
from games.emporex.tables import HOUSES, TABLES
from games.emporex.turn import Turn
from games.emporex.validation import validate
from games.emporex.view import View, view_of


class Emporex(Ruleset[State, View, Action]):
    name = "emporex"
    title = "Emporex"
    summary = "Two to four noble Houses fight and scheme for the 27 worlds of a sector."
    state_type = State
    options_type = EmporexOptions
    templates = ("templates", "emporex")
    tables = TABLES
    grammar = GRAMMAR
    queries = QUERIES
    score_label = "Worlds"

    def seating(self, options: EmporexOptions) -> Seating:
        return Seating(HOUSES, min(TABLES.setup.allies), len(HOUSES))

    def setup(self, seats: Sequence[str], options: EmporexOptions, dice: Dice) -> tuple[State, list[Event]]:
        return new_game(seats, options, dice), []

    def waiting(self, state: State) -> Wait | GameOver:
        seats = tuple(house for house in state.houses if house in state.queue)
        out = tuple(house for house in state.houses if house not in seats)
        return state.over or Wait(f"Turn {state.turn + 1}", seats, out)

    def view(self, state: State, seat: str | None) -> View:
        return view_of(state, seat)

    def resolve(self, state: State, sheets: Sequence[Sheet[Action]], dice: Dice) -> tuple[State, list[Event]]:
        turn = Turn(state, sheets, dice)
        for phase in PHASES:
            phase(turn)
        return state, turn.events

    def validate(self, state: State) -> None:
        validate(state)

    def bot(self, view: View, dice: Dice) -> str:
        return bot_orders(view, dice)

    def forecast(self, view: View, orders: Sequence[Order[Action]]) -> Forecast:
        return forecast(view, orders)

    def ask(self, view: View | None, query: Question) -> Odds:
        return answer(query, view)

    def board(self, view: View) -> Board:
        return board_of(view)

    def scores(self, view: View) -> Mapping[str, int]:
        return {house: sum(world.owner == house for world in view.worlds.values()) for house in view.houses}
