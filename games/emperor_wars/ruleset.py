"""Emperor Wars as the host sees it."""

from collections.abc import Mapping, Sequence

from engine.board import Board
from engine.dice import Dice
from engine.events import Event
from engine.grammar import Order
from engine.ruleset import GameOver, RuleError, Ruleset, Seating, Sheet, Wait
from games.emperor_wars import phases
from games.emperor_wars.actions import Action
from games.emperor_wars.board import board
from games.emperor_wars.bot import bot
from games.emperor_wars.forecast import Forecast, forecast
from games.emperor_wars.orders import GRAMMAR
from games.emperor_wars.queries import QUERIES, CardAnswer
from games.emperor_wars.setup import setup
from games.emperor_wars.state import EmperorWarsOptions, State
from games.emperor_wars.tables import HOUSES, TABLES
from games.emperor_wars.validate import validate
from games.emperor_wars.view import View, view_of


class EmperorWars(Ruleset[State, View, Action]):
    name = "emperor-wars"
    title = "Fading Suns: Emperor Wars"
    summary = "Five noble Houses scheme, fight and vote for the imperial throne, in a card game."
    state_type = State
    options_type = EmperorWarsOptions
    templates = ("templates", "emperor_wars")
    tables = TABLES
    grammar = GRAMMAR
    queries = QUERIES
    score_label = "Votes"

    def seating(self, options: EmperorWarsOptions) -> Seating:
        return Seating(tuple(HOUSES), least=len(HOUSES), most=len(HOUSES), bots_fill=True)

    def setup(self, seats: Sequence[str], options: EmperorWarsOptions, dice: Dice) -> tuple[State, list[Event]]:
        if sorted(seats) != sorted(HOUSES):
            raise RuleError(f"{self.title} needs a player or a bot for each of {', '.join(HOUSES)}.")
        return setup(options, dice)

    def waiting(self, state: State) -> Wait | GameOver:
        realm = state.realm
        if realm.ending:
            return GameOver((realm.ending.winner,) if realm.ending.winner else (), realm.ending.reason)
        out = tuple(house for house in HOUSES if realm.houses[house].eliminated)
        return Wait(f"{realm.round} {realm.turn}", tuple(realm.living), out)

    def view(self, state: State, seat: str | None) -> View:
        return view_of(state, seat)

    def resolve(self, state: State, sheets: Sequence[Sheet[Action]], dice: Dice) -> tuple[State, list[Event]]:
        return state, phases.resolve(state, sheets, dice)

    def validate(self, state: State) -> None:
        validate(state)

    def bot(self, view: View, dice: Dice) -> str:
        return bot(view, dice)

    def forecast(self, view: View, orders: Sequence[Order[Action]]) -> Forecast | None:
        return forecast(view, orders)

    def board(self, view: View) -> Board:
        return board(view)

    def scores(self, view: View) -> Mapping[str, int]:
        return {house: view.realm.votes(house) for house in HOUSES}

    def ask(self, view: View | None, query: CardAnswer) -> CardAnswer:
        return query
