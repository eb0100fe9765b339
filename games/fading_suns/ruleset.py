"""The table, as the host sees it."""

from collections.abc import Sequence
from functools import lru_cache

from msgspec import Struct

from engine.dice import Dice
from engine.events import EVERYONE, Event
from engine.forms import OrderError, Parsed, Problem
from engine.lines import Line
from engine.ruleset import Mailing, RuleError, Ruleset, Seating, Sheet, Wait
from games.fading_suns import seats as seating
from games.fading_suns.actions import Action
from games.fading_suns.choices import choices
from games.fading_suns.corrections import with_corrections
from games.fading_suns.events import Opened, Refused
from games.fading_suns.house_rules import checked_tables
from games.fading_suns.mail import read_mail
from games.fading_suns.mailings import mailings
from games.fading_suns.orders import GRAMMAR, grammar_of
from games.fading_suns.post import Post
from games.fading_suns.queries import QUERIES, Query, answer
from games.fading_suns.rehearsal import rehearse
from games.fading_suns.sample import SAMPLE_PLAY
from games.fading_suns.state import NARRATOR, Campaign, Prices, TableOptions, hears
from games.fading_suns.steps import carry_out
from games.fading_suns.steps.talk import note_post
from games.fading_suns.tables import TABLES, Tables
from games.fading_suns.validation import validate
from games.fading_suns.view import TableView, view_of


class FadingSuns(Ruleset[Campaign, TableView, Action]):
    name = "fading-suns"
    title = "Fading Suns"
    summary = "A role-playing table: a person narrates, and the service keeps the characters, the dice and the story."
    rules_version = 2
    state_type = Campaign
    options_type = TableOptions
    file_options = ("house_rules",)
    templates = ("templates", "fading_suns")
    tables: Tables = TABLES
    grammar = GRAMMAR
    queries = QUERIES
    on_each_mail = True
    prose = True
    opens_at_end = False
    sample_play: tuple[tuple[str, str], ...] = SAMPLE_PLAY

    choices = staticmethod(choices)

    def for_game(self, options: TableOptions) -> "FadingSuns":
        return _under(options.house_rules) if options.house_rules else self

    def seating(self, options: TableOptions) -> Seating:
        most = 1 + checked_tables(options.house_rules).limits.players
        return Seating((NARRATOR,), 1, most, required=(NARRATOR,), free_names=True, late_joining=True)

    def setup(self, seats: Sequence[str], options: TableOptions, dice: Dice) -> tuple[Campaign, list[Event]]:
        if NARRATOR not in seats:
            raise RuleError(f"A table needs a seat named {NARRATOR}. Add one.")
        players = [seat for seat in seats if seat != NARRATOR]
        seating.check_players(players, checked_tables(options.house_rules).limits)
        prices = Prices(
            options.budget,
            {"characteristic": options.characteristic_cost, "skill": options.skill_cost, "power": options.power_cost},
        )
        return Campaign(prices, players, house_rules=options.house_rules), [Opened(EVERYONE, tuple(players))]

    def waiting(self, state: Campaign) -> Wait:
        return Wait(f"Scene {state.scene}" if state.scene else "Prologue", (NARRATOR, *state.players))

    def view(self, state: Campaign, seat: str | None) -> TableView:
        return view_of(state, seat)

    def parse(self, view: TableView, lines: Sequence[Line]) -> Parsed[Action]:
        """One fault stops the whole mail: nothing can be taken back, and a mistyped whisper would be read by all."""
        seat = view.seat
        if seat is None or seat not in (NARRATOR, *view.players):
            message = "You have no seat at this table. Join it to post."
            return Parsed(problems=[Problem(line.number, line.text, message) for line in lines if line.text][:1])
        parsed = _read(view, seat, lines)
        if not parsed.problems:
            return parsed
        return Parsed(
            problems=with_corrections(lines, parsed.problems, lambda tried: _read(view, seat, tried).problems)
        )

    def resolve(self, state: Campaign, sheets: Sequence[Sheet[Action]], dice: Dice) -> tuple[Campaign, list[Event]]:
        events: list[Event] = []
        for sheet in sheets:
            post = Post(state, sheet.seat, dice)
            for order in sheet.orders:
                try:
                    carry_out(post, order.action)
                except OrderError as error:
                    post.events.append(Refused((sheet.seat,), order.text, str(error)))
                    break
            note_post(post)
            events += post.events
        return state, events

    def mailings(self, view: TableView, events: Sequence[Event]) -> list[Mailing]:
        return mailings(view, events)

    def owing(self, state: Campaign) -> list[str]:
        return [
            one.player
            for one in state.characters
            if one.player and any(hears(one.player, call.to) for call in one.calls)
        ]

    def validate(self, state: Campaign) -> None:
        validate(state)

    def ask(self, view: TableView | None, query: Query) -> Struct:
        return answer(view, query, self.tables)

    def join(self, state: Campaign, seat: str) -> tuple[Campaign, list[Event]]:
        return state, seating.join(state, seat)

    def leave(self, state: Campaign, seat: str) -> tuple[Campaign, list[Event]]:
        return state, seating.leave(state, seat)


def _read(view: TableView, seat: str, lines: Sequence[Line]) -> Parsed[Action]:
    """A rewording must never spoil a mail that is right as typed, such as one that rolls "Strong as Steel"."""
    names = (NARRATOR, "GM", *view.players, *(one.name for one in view.characters))
    reworded = read_mail(lines, names, view.house_rules)
    reworded.problems = reworded.problems or rehearse(view, seat, reworded.orders)
    if not reworded.problems:
        return reworded
    typed = read_mail(lines, names, view.house_rules, free=False)
    is_right = not typed.problems and typed.orders != reworded.orders and not rehearse(view, seat, typed.orders)
    return typed if is_right else reworded


@lru_cache(maxsize=64)
def _under(house_rules: str) -> FadingSuns:
    ruleset = FadingSuns()
    ruleset.tables, ruleset.grammar = checked_tables(house_rules), grammar_of(house_rules)
    ruleset.sample_play = tuple((seat, ruleset.tables.example(text)) for seat, text in SAMPLE_PLAY)
    return ruleset
