"""Warp Empires as the host sees it."""

from collections.abc import Mapping, Sequence
from typing import Any

from msgspec import Struct

from engine.board import Board, Move
from engine.choices import Caveat, OrderChoice
from engine.dice import Dice
from engine.events import Event
from engine.grammar import Order, Parsed
from engine.lines import Line
from engine.ruleset import GameOver, Ruleset, Seating, Sheet, Wait
from games.warp_empires.actions import Action
from games.warp_empires.board import arrow, board
from games.warp_empires.bot import write_orders
from games.warp_empires.caveats import caveats
from games.warp_empires.choices import choices
from games.warp_empires.events import OrderDone
from games.warp_empires.forecast import Forecast, forecast
from games.warp_empires.imagine import imagine
from games.warp_empires.module import Module
from games.warp_empires.modulefile import read_module
from games.warp_empires.orders import GRAMMAR, parse_sheet
from games.warp_empires.queries import Oracle
from games.warp_empires.resolve import resolve
from games.warp_empires.setup import WarpOptions, map_name, new_game
from games.warp_empires.state import State
from games.warp_empires.validate import validate
from games.warp_empires.view import View, view_of


class WarpEmpires(Ruleset[State, View, Action]):
    """The system, with the module that it plays unless the GM supplies another."""

    rules_version = 2
    state_type = State
    options_type = WarpOptions
    file_options = ("module",)
    templates = ("templates", "warp_empires")
    grammar = GRAMMAR
    score_label = "Revenue"

    def __init__(self, name: str, summary: str, module: Module) -> None:
        self.name = name
        self.title = module.title
        self.summary = summary
        self.tables = self._bundled = module
        self._oracle = Oracle(module)
        self.queries = self._oracle.grammar

    def _module(self, options: WarpOptions) -> Module:
        return read_module(options.module) if options.module else self._bundled

    def seating(self, options: WarpOptions) -> Seating:
        module = self._module(options)
        map_name(module, options)  # refuses an unknown map when the game is made, rather than when it starts
        return Seating(module.seats.names, module.seats.least, len(module.seats.names))

    def setup(self, seats: Sequence[str], options: WarpOptions, dice: Dice) -> tuple[State, list[Event]]:
        return new_game(self._module(options), seats, options, dice)

    def waiting(self, state: State) -> Wait | GameOver:
        if state.result:
            return GameOver(state.result.winners, state.result.reason)
        out = tuple(seat for seat, player in state.players.items() if player.out is not None)
        if state.mover:
            return Wait(f"Round {state.turn}, {state.mover}", (state.mover,), out)
        return Wait(f"Turn {state.turn}", tuple(state.living), out)

    def view(self, state: State, seat: str | None) -> View:
        return view_of(state, seat)

    def resolve(self, state: State, sheets: Sequence[Sheet[Action]], dice: Dice) -> tuple[State, list[Event]]:
        return state, resolve(state, sheets, dice)

    def validate(self, state: State) -> None:
        validate(state)

    def parse(self, view: View, lines: Sequence[Line]) -> Parsed[Action]:
        return parse_sheet(view, lines)

    def bot(self, view: View, dice: Dice) -> str:
        return write_orders(view, dice.stream("bot"))

    def forecast(self, view: View, orders: Sequence[Order[Action]]) -> Forecast:
        return forecast(view, orders)

    def caveats(self, view: View, orders: Sequence[Order[Action]], forecast: Forecast) -> list[Caveat]:
        return list(caveats(view, orders, forecast))

    def choices(self, view: View, orders: Sequence[Order[Action]]) -> list[OrderChoice]:
        return choices(view, orders)

    def arrows(self, view: View, orders: Sequence[Order[Action]]) -> list[Move]:
        done = (outcome for outcome in forecast(view, orders).outcomes if isinstance(outcome, OrderDone))
        return [arrow(view, outcome.path, view.seat) for outcome in done if outcome.path]

    def imagine(self, view: View, dice: Dice) -> State:
        return imagine(view, dice)

    def board(self, view: View) -> Board:
        return board(view)

    def scores(self, view: View) -> Mapping[str, int]:
        return {seat: realm.revenue for seat, realm in view.realms.items()}

    def ask(self, view: View | None, query: Any) -> Struct:
        return self._oracle.answer(view, query)

    def ask_with_sheet(self, view: View, query: Any, orders: Sequence[Order[Action]]) -> Struct:
        return self._oracle.answer(view, query, orders)
