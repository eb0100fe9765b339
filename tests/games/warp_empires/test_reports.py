import re
from itertools import islice

import pytest

from engine.playtest import Playtest
from games.warp_empires import DARK_SUN
from pbem.reports.preview import forecast_text, preview
from pbem.reports.templates import built_in_templates
from tests.games.warp_empires.table import Table, attack


def words(text):
    return " ".join(str(text).split())


def part(name, **names):
    return words(built_in_templates().part(DARK_SUN, name, **names))


def test_a_report_has_headlines_then_the_map_the_position_the_form_and_the_details():
    text = preview(attack("3 Gladiators", "Soldiers"), "Kalak").text
    marks = ["You won at Paris", "The map\n", "Your stacks\n", "Order form\n", "Battles\n", "How the players stand\n"]
    assert sorted(marks, key=text.index) == marks


def test_the_headlines_name_a_failed_order_and_a_city_in_danger():
    stacks = {"Lyon": "Kalak: King", "Kent": "Hamanu: 2 Soldiers", "Eire": "Kalak: Druid"}
    table = Table(stacks, {"Kalak": "March", "Hamanu": "Sandstorm"})
    table.turn_of(Kalak="MOVE ALL FROM Eire TO Kent")
    top = words(preview(table, "Kalak").text.partition("The map")[0])
    assert """not carried out: "MOVE ALL FROM Eire TO Kent". A rival's card cancelled it""" in top
    assert "A stronger enemy can reach York (Hamanu, from Kent)" in top


def test_the_report_and_the_receipt_warn_before_cards_are_discarded():
    table = Table(hands={"Kalak": "Bold Ploy, Famine, Slaughter, Elven Traders"})
    assert "will overfill your hand by 2 cards" in words(preview(table, "Kalak").text)
    forecast = forecast_text(DARK_SUN, table.view("Kalak"), "Kalak", "PLAY Elven Traders")
    assert "will push out Bold Ploy." in words(forecast)
    assert "push out" not in forecast_text(DARK_SUN, table.view("Kalak"), "Kalak", "DISCARD Famine, Slaughter")


def test_no_report_counts_nothing_or_has_a_sentence_that_reads_as_an_order():
    game = Playtest(DARK_SUN, seed="words")
    for turn in islice(game.turns(), 14):
        text = preview(game, (*game.seats, None)[turn % 5]).text
        assert not re.search(r"\b0 (unit|card|chit|recruit|move)|\b1 (units|cards|steps)", words(text))
        assert not re.search(r"^: ", text, re.MULTILINE), text


def test_several_units_of_a_kind_are_named_in_the_plural():
    text = words(preview(attack("2 Noble Officer, 2 Gladiators", "Druid"), None).text)
    assert "2 Gladiators, 2 Noble Officers" in text


def test_a_tap_on_a_place_tells_what_the_seat_knows_of_it():
    table = attack("Slave Soldiers", "Obsidian Golems, Half-Giant Troops, 2 Slave Soldiers")
    told = part("place.j2", view=table.view("Kalak"), seat="Kalak", place="Paris")
    assert "held by Hamanu" in told
    assert "3 units, of Force 22" in told
    assert "Below the top: Obsidian Golems, Half-Giant Troops." in told
    for seat in ("Kalak", None):
        assert all(at in part("place.j2", view=table.view(seat), seat=seat, place=at) for at in table.state.atlas.exits)


@pytest.mark.parametrize(
    ("winners", "reason", "sentence"),
    [
        (["Oronis"], "death of Kings", "Oronis wins with the last King alive"),
        (["Kalak", "Oronis"], "all fell together", "Kalak and Oronis fall together, and share a draw"),
        (["Kalak"], "turn limit", "Kalak wins on revenue, at the turn limit"),
    ],
)
def test_the_ending_says_who_won_and_how(winners, reason, sentence):
    assert part("ending.j2", winners=winners, reason=reason) == sentence


def test_the_summary_gives_each_realm():
    table = attack("5 Gladiators", "King", seats=3)
    assert part("summary.j2", view=table.view(None)).endswith("and 1 unit. - Hamanu fell in turn 1.")
