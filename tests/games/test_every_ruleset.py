"""The tests in which a ruleset is enrolled by registering."""

import hashlib
import importlib
import os
import subprocess
import sys
import textwrap
from collections import Counter
from itertools import islice
from pathlib import Path

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.forms import Order
from engine.lines import read_line, read_lines
from engine.playtest import Playtest
from engine.ruleset import GameOver, Wait
from engine.toml_files import as_toml
from pbem.mail.body import html_lines
from pbem.mail_commands import VERBS, read_command
from pbem.reports.pages import sentence, turn_names
from pbem.reports.preview import preview
from pbem.reports.rulebook import rulebook
from pbem.reports.templates import built_in_templates
from pbem.rulesets import load_ruleset, ruleset_names
from tests.games.prepared import played_once
from tests.support import fuzz_targets

ROOT = Path(__file__).parents[2]
OURS = [name for name in ruleset_names() if not load_ruleset(name).is_moderated]
TIMED = [name for name in OURS if not load_ruleset(name).on_each_mail]


@pytest.fixture(params=OURS)
def ruleset(request):
    return load_ruleset(request.param)


def twelve_turns(name, reload=False):
    game = Playtest(load_ruleset(name), seed="golden")
    for _ in islice(game.turns(), 12):
        yield game
        if reload:
            game.state = game.ruleset.load(game.ruleset.dump(game.state))


def playthrough(name):
    """In words: each turn's events, counted, and what a spectator reads first; and then the position, or the story."""
    ruleset = load_ruleset(name)
    lines = [f"# Rules version {ruleset.rules_version}"]
    for game in twelve_turns(name):
        kinds = Counter(type(event).__name__ for event in game.events)
        names = turn_names(None, game.turn, game.view(None), game.seen_by(None), [], game.waiting)
        told = built_in_templates().part(ruleset, "report.j2" if ruleset.prose else "headlines.j2", **names)
        tally = ", ".join(f"{kind}={count}" for kind, count in sorted(kinds.items()))
        lines += ["", f"# Turn {game.turn}", *textwrap.wrap(tally, 120)]
        lines += [sentence(line) for line in told.splitlines() if line.strip() and not line.startswith(">")]
    if "scenario" in ruleset.file_options:
        lines += ["", "# The position", as_toml(ruleset.scenario(game.state)).strip()]
    return "\n".join([*lines, ""])


def digest(name, reload=False):
    """Of every byte of the orders, the events and the states."""
    turns = (msgspec.json.encode([game.sheets, game.events, game.state]) for game in twelve_turns(name, reload))
    return hashlib.sha256(b"".join(turns)).hexdigest()


@played_once
def _every_position(ruleset):
    game = Playtest(ruleset, seed="positions")
    yield (game,)
    yield from ((game,) for _ in islice(game.turns(), 15))


def positions(ruleset, every=3):
    return (game for (game,) in _every_position(ruleset) if game.turn % every == 0)


def test_the_golden_playthrough_is_unchanged(ruleset, request):
    """If a change of rules or bot is meant, record it anew with --record; for the rules, raise rules_version too."""
    golden = Path(__file__).with_name("golden") / f"{ruleset.name}.txt"
    if request.config.getoption("record"):
        golden.write_text(playthrough(ruleset.name), encoding="utf-8")
    assert playthrough(ruleset.name) == golden.read_text(encoding="utf-8")


@pytest.mark.slow
def test_the_same_seed_gives_the_same_bytes_under_any_hash_seed():
    script = f"from {__name__} import *; print([digest(name) for name in OURS])"
    ours = str([digest(name) for name in OURS])
    for seed in ("1", "2"):
        environment = os.environ | {"PYTHONHASHSEED": seed}
        assert (
            subprocess.check_output([sys.executable, "-c", script], env=environment, cwd=ROOT, text=True).strip()
            == ours
        )


def test_saving_and_loading_at_every_turn_changes_nothing(ruleset):
    assert digest(ruleset.name, reload=True) == digest(ruleset.name)


def test_every_position_reached_is_valid(ruleset):
    assert [ruleset.validate(game.state) for game in positions(ruleset)].count(None) > 1


@pytest.mark.slow
@given(st.data(), st.integers(0, len(OURS) - 1))
def test_parse_never_raises_and_its_spelling_reads_back(data, which):
    ruleset = fuzz_targets.positions()[which][0]
    examples = [f"{'/' * ruleset.prose}{form.example}".split() for form in ruleset.grammar.reference]
    noise = st.sampled_from([*(word for example in examples for word in example), ",", "0", "-1", "9" * 30, ";", "\n"])
    words = list(data.draw(st.sampled_from(examples)))
    for _ in range(data.draw(st.integers(0, 3))):
        at = data.draw(st.integers(0, len(words)))
        words[at : at + data.draw(st.integers(0, 2))] = data.draw(st.lists(noise | st.text(max_size=4), max_size=2))
    fuzz_targets.parse_orders(" ".join(words), which)


