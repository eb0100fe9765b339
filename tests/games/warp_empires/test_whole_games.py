"""Properties of whole games, played by bots and by sheets of random orders."""

import random
from collections import Counter

import pytest

from engine.lines import read_lines
from engine.playtest import Playtest
from engine.ruleset import Wait
from games.warp_empires import DARK_SUN
from pbem.reports.preview import forecast_text, preview
from tests.games.prepared import well_formed
from tests.games.warp_empires.hidden import alter_secrets
from tests.games.warp_empires.table import KING, Table

MODULE = DARK_SUN.tables
SEATS = MODULE.seats.names


def check_conservation(game):
    state = game.state
    DARK_SUN.validate(state)
    chits = Counter(state.pile("") + state.captured)
    cards = Counter(state.deck("").pile + state.deck("").discards)
    for seat, player in state.players.items():
        chits.update(player.offer + state.units(seat))
        cards.update(player.hand)
    kings = chits.pop(KING, 0)
    assert kings == len(state.players) or not state.kings_immune
    assert chits == Counter(MODULE.chits * state.chit_sets)
    assert cards == Counter(MODULE.deck)
    for it in game.events:
        if type(it).__name__ == "Accounts":
            assert it.opening + it.cards + it.revenue - it.blighted - it.recruits == it.closing


def wild_sheet(view, rng):
    """Orders of every kind, many of them at odds with each other."""
    near = [end for place in view.mine for end in view.reach(place, 2)] + list(view.stacks)
    lines = []
    for card in view.hand:
        lines += [f"PLAY {card}", f"PLAY {card} ON {rng.choice([*near, *view.markers, *view.rivals])}"]
        lines += [f"USE {card} {rng.choice(['ALWAYS', 'NEVER', 'IF NEEDED'])}", f"DISCARD {card}"]
    for place, units in view.mine.items():
        for who in ("ALL", "ALL", rng.choice(units), f"ALL BUT {rng.choice(units)}"):
            ends = list(view.reach(place, 2))
            lines += [f"MOVE {who} FROM {place} TO {rng.choice([end for end in ends if end in view.theirs] or ends)}"]
    lines += [f"BUY {unit} AT {place}" for unit in (*view.offer, "ALL") for place in view.musters[:2]]
    lines += [f"{verb} {rng.choice(list(view.module.units))}" for verb in ("TARGET", "LOSSES", "CUTS", "SHOW")]
    lines += [f"RETREAT {rng.choice(near)}", f"EXTRA {rng.randrange(30)}", "CANCEL USE"]
    return well_formed(DARK_SUN, view, rng.sample(lines, len(lines) * 2 // 3))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("players", "options"), [(2, {}), (4, {"map": "random"}), (6, {}), (3, {"turns": "sequential"})]
)
def test_bots_finish_with_no_refused_order_and_chits_and_cards_are_conserved(players, options):
    game = Playtest(DARK_SUN, SEATS[:players], "bots", options)
    for _ in game.turns():
        check_conservation(game)
    assert game.refused == []
    assert game.waiting.reason == "death of Kings"


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(8))
def test_chits_and_cards_are_conserved_under_random_orders(seed):
    rng = random.Random(seed)
    turns = "sequential" if seed % 4 == 3 else "simultaneous"
    game = Playtest(DARK_SUN, SEATS, str(seed), {"kings_immune": seed % 2 == 0, "turns": turns})
    while isinstance(game.waiting, Wait) and game.turn < 12:
        game.play({seat: wild_sheet(game.view(seat), rng) for seat in game.waiting.seats})
        check_conservation(game)


@pytest.mark.slow
def test_every_report_renders_and_its_form_holds_only_legal_orders():
    rng = random.Random(1)
    game = Playtest(DARK_SUN, SEATS, "reports")
    while isinstance(game.waiting, Wait) and game.turn < 10:
        seat, *others = game.waiting.seats
        page, view = preview(game, seat), game.view(seat)
        assert len(page.html.encode()) < 80_000
        assert max(map(len, page.text.splitlines())) <= 72
        form = [line[2:] for line in page.text.splitlines() if line.startswith("; ")]
        parsed = DARK_SUN.parse(view, read_lines("\n".join(form)))
        assert parsed.orders
        assert parsed.problems == []
        sheet = wild_sheet(view, rng)
        assert "Gold:" in forecast_text(DARK_SUN, view, seat, sheet)
        game.play({seat: sheet}, bots=others)


def test_one_seats_secrets_show_in_no_other_view():
    game = Playtest(DARK_SUN, SEATS[:3], "secrets")
    for _ in range(5):
        game.play({}, bots=game.waiting.seats)
    seat, *others = game.waiting.seats
    before = {reader: game.view(reader) for reader in (seat, *others, None)}
    alter_secrets(game.state, seat)
    assert [reader for reader, view in before.items() if game.view(reader) != view] == [seat]


def bot_orders(stacks, turn=1):
    table = Table(stacks, {"Kalak": "March"})
    table.state.turn = turn
    return table.turn_of(Kalak=table.bot_text("Kalak"))


def test_the_bot_expands():
    assert bot_orders({"York": "Kalak: 4 Soldiers"}).state.markers["Paris"] == "Kalak"


def test_the_bot_takes_its_king_away_from_a_stronger_army():
    table = bot_orders({"York": "Kalak: Druid", "Eire": "Hamanu: 9 Soldiers"})
    assert table.state.atlas.distances("Eire")[table.view("Kalak").king_at] > 3


def test_the_army_that_the_bots_king_joins_does_not_march_off_without_him():
    table = Table({"York": "Kalak: King", "Paris": "Kalak: 7 Soldiers"}, {"Kalak": "Grand March"})
    assert table.turn_of(Kalak=table.bot_text("Kalak")).holds("Paris", "Kalak: King, 7 Soldiers")


def test_the_bot_hunts_a_weaker_king_and_kills_him():
    table = bot_orders({"York": "Kalak: 9 Soldiers", "Prague": "Hamanu: King"}, turn=20)
    table.turn_of(Kalak=table.bot_text("Kalak"))
    assert table.waiting.winners == ("Kalak",)
