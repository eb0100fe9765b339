"""The reports, the order form, the forecast and the picture."""

import re
from itertools import islice
from typing import get_args

import pytest

from engine.lines import read_lines
from engine.playtest import Playtest
from games.emperor_wars import RULESET
from games.emperor_wars.events import Accounts, Item, Reason
from games.emperor_wars.tables import TABLES
from pbem.reports import markup
from pbem.reports.pages import ruleset_parts, turn_names
from pbem.reports.picture import draw_png
from pbem.reports.preview import answer_text, forecast_text, preview
from pbem.reports.templates import Templates
from tests.games.emperor_wars.table import HAND_54, HAND_62, Table, deal
from tests.games.emperor_wars.wild import rounds

TEMPLATES = Templates()


def parts(game, seat):
    names = turn_names(seat, game.turn, game.view(seat), game.seen_by(seat), [], game.waiting)
    return {name: str(part) for name, part in ruleset_parts(TEMPLATES, RULESET, names).items()}


def words(game, seat, part="body"):
    return markup.plain(parts(game, seat)[part])


def form(game, seat):
    blocks = markup.parse(parts(game, seat)["form"])
    return [markup.plain(line) for block in blocks if block.kind == "form" for line in block.lines]


def foresee(table, sheet, seat="Hawkwood"):
    return " ".join(forecast_text(RULESET, table.view(seat), seat, sheet).split())


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_every_report_of_a_wild_game_renders_and_its_form_is_legal(seed):
    for game, _ in rounds(seed):
        assert "The Houses" in words(game, None)
        for seat in TABLES.house:
            lines = form(game, seat)
            parsed = RULESET.parse(game.view(seat), read_lines("\n".join(lines)))
            assert [order.text for order in parsed.orders] == lines
            assert all(len(line) <= 58 for line in lines)
            view = game.view(seat)
            assert RULESET.caveats(view, parsed.orders, RULESET.forecast(view, parsed.orders)) == []


def test_every_reason_and_entry_has_its_wording():
    wording = TEMPLATES._markup.get_template("emperor-wars/words.j2").module
    reasons = {reason for literal in get_args(Reason) for reason in get_args(literal)}
    only_the_parsers = {"not_regent", "already_rogue", "not_held", "office_planet", "last_planet"}
    assert set(wording.reasons) == reasons - only_the_parsers - {"taker_knows_tech", "taker_excommunicated"}
    assert set(wording.items) == set(get_args(Item))


def test_the_form_is_one_sound_sheet():
    table = Table(Hawkwood=["Nanotech", "Heresy"])
    assert form(table, "Hawkwood") == ["RESEARCH 11 POINTS", "ATTACK Hope"]
    table["Hawkwood"].firebirds, table["LiHalan"].church = 14, 5
    table.crown("Hazat")
    lines = form(table, "Hawkwood")
    assert {"PLAY Heresy ON LiHalan", "LEARN Nanotech", "BUILD 1 CITY AT Pandemonium"} <= set(lines)
    assert "ATTACK Byzantium II" not in lines
    assert "DECLARE A COUP" not in form(table.run(), "Hazat")
    assert "by a coup" in words(table, "Hazat", "form")
    table["Hazat"].nobles = 9
    assert form(table, "Hazat") == ["DECLARE A COUP"]


def test_a_report_has_the_hand_before_the_form_and_a_battle_card_by_card_after_it():
    table = Table(Hawkwood=["Heresy"]).run({"cards": deal(HAND_62, HAND_54)}, Hawkwood="ATTACK Gwynneth")
    assert "Heresy. Event. The House you name loses 10 Church influence." in words(table, "Hawkwood")
    details = words(table, "Hawkwood", "form").partition("## What happened")[2]
    assert "| I: Blademasters | 8 | I: Marauder Legion | 7+1 |" in details
    assert "| Total | 62 | Total | 58 |" in details
    assert "You lost Gwynneth to Hawkwood. The battle cost you 1 fleet." in words(table, "Hazat", "headlines")
    assert "Hawkwood took Gwynneth from Hazat." in words(table, None, "headlines")


