"""Warp Empires as the host sees it."""

from collections.abc import Mapping, Sequence
from copy import copy
from functools import lru_cache
from types import MappingProxyType
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from engine.advice import AskAdvice, advise
from engine.board import Move
from engine.choices import Caveat, OrderChoice
from engine.dice import Dice
from engine.diplomacy import resolve_with_truces, without_truce_orders
from engine.events import Event
from engine.forms import Order, Parsed
from engine.lines import Line
from engine.ruleset import STEADY, STRONG, GameOver, Ruleset, Seating, Sheet, Wait
from engine.search import search
from games.warp_empires.actions import Action
from games.warp_empires.board import arrow, board
from games.warp_empires.bot.reasons import reasons
from games.warp_empires.bot.strong import steady, strategy
from games.warp_empires.caveats import caveats
from games.warp_empires.choices import choices, purses
from games.warp_empires.events import OrderDone
from games.warp_empires.examples import stand_ins, with_examples
from games.warp_empires.forecast import Forecast, forecast
from games.warp_empires.imagine import imagine
from games.warp_empires.module import Module
from games.warp_empires.modulefile import read_module, with_house_rules
from games.warp_empires.orders import GRAMMAR, parse_sheet
from games.warp_empires.queries import Oracle
from games.warp_empires.resolve import resolve
from games.warp_empires.scenario.laying import edited
from games.warp_empires.scenario.printing import printed
from games.warp_empires.setup import WarpOptions, map_name, new_game, seating
from games.warp_empires.state import State
from games.warp_empires.truces import DIPLOMACY
from games.warp_empires.validate import validate
from games.warp_empires.view import View, view_of


class WarpEmpires(Ruleset[State, View, Action]):
    """The system, with the module that it plays unless the GM supplies another."""

    rules_version = 2
    state_type = State
    options_type = WarpOptions
    casual_options = MappingProxyType({"deal": "fair"})
    file_options = ("module", "house_rules", "scenario")
    templates = ("templates", "warp_empires")
    grammar = GRAMMAR
    tables: Module
    bot_levels = (STEADY, STRONG)
    diplomacy = DIPLOMACY
    score_label = "Revenue"

    view = staticmethod(view_of)
    validate = staticmethod(validate)
    bot = staticmethod(steady)
    forecast = staticmethod(forecast)
    reasons = staticmethod(reasons)
    purses = staticmethod(purses)
    imagine = staticmethod(imagine)
    board = staticmethod(board)

    def __init__(self, name: str, summary: str, module: Module) -> None:
        self.name = name
        self.summary = summary
        self._standard = self
        self._adopt(module)

    def _adopt(self, module: Module) -> None:
        self.title = module.title
        self.tables = module
        self._oracle = Oracle(module)
        self.queries = self._oracle.grammar

    def for_game(self, options: WarpOptions) -> "WarpEmpires":
        self.seating(options)
        return self._under(options)

    def _under(self, options: WarpOptions) -> "WarpEmpires":
        if not (options.module or options.house_rules):
            return self._standard
        return _variant(self._standard, options.module, options.house_rules)

    def seating(self, options: WarpOptions) -> Seating:
        if options.module or options.house_rules or options.scenario:
            return _tried_seating(self._under(options), options)
        module = self._standard.tables
        map_name(module, options)  # refuses an unknown map when the game is made, rather than when it starts
        return Seating(module.seats.names, module.seats.least, len(module.seats.names))

    def setup(self, seats: Sequence[str], options: WarpOptions, dice: Dice) -> tuple[State, list[Event]]:
        return new_game(self._under(options).tables, seats, options, dice)

    def first_turn(self, state: State) -> int:
        return state.turn

    def scenario(self, state: State) -> Mapping[str, Any]:
        return printed(state, self._with_maps(state))

    def edited(self, state: State, text: str) -> State:
        return edited(self.load(self.dump(state)), self._with_maps(state), text)

    def _with_maps(self, state: State) -> Module:
        """A state keeps no maps. Those of these tables serve, unless it is the state of another module's game."""
        return self.tables if replace(self.tables, maps={}, random_map=None) == state.module else state.module

    def waiting(self, state: State) -> Wait | GameOver:
        if state.result:
            return GameOver(state.result.winners, state.result.reason)
        out = tuple(seat for seat, player in state.players.items() if player.out is not None)
        if state.mover:
            return Wait(f"Round {state.turn}, {state.mover}", (state.mover,), out)
        return Wait(f"Turn {state.turn}", tuple(state.living), out)

    def parse(self, view: View, lines: Sequence[Line]) -> Parsed[Action]:
        return parse_sheet(view, lines, self)

    def resolve(self, state: State, sheets: Sequence[Sheet[Action]], dice: Dice) -> tuple[State, list[Event]]:
        return state, resolve_with_truces(self, state, sheets, lambda own: resolve(state, own, dice))

    def strong_bot(self, view: View, dice: Dice) -> str:
        if not (view.own and view.rivals and view.seat in view.priority):
            return ""
        return search(self, strategy(view), view, view.seat, dice)

    def caveats(self, view: View, orders: Sequence[Order[Action]], forecast: Forecast) -> list[Caveat]:
        return [*caveats(view, orders, forecast), *DIPLOMACY.caveats(view, orders)]

    def choices(self, view: View, orders: Sequence[Order[Action]]) -> list[OrderChoice]:
        return [*choices(view, without_truce_orders(orders)), *DIPLOMACY.choices(view, orders)]

    def sheet_queries(self, view: View, orders: Sequence[Order[Action]]) -> list[str]:
        return [f"ODDS AT {place}" for place in self.board(view).destinations(self.arrows(view, orders))]

    def arrows(self, view: View, orders: Sequence[Order[Action]]) -> list[Move]:
        done = (outcome for outcome in forecast(view, orders).outcomes if isinstance(outcome, OrderDone))
        return [arrow(view, outcome.path, view.seat) for outcome in done if outcome.path]

    def scores(self, view: View) -> Mapping[str, int]:
        return {seat: realm.revenue for seat, realm in view.realms.items()}

    def ask(self, view: View | None, query: Any) -> Struct:
        return advise(self, view) if isinstance(query, AskAdvice) else self._oracle.answer(view, query)

    def ask_with_sheet(self, view: View, query: Any, orders: Sequence[Order[Action]]) -> Struct:
        return advise(self, view) if isinstance(query, AskAdvice) else self._oracle.answer(view, query, orders)


@lru_cache(maxsize=64)
def _variant(standard: WarpEmpires, module_text: str, house_rules: str) -> WarpEmpires:
    module = with_house_rules(read_module(module_text) if module_text else standard.tables, house_rules)
    variant, names = copy(standard), stand_ins(standard.tables, module)
    variant._adopt(module)
    variant.grammar, variant.queries = with_examples(GRAMMAR, names), with_examples(variant._oracle.grammar, names)
    if module_text:
        variant.summary = f"{module.title}, a module for the Warp Empires system of hidden armies and action cards."
    return variant


@lru_cache(maxsize=256)
def _tried_seating(ruleset: WarpEmpires, options: WarpOptions) -> Seating:
    return seating(ruleset.tables, options)
