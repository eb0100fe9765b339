"""Orders as people write them. The phrasings are model-written; each game's file says how to read it."""

import re
from functools import cache
from itertools import islice
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.english import NUMBER_WORDS
from engine.lines import read_lines
from engine.playtest import Playtest
from pbem.reports.guard import Guard
from pbem.rulesets import load_ruleset, ruleset_names

FILES = sorted(Path(__file__).parent.rglob("phrasings.tsv"))


def outcome(game, seat, text):
    """The orders, "?" for an error, or "-" for chat."""
    parsed = game.parse(seat, text)
    return "?" if parsed.problems else [order.text for order in parsed.orders] or "-"


@pytest.mark.parametrize("file", FILES, ids=lambda path: path.parent.name)
def test_each_phrasing_gives_what_it_means(file):
    wrong, tried = [], 0
    for row in file.read_text().splitlines():
        if row.startswith("@ "):
            _, name, seed, seat, *silent = row.split()
            game = Playtest(load_ruleset(name), seed=seed)
            for _ in range(int(silent[0]) if silent else 0):
                game.play({})
        elif row and not row.startswith("#"):
            typed, meant = row.split("\t")
            allowed = [
                one if one in "?-" else outcome(game, seat, one.replace(" + ", "\n")) for one in meant.split(" | ")
            ]
            assert allowed.count("?") == meant.split(" | ").count("?"), f"{meant} is no order here"
            tried += 1
            if (found := outcome(game, seat, typed)) not in allowed:
                wrong.append(f"{typed} -> {found}")
            if isinstance(found, list) and not Guard(game.ruleset, game.view(seat)).is_order(typed):
                wrong.append(f"{typed} would go unmarked in a mail of ours")
    assert tried > 50
    assert not wrong, "\n".join(wrong)


@cache
def bots_orders():
    found = []
    for ruleset in filter(lambda ruleset: ruleset.has_bot, map(load_ruleset, ruleset_names())):
        game = Playtest(ruleset, seed="rewritings")
        for _ in islice(game.turns(), 8):
            for seat in getattr(game.waiting, "seats", ()):
                found += [
                    (ruleset, game.view(seat), order.text) for order in game.parse(seat, game.bot_text(seat)).orders
                ]
    return found


def third_person(text):
    return re.sub(r"^(NOBLE \w+ )(GOVERN|REST)", r"\1\2S", text)


WORDS = {str(number): word for word, number in NUMBER_WORDS.items()}
REWRITINGS = [
    lambda text: re.sub(r"FROM (.+) TO (.+)", r"TO \2 FROM \1", text),
    lambda text: re.sub(r"FROM ((?:(?!VIA).)+) TO ((?:(?!FROM).)+)$", r"\1 -> \2", text),
    lambda text: re.sub(r"^((?:BUILD|BUY) .+) AT (.+)", r"\2: \1", text),
    lambda text: re.sub(r"^((?:BUILD|BUY) .+) (AT .+)", r"\2 \1", text),
    lambda text: text.replace(" AT ", " @ "),
    lambda text: re.sub(r"^(MOVE \d+) ", r"\1x ", text),
    lambda text: re.sub(r"\b\d+(?= [A-Z])", lambda number: WORDS.get(number[0], number[0]), text),
    lambda text: text.replace(", ", " & "),
    lambda text: text.replace("MOVE ", "send ").replace("BUILD ", "hire "),
    third_person,
    lambda text: f"Please {text}",
    lambda text: f"Then I'd like to {text}",
    lambda text: f"{text} (as we agreed)",
    lambda text: f"{text}, thanks!",
    str.lower,
]


@pytest.mark.slow
@given(st.data(), st.sets(st.integers(0, len(REWRITINGS) - 1), max_size=6))
def test_a_canonical_order_survives_any_rewritings(data, chosen):
    ruleset, view, canonical = bots_orders()[data.draw(st.integers(0, len(bots_orders()) - 1))]
    text = canonical
    for number in sorted(chosen):
        text = REWRITINGS[number](text)
    assert [order.text for order in ruleset.parse(view, read_lines(text)).orders] == [canonical], text


@given(
    st.data(),
    st.sampled_from(
        [
            "Do not {}",
            "Never {}",
            "If I can, {}",
            "{} if I can",
            "Should I {}",
            "{}?",
            "I might {}",
            "Last turn: {}",
            "{} (unless they object)",
            "{} next turn",
        ]
    ),
)
def test_no_order_survives_a_denial_a_condition_or_a_question(data, frame):
    ruleset, view, canonical = bots_orders()[data.draw(st.integers(0, len(bots_orders()) - 1))]
    assert ruleset.parse(view, read_lines(frame.format(canonical))).orders == [], canonical
