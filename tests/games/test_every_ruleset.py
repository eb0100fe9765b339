"""The tests in which a ruleset is enrolled by registering."""

import hashlib
import importlib
import os
import subprocess
import sys
from itertools import islice
from pathlib import Path

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.lines import read_line, read_lines
from engine.playtest import Playtest
from engine.ruleset import GameOver, Wait
from pbem.mail.body import html_lines
from pbem.mail_commands import VERBS, read_command
from pbem.reports.preview import preview
from pbem.reports.rulebook import rulebook
from pbem.rulesets import load_ruleset, ruleset_names
from tests.support import fuzz_targets

ROOT = Path(__file__).parents[2]
TIMED = [name for name in ruleset_names() if not load_ruleset(name).on_each_mail]


@pytest.fixture(params=ruleset_names())
def ruleset(request):
    return load_ruleset(request.param)


def playthrough(name, reload=False):
    """Each turn's orders, with a digest of its events and of the state after it."""
    ruleset, lines = load_ruleset(name), []
    game = Playtest(ruleset, seed="golden")
    for turn in islice(game.turns(), 12):
        digest = hashlib.sha256(ruleset.dump(game.state) + msgspec.json.encode(game.events)).hexdigest()[:16]
        lines += [f"turn {turn}: {digest}", *(f"  {s.seat}: {order.text!r}" for s in game.sheets for order in s.orders)]
        if reload:
            game.state = ruleset.load(ruleset.dump(game.state))
    return "\n".join([f"rules version {ruleset.rules_version}", *lines, ""])


def positions(ruleset, every=3, most=15):
    game = Playtest(ruleset, seed="positions")
    yield game
    yield from (game for turn in islice(game.turns(), most) if turn % every == 0)


def test_the_golden_playthrough_is_unchanged(ruleset, request):
    """If a change of rules or bot is meant, record it anew with --record; for the rules, raise rules_version too."""
    golden = Path(__file__).with_name("golden") / f"{ruleset.name}.txt"
    if request.config.getoption("record"):
        golden.write_text(playthrough(ruleset.name))
    assert playthrough(ruleset.name) == golden.read_text()


def test_the_same_seed_gives_the_same_bytes_under_any_hash_seed():
    script = f"from {__name__} import *; print([playthrough(name) for name in ruleset_names()])"
    for seed in ("1", "2"):
        environment = os.environ | {"PYTHONHASHSEED": seed}
        other = subprocess.check_output([sys.executable, "-c", script], env=environment, cwd=ROOT, text=True)
        assert other.strip() == str([playthrough(name) for name in ruleset_names()])


def test_saving_and_loading_at_every_turn_changes_nothing(ruleset):
    assert playthrough(ruleset.name, reload=True) == playthrough(ruleset.name)


def test_every_position_reached_is_valid(ruleset):
    assert [ruleset.validate(game.state) for game in positions(ruleset)].count(None) > 1


@given(st.data(), st.integers(0, len(ruleset_names()) - 1))
def test_parse_never_raises_and_its_spelling_reads_back(data, which):
    ruleset = fuzz_targets.positions()[which][0]
    examples = [f"{'/' * ruleset.prose}{form.example}".split() for form in ruleset.grammar.reference]
    noise = st.sampled_from([*(word for example in examples for word in example), ",", "0", "-1", "9" * 30, ";", "\n"])
    words = list(data.draw(st.sampled_from(examples)))
    for _ in range(data.draw(st.integers(0, 3))):
        at = data.draw(st.integers(0, len(words)))
        words[at : at + data.draw(st.integers(0, 2))] = data.draw(st.lists(noise | st.text(max_size=4), max_size=2))
    fuzz_targets.parse_orders(" ".join(words), which)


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


def test_none_of_its_verbs_is_the_hosts(ruleset):
    verbs = {*ruleset.grammar.verbs, *(ruleset.queries.verbs if ruleset.queries else ())}
    assert not {verb.upper() for verb in verbs} & VERBS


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


def test_no_line_of_a_report_is_an_order_and_text_fits_72_columns(ruleset):
    for game in positions(ruleset):
        for seat in game.seats:
            page = preview(game, seat)
            assert max(map(len, page.text.splitlines())) <= 72
            for line in [*page.text.splitlines(), *(line.text for line in html_lines(page.html))]:
                if ruleset.prose:
                    assert not line.lstrip().startswith("/")
                else:
                    assert not ruleset.parse(game.view(seat), read_lines(line)).orders, line
                    assert not read_command(read_line(line)), line


def test_the_rulebook_under_docs_is_the_generated_one(ruleset):
    """Write it anew with `make docs`."""
    assert (ROOT / f"docs/rules/{ruleset.name}.md").read_text() == rulebook(ruleset, "markdown")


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
