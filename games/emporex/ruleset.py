"""Emporex as the host sees it."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from types import MappingProxyType

from msgspec import Struct

from engine.advice import AskAdvice, advise
from engine.board import Move
from engine.choices import Caveat, OrderChoice
from engine.dice import Dice
from engine.diplomacy import resolve_with_truces
from engine.events import Event
from engine.forms import Order, Parsed
from engine.lines import Line
from engine.ruleset import STEADY, STRONG, GameOver, RuleError, Ruleset, Seating, Sheet, Wait
from engine.search import search
from engine.validation import require
from games.emporex.actions import Action
from games.emporex.board import arrows, board_of
from games.emporex.bot import bot_orders
from games.emporex.bot.reasons import reasons
from games.emporex.bot.strong import STRATEGY
from games.emporex.choices import choices, purses
from games.emporex.forecast import Forecast, caveats, forecast
from games.emporex.guesses import imagine
from games.emporex.house_rules import tables_under
from games.emporex.options import EmporexOptions
from games.emporex.orders import GRAMMAR, grammar_under
from games.emporex.phases import PHASES
from games.emporex.prospects import prospect, threat
from games.emporex.queries import QUERIES, OddsAt, OddsFrom, Query, Question, Route, answer, queries_under
from games.emporex.rehearsal import Rehearsal
from games.emporex.routes import journey
from games.emporex.scenarios.file import ScenarioFile
from games.emporex.scenarios.placing import edited, start_from
from games.emporex.scenarios.printing import printed
from games.emporex.setup import new_game
from games.emporex.state import State
from games.emporex.suggestions import suggestions
from games.emporex.tables import TABLES, Tables
from games.emporex.truces import DIPLOMACY
from games.emporex.turn import Turn
from games.emporex.validation import validate
from games.emporex.view import View, view_of


def _summary(tables: Tables) -> str:
    return f"Two to four noble Houses fight and scheme for the {len(tables.worlds)} worlds of a sector."


class Emporex(Ruleset[State, View, Action]):
    name = "emporex"
    title = "Emporex"
    summary = _summary(TABLES)
    rules_version = 2
    state_type = State
    options_type = EmporexOptions
    casual_options = MappingProxyType({"deal": "fair"})
    file_options = ("house_rules", "scenario")
    templates = ("templates", "emporex")
    tables = TABLES
    grammar = GRAMMAR
    queries = QUERIES
    score_label = "Worlds"
    bot_levels = (STEADY, STRONG)
    diplomacy = DIPLOMACY

    scenario = staticmethod(printed)
    edited = staticmethod(edited)
    view = staticmethod(view_of)
    imagine = staticmethod(imagine)
    validate = staticmethod(validate)
    bot = staticmethod(bot_orders)
    forecast = staticmethod(forecast)
    reasons = staticmethod(reasons)
    purses = staticmethod(purses)
    board = staticmethod(board_of)

    def for_game(self, options: EmporexOptions) -> "Emporex":
        if not (options.house_rules or options.teams or options.scenario):
            return self
        _try_a_deal(options)
        return _variant(options.house_rules, bool(options.teams)) if options.house_rules or options.teams else self

    def seating(self, options: EmporexOptions) -> Seating:
        return _seating(options)

    def setup(self, seats: Sequence[str], options: EmporexOptions, dice: Dice) -> tuple[State, list[Event]]:
        return _dealt(seats, options, dice), []

    def first_turn(self, state: State) -> int:
        return state.turn + 1

    def waiting(self, state: State) -> Wait | GameOver:
        seats = tuple(house for house in state.houses if house in state.queue)
        out = tuple(house for house in state.houses if house not in seats)
        return state.over or Wait(f"Turn {state.turn + 1}", seats, out)

    def parse(self, view: View, lines: Sequence[Line]) -> Parsed[Action]:
        return grammar_under(view.options.house_rules, bool(view.options.teams)).parse(view, lines, self)

    def resolve(self, state: State, sheets: Sequence[Sheet[Action]], dice: Dice) -> tuple[State, list[Event]]:
        def play(_: Sequence[Sheet[Action]]) -> list[Event]:
            turn = Turn(state, sheets, dice)  # whole, so that each line keeps its number; no phase takes a truce order
            for phase in PHASES:
                phase(turn)
            return turn.events

        return state, resolve_with_truces(self, state, sheets, play)

    def strong_bot(self, view: View, dice: Dice) -> str:
        return search(self, STRATEGY, view, view.seat or "", dice)

    def caveats(self, view: View, orders: Sequence[Order[Action]], forecast: Forecast) -> Sequence[Caveat]:
        return [*caveats(orders, forecast), *DIPLOMACY.caveats(view, orders)]

    def choices(self, view: View, orders: Sequence[Order[Action]]) -> Sequence[OrderChoice]:
        return [*choices(view, orders), *DIPLOMACY.choices(view, orders)]

    def suggestions(self, view: View) -> Sequence[OrderChoice]:
        return suggestions(Rehearsal(view, ())) if view.seat in view.queue else ()

    def sheet_queries(self, view: View, orders: Sequence[Order[Action]]) -> list[str]:
        return [f"ODDS AT {place}" for place in self.board(view).destinations(self.arrows(view, orders))]

    def arrows(self, view: View, orders: Sequence[Order[Action]]) -> Sequence[Move]:
        return arrows(view, orders) if view.seat in view.queue else ()

    def ask(self, view: View | None, query: Query) -> Struct:
        if isinstance(query, Question):
            return answer(query, view, self.tables)
        if isinstance(query, AskAdvice):
            return advise(self, view)
        if view is None:
            raise RuleError("That needs a game's map. Ask it by mail, from a seat in the game.")
        return self.ask_with_sheet(view, query, ()) if not isinstance(query, Route) else journey(query, view)

    def ask_with_sheet(self, view: View, query: Query, orders: Sequence[Order[Action]]) -> Struct:
        if not isinstance(query, OddsAt | OddsFrom):
            return self.ask(view, query)
        require(view.seat in view.queue, "Only a House in the game can ask that. Name two sides, with VS between them.")
        if isinstance(query, OddsFrom):
            return threat(query.origin, query.place, view, orders)
        return prospect(query.place, view, orders)

    def scores(self, view: View) -> Mapping[str, int]:
        return {house: sum(world.owner == house for world in view.worlds.values()) for house in view.houses}


@lru_cache(maxsize=64)
def _variant(house_rules: str, teams: bool) -> Emporex:
    ruleset = Emporex()
    ruleset.tables = tables_under(house_rules)
    ruleset.summary = _summary(ruleset.tables)
    ruleset.grammar, ruleset.queries = grammar_under(house_rules, teams), queries_under(house_rules)
    return ruleset


@lru_cache(maxsize=256)
def _seating(options: EmporexOptions) -> Seating:
    """The Houses that the teams or the scenario name must have seats, and are filled first."""
    houses, worlds = options.tables.houses, len(options.tables.worlds)
    require(options.worlds_to_win <= worlds, f"The option worlds_to_win is wrong: there are only {worlds} worlds.")
    file = ScenarioFile(options.scenario, options.tables) if options.scenario else None
    named = {*options.team_of, *(file.houses_named if file else ())}
    required = tuple(house for house in houses if house in named)
    names = required + tuple(house for house in houses if house not in named and not (file and file.seats))
    sides = {options.team(house) for house in required}
    least = max(2, len(required) + (len(sides) == 1))
    require(least <= len(names), "A game needs two sides. Seat another House, or leave one out of the team.")
    return Seating(names, least, len(names), required)


def _dealt(seats: Sequence[str], options: EmporexOptions, dice: Dice) -> State:
    state = start_from(seats, options, dice) if options.scenario else new_game(seats, options, dice)
    if options.teams:
        validate(state)
    return state


@lru_cache(maxsize=256)
def _try_a_deal(options: EmporexOptions) -> None:
    """So that a file which cannot be played is refused before a game is made."""
    seating = _seating(options)
    _dealt(seating.names[: seating.least], options, Dice(b"trial"))