def test_the_headlines_say_what_needs_the_player():
    table = Table(Hawkwood=["Nanotech", "Heresy", "Peace", "Wetware", "Rebellion"])
    table["Hawkwood"].firebirds, table["Hawkwood"].research, table["Hawkwood"].fleets = 25, 20, 2
    headlines = words(table, "Hawkwood", "headlines")
    for need in ("1 card too many", "25 FB lying idle", "learn Nanotech or Wetware", "on Cadiz would win about 70%"):
        assert need in headlines
    assert "danger" not in words(table, "Hazat", "headlines")


def test_no_sentence_of_a_report_needs_the_guards_mark():
    game = Playtest(RULESET, seed="guard")
    for turn in islice(game.turns(), 14):
        text = preview(game, game.waiting.seats[turn % len(game.waiting.seats)]).text
        assert not re.findall(r"(?m)^: .*|\b(?:0|1) (?:fleets|nobles|cards|scepters)\b(?! \+)", text)


def part(name, **names):
    return " ".join(markup.plain(str(TEMPLATES.part(RULESET, name, **names))).split())


def test_the_summary_has_the_regent_the_terms_and_any_coup():
    table = Table()
    assert "There is no Regent" in part("summary.j2", view=table.view(None))
    table.crown("Hazat", terms=2)
    assert "Hazat is Regent, and has served 2 terms of the 4" in part("summary.j2", view=table.view(None))
    table.make_rogue("Hazat")
    assert "by a coup in turn 1. It wins if it holds" in part("summary.j2", view=table.view(None))


@pytest.mark.parametrize(
    ("winners", "reason", "sentence"),
    [
        (("Hazat",), "coup", "Hazat wins by coup"),
        ((), "no House left", "Nobody wins, as the last Houses fell together"),
    ],
)
def test_the_ending_says_who_won_and_how(winners, reason, sentence):
    assert part("ending.j2", winners=winners, reason=reason) == sentence


@pytest.mark.parametrize("seat", ["Hawkwood", None])
def test_every_site_of_the_board_has_something_to_say(seat):
    view = Table().view(seat)
    said = {site.name: part("place.j2", view=view, seat=seat, place=site.name) for site in RULESET.board(view).sites}
    assert all(said.values())
    assert "held by the Rebels. - It yields 6 FB" in said["Hope"]
    assert ("Your odds" in said["Hope"]) == bool(seat)


def test_hands_losing_bids_and_vote_lists_are_in_no_other_report():
    def played(card, bid, vote):
        return Table(Hazat=[card]).run(Hazat=f"BID {bid}\nVOTE Hazat, {vote}\nKEEP {card}", Hawkwood="BID 9")

    one, other = played("Peace", 3, "Decados"), played("Wetware", 8, "AlMalik")
    for reader in (None, "Hawkwood", "Decados"):
        assert (one.view(reader), one.seen_by(reader)) == (other.view(reader), other.seen_by(reader))
    assert parts(one, "Hazat") != parts(other, "Hazat")


def test_a_view_does_not_change_with_the_game():
    table = Table()
    view = table.view("Hazat")
    table.run(Hazat="APPOINT Decados TO Eye")
    assert view == Table().view("Hazat")


def test_a_late_report_is_small_and_has_a_picture():
    game = Playtest(RULESET, seed="late")
    for turn in game.turns():
        if turn == 13:
            break
    page = preview(game, game.waiting.seats[0])
    assert len(page.html.encode()) < 80_000
    assert draw_png(page.board, None).startswith(b"\x89PNG")