@pytest.mark.slow
@pytest.mark.parametrize("name", TIMED)
def test_the_short_cut_for_canonical_lines_reads_what_the_search_reads(name):
    ruleset, taken = load_ruleset(name), 0
    for game in positions(ruleset, every=1):
        for seat in game.seats:
            view = game.view(seat)
            texts = [order.text for order in game.parse(seat, game.bot_text(seat)).orders]
            texts += [form.example for form in ruleset.grammar.reference]
            cut_short = [text.rsplit(" ", words)[0] for text in texts for words in (1, 2)]
            for line in map(read_line, texts + cut_short):
                if order := ruleset.grammar.read_back(view, line):
                    taken += 1
                    assert order == ruleset.grammar.read_freely(view, line)
    assert taken > 100


@pytest.mark.parametrize("name", TIMED)
def test_the_suggestions_are_the_suggested_choices(name):
    ruleset = load_ruleset(name)
    views = [game.view(seat) for game in positions(ruleset, every=5) for seat in game.seats]
    suggested = [[choice.text for choice in ruleset.choices(view, ()) if choice.suggested] for view in views]
    assert [[choice.text for choice in ruleset.suggestions(view)] for view in views] == suggested
    assert any(suggested)


@pytest.mark.parametrize("name", TIMED)
def test_the_costs_of_a_sheets_lines_add_up_to_what_it_spends(name):
    ruleset, spent = load_ruleset(name), 0
    for game in positions(ruleset, every=5):
        for seat in getattr(game.waiting, "seats", ()):
            view, orders = game.view(seat), game.parse(seat, game.bot_text(seat)).orders
            for purse in ruleset.purses(view, orders, ruleset.forecast(view, orders))[:1]:
                assert sum(purse.costs.values()) == purse.has - purse.left
                spent += len(purse.costs)
    assert spent > 0


@pytest.mark.parametrize("name", TIMED)
def test_a_sheets_queries_ask_the_odds_where_its_moves_end(name):
    ruleset, answered = load_ruleset(name), 0
    for game in positions(ruleset, every=2):
        seat = game.seats[0]
        view, orders = game.view(seat), game.parse(seat, game.bot_text(seat)).orders
        queries = ruleset.sheet_queries(view, orders)
        assert len(queries) == len({move.path[-1] for move in ruleset.arrows(view, orders)})
        answered += sum(isinstance(ruleset.queries.read(view, read_line(query)), Order) for query in queries)
    assert answered


def test_the_casual_options_make_a_game(ruleset):
    game = Playtest(ruleset, options=ruleset.casual_options)
    assert isinstance(game.waiting, Wait)
    assert getattr(ruleset.options(ruleset.casual_options), "deal", "fair") == "fair"


def test_none_of_its_verbs_is_the_hosts(ruleset):
    verbs = {*ruleset.grammar.verbs, *(ruleset.queries.verbs if ruleset.queries else ())}
    assert not {verb.upper() for verb in verbs} & VERBS


@pytest.mark.slow
def test_one_seats_secrets_change_no_other_report(ruleset):
    package = type(ruleset).__module__.split(".")[1]
    alter_secrets = importlib.import_module(f"tests.games.{package}.hidden").alter_secrets
    altered = 0
    for game in positions(ruleset, every=5):
        saved = ruleset.dump(game.state)
        pages = {reader: (game.view(reader), preview(game, reader)) for reader in (*game.seats, None)}
        for seat in game.seats:
            game.state = ruleset.load(saved)
            alter_secrets(game.state, seat)
            altered += game.view(seat) != pages[seat][0]
            for reader in pages.keys() - {seat}:
                assert (game.view(reader), preview(game, reader)) == pages[reader]
        game.state = ruleset.load(saved)
    assert altered


@pytest.mark.slow
def test_no_line_of_a_report_is_an_order_and_text_fits_72_columns(ruleset, monkeypatch):
    monkeypatch.setattr("engine.grammar.diagnose", lambda *_: None)  # it only tells a fault from chat, and slowly
    for game in positions(ruleset):
        for seat in game.seats:
            page, view = preview(game, seat), game.view(seat)
            assert max(map(len, page.text.splitlines())) <= 72
            for line in {*page.text.splitlines(), *(line.text for line in html_lines(page.html))}:
                if ruleset.prose:
                    assert not line.lstrip().startswith("/")
                else:
                    assert not ruleset.parse(view, read_lines(line, may_guess=False)).orders, line
                    assert not read_command(read_line(line)), line


def test_the_rulebook_under_docs_is_the_generated_one(ruleset):
    """Write it anew with `make docs`."""
    assert (ROOT / f"docs/rules/{ruleset.name}.md").read_text() == rulebook(ruleset, "markdown")


@pytest.mark.slow
@pytest.mark.parametrize("name", TIMED)
def test_bots_play_to_the_end_with_no_order_refused(name):
    game = Playtest(load_ruleset(name), seed="to the end")
    assert len(list(islice(game.turns(), 500))) > 3
    assert isinstance(game.waiting, GameOver)
    assert game.refused == []


@pytest.mark.parametrize("name", TIMED)
def test_a_turn_in_which_all_are_silent_advances(name):
    game, labels = Playtest(load_ruleset(name)), []
    while isinstance(game.waiting, Wait) and len(labels) < 6:
        labels.append(game.waiting.label)
        game.play({})
    assert len(set(labels)) == 6