def test_the_picture_has_each_planet_once_within_nine_columns_and_the_votes():
    table = Table().run()
    for planet in table.realm.planets_of("Decados")[1:] + table.realm.planets_of("Hazat")[1:]:
        table.realm.planets[planet].holder = "Hawkwood"
    board = RULESET.board(table.view(None))
    assert sorted(site.name for site in board.sites if site.icon) == sorted(table.realm.planets)
    assert len({cell.at for cell in board.cells}) == len(board.sites)
    assert max(cell.at[0] for cell in board.cells) <= 9
    assert {bar.label: bar.value for bar in board.bars} == RULESET.scores(table.view(None))


def test_the_forecast_has_the_accounts_of_a_round_in_which_nobody_interferes():
    table = Table(Hawkwood=["Prosperity", "Nanotech"])
    sheet = "BID 6\nPLAY Prosperity\nBUILD 1 CITY AT Cadiz\nLEARN Nanotech\nBUILD 1 FLEET"
    forecast = RULESET.forecast(table.view("Hawkwood"), table.parse("Hawkwood", sheet).orders)
    assert [trouble.order for trouble in forecast.troubles] == ["LEARN Nanotech", "BUILD 1 FLEET"]
    assert forecast.accounts == table.run(Hawkwood=sheet).all(Accounts)[0]


@pytest.mark.parametrize(
    ("sheet", "warning"),
    [
        ("BID 4", "your bid cannot win"),
        ("PLAY Peace\nATTACK Hope", '"ATTACK Hope" will do nothing. Peace forbids'),
        ("PLAY Rebellion ON Delphi\nATTACK Delphi", "only the House that lost it"),
        ("PLAY Treachery ON Delphi\nATTACK Hope", "no ATTACK line names"),
        ("PLAY Treachery ON Delphi\nATTACK Delphi", "8 cards against 8, and about 40% to win, or 80% with Treachery"),
        ("BUILD 3 CITIES AT Cadiz", "will be cut short"),
    ],
)
def test_the_forecast_for_a_campaign(sheet, warning):
    assert warning in foresee(Table(Hawkwood=["Peace", "Rebellion", "Treachery"]), sheet)


@pytest.mark.parametrize(
    ("seat", "sheet", "warning"),
    [
        ("Hawkwood", "VOTE Hazat", "who wins the game if elected again"),
        ("Hawkwood", "ACCEPT 3 FB, CARD Peace FROM Hazat\nDONATE 3", "You cast 10 votes (5 scepters + Church)"),
        ("Hawkwood", "BRIBE 1", "not enough Firebirds"),
        ("Hazat", "DONATE 3\nDECLARE COUP", "coup will wipe out the influence"),
    ],
)
def test_the_forecast_for_a_court(seat, sheet, warning):
    table = Table("Court")
    table.crown("Hazat", terms=3)
    table["Hazat"].firebirds = 3
    assert warning in foresee(table, sheet, seat)


def test_the_card_query_knows_every_fate_card_and_both_decks_of_a_shared_name():
    for card in TABLES.fate:
        assert f"{card}, in the Fate deck" in answer_text(RULESET, None, f"CARD {card}")
    assert "Meson Cannons, in the War deck" in answer_text(RULESET, None, "card meson cannons")
    assert "Space Dreadnought" in answer_text(RULESET, None, "card dreadnaught")


def test_a_headline_names_the_intrigue_that_cost_something():
    table = Table().run({"intrigue by bid": [1]}, Decados="TARGET Hazat")
    assert re.search(r"Decados's Assassination cost you 1 noble\.", words(table, "Hazat", "headlines"))


def test_the_first_report_names_every_way_to_win():
    first = words(Playtest(RULESET), "Hazat", "headlines")
    assert all(way in first for way in ("elected Regent", "declare a coup", "after turn"))


def test_a_line_that_cannot_be_paid_for_says_what_was_paid_first():
    table = Table()
    table["Hawkwood"].firebirds = 6
    table.run(Hawkwood="RESEARCH 1\nBUILD 1 FLEET\nBUILD 9 FLEETS")
    assert re.search(r"not enough Firebirds left\. Paid first: .* \d+ FB", words(table, "Hawkwood"))
    assert "RESEARCH 1 POINT " in words(table, "Hawkwood")
