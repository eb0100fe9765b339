"""The reports, the order form, the forecast and the rulebook, as a player reads them."""

import re
import statistics
from itertools import islice
from pathlib import Path
from typing import get_args

import pytest

from engine.lines import read_lines
from engine.playtest import Playtest
from games.emporex import RULESET
from games.emporex.events import Cause, Reason, Skipped
from games.emporex.tables import TABLES
from pbem.reports.preview import forecast_text, preview
from pbem.reports.rulebook import rulebook
from pbem.reports.templates import built_in_templates
from tests.games.emporex.sector import Sector, facing
from tests.games.emporex.test_properties import wild_turns

TEMPLATES = Path(__file__).parents[3] / "templates" / "emporex"


def flat(text):
    return " ".join(text.split())


def forecast(sector, sheet):
    return flat(forecast_text(RULESET, sector.view("Lortran"), "Lortran", sheet))


def form_lines(text):
    return re.findall(r"^; (.+)", text, re.MULTILINE)


def skipped(game, seat, sheet):
    parsed = RULESET.parse(game.view(seat), read_lines(sheet))
    assert parsed.orders and not parsed.problems and not parsed.chat
    return [it for it in RULESET.forecast(game.view(seat), parsed.orders).events if isinstance(it, Skipped)]


def home(text="2 Jumpship, 4 House Troops"):
    return Sector().put("Lortran", "Lortran", text)


def test_the_forecast_follows_the_treasury_the_slots_and_the_fleets():
    text = forecast(home(), "BUILD 1 Veterans AT Lortran\nBUILD 1 Damper AT Lortran\nMOVE 4 HT FROM Lortran TO Mox")
    assert "Cost 4, leaving 21 Solats; 1 of 2 slots used" in text
    assert "Cost 2, leaving 19 Solats; 2 of 2 slots used" in text
    assert "Lortran to Mox, 2 hexes: 4 House Troops, 2 Jumpships" in text
    assert "!" not in text


@pytest.mark.parametrize(
    ("sector", "sheet", "warning"),
    [
        (
            home(),
            "MOVE ALL FROM Lortran TO Punah",
            "4 hexes, and your range is 3; from there you can reach Eden",
        ),
        (home("1 Jumpship, 4 Miners"), "MOVE 4 Miners FROM Lortran TO Mox", "no room on the ships"),
        (home(), "MOVE ALL FROM Lortran TO Mox", "This leaves Lortran undefended"),
        (home("Mara").set_income("Lortran", 14), "", "Mara has nothing to do"),
        (home("Mara, 1 Jumpship"), "Mara GOVERN\nMOVE Mara FROM Lortran TO Mox", "who moves cannot act"),
        (home("Mara").own("Gurati", "Mox", "1 Miners"), "Mara DIPLOMACY Mox", "Diplomacy cannot take Mox"),
        (home().set_income("Lortran", -19), "BUILD 1 HT AT Lortran", "costs 2 Solats, and you have 1 left"),
        (home(), "MOVE 1 Jumpship FROM Lortran TO Mox", "ships alone take no world"),
        (home().own("Gurati", "Mox", "2 Miners"), "MOVE 1 Jumpship FROM Lortran TO Mox", "your ships will flee"),
        (home().own("Gurati", "Mox", "2 Miners"), "MOVE 1 HT FROM Lortran TO Mox", "Expect a battle at Mox"),
        (home("10 Miners").set_income("Lortran", -40), "", "for want of upkeep"),
        (home(), "ABANDON Mox", "cannot abandon Mox"),
        (home(), "BOMBARD Gurati", "needs 1 of your Nuclear Arsenal"),
    ],
)
def test_the_forecast_warns(sector, sheet, warning):
    assert warning in forecast(sector, sheet)


def test_the_forecast_is_the_same_whatever_a_rivals_units_are():
    sheet = "MOVE 1 HT FROM Lortran TO Mox\nMara DIPLOMACY Eden\nCorvin ASSASSINATE Gurati Vask"
    texts = {
        forecast(
            home("1 Jumpship, 2 House Troops, Mara, Corvin").put("Gurati", "Mox", it).put("Gurati", "Eden", it), sheet
        )
        for it in ("2 Jumpship", "2 Amazonians", "2 Nuclear Arsenal, 1 Damper Field")
    }
    assert len(texts) == 1


def test_a_report_gives_each_order_its_outcome_and_each_battle_its_dice():
    sector = facing("1 Amazonians, Mara", "1 Miners").own("Lortran", "Eden", "Corvin")
    sector.run("BUILD 1 Templars AT Eden\nBUILD 1 Templars AT Eden\nCorvin GOVERN", {"battle": [4, 2, 3, 1, 5, 6]})
    text = flat(preview(sector, "Lortran").text)
    assert "done: BUILD 1 Solar Templars AT Eden Cost 7" in text
    assert "skipped: BUILD 1 Solar Templars AT Eden It needs 1 slot, and Eden has none left" in text
    assert "GOVERN (+1 slot at Eden)" in text
    assert re.search(r"Lortran, first 2 3 1 5 6 \(psychic 4: \+1\) 1 Miner\b", text)
    assert re.search(r"Treasury before 20 Income of 2 worlds \+7 Spent on 1 unit -7 Treasury now 20", text)


def test_other_readers_see_no_secret_in_a_report():
    sector = home("2 Amazonians, Mara").run("Mara DIPLOMACY Fah\nLOSSES Amazonians")
    assert "2 Amazonians, Mara" in preview(sector, "Lortran").text
    for reader in ("Gurati", None):
        assert not re.search("2 Amazonians|Mara|LOSSES", preview(sector, reader).text)


def test_a_report_warns_of_upkeep_that_cannot_be_paid():
    sector = home("25 House Troops").run().set_income("Lortran", -22)
    assert "stand to lose 6 units" in flat(preview(sector, "Lortran").text)
    assert sector.run().at("Lortran", "Lortran") == {"House Troops": 19}


def test_a_very_long_battle_is_summarised():
    sector = facing("1 Miners", "1 Miners").run(dice={"battle": [6] * 1000})
    assert len(preview(sector, "Lortran").html) < 40_000


@pytest.mark.parametrize("seat", TABLES.houses)
def test_report_0_teaches_a_sheet_that_works(seat):
    game = Playtest(RULESET, seed=seat)
    lesson = preview(game, seat).text.partition("The sector")[0]
    assert skipped(game, seat, "\n".join(form_lines(lesson))) == []


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_odd_games_render_and_every_line_of_the_form_would_work(seed):
    for game, *_ in wild_turns(seed):
        seat = (*game.seats, None)[game.turn % (len(game.seats) + 1)]
        page = preview(game, seat)
        assert len(page.html.encode()) < 80_000
        failing = [line for line in form_lines(page.text) if line != "PASS" and skipped(game, seat, line)]
        assert failing == [] or "You cannot pay your upkeep" in page.text  # which may dismiss what a line moves


def test_every_reason_and_cause_has_its_words():
    words, news = ((TEMPLATES / name).read_text() for name in ("words.j2", "news.j2"))
    assert [reason for reason in get_args(Reason) if f'"{reason}"' not in words] == []
    assert [cause for cause in get_args(Cause) if f'"{cause}"' not in news] == []


def test_the_rulebooks_first_turn_goes_as_it_says():
    sector = home("3 House Troops, 2 Psychic Veterans, 1 Nuclear Arsenal, 2 Jumpship, Mara, Corvin, Isolde")
    sector.house.treasury = 11
    sector.run("\n".join(form_lines(rulebook(RULESET, topic="A first turn"))), {"action": [4]})
    assert (sector.house.treasury, sector.income("Lortran"), sector.snags) == (12, 7, [])
    assert (sector.state.worlds_of("Lortran"), sector.view("Lortran").outlook.budget) == (
        ["Lortran", "Eden", "Mox"],
        24,
    )


def test_the_forecast_does_not_fire_one_nuke_twice():
    sector = Sector().put("Lortran", "Lortran", "1 Jumpship, 1 Nuclear Arsenal").own("Gurati", "Mox")
    text = forecast(sector, "MOVE ALL FROM Lortran TO Mox\nBOMBARD Mox\nBOMBARD Mox")
    assert re.findall(r"Order (\d), [^,]*, would be skipped", text) == ["3"]


@pytest.mark.parametrize(
    ("first", "second"), [("LOSSES Amazonians", "LOSSES House Troops"), ("NUKES SHIP", "NUKES FREE")]
)
def test_a_standing_order_that_a_later_line_replaces_is_warned_of(first, second):
    text = forecast(home(), f"{first}\nTARGET Gurati\n{second}")
    assert f'Order 1, "{first}", would do nothing' in text
    assert text.count("would do nothing") == 1


def test_the_forecast_says_what_abandoning_a_world_costs():
    assert "gives up Lortran, and with it the 4 armies" in forecast(home(), "ABANDON Lortran")


def part(name, **names):
    return flat(built_in_templates().part(RULESET, name, **names))


def test_caveats_mark_the_lines_that_fail_and_those_that_may_not_be_meant():
    sector = home()
    sheet = (
        "Hello\nMOVE 1 HT FROM Lortran TO Punah\nBUILD 1 HT AT Lortran\nMOVE 1 Ship FROM Lortran TO Mox\nABANDON Eden"
    )
    view, orders = sector.view("Lortran"), sector.parse("Lortran", sheet).orders
    caveats = RULESET.caveats(view, orders, RULESET.forecast(view, orders))
    assert [(it.line, it.fails) for it in caveats] == [(2, True), (4, False), (5, True)]


def test_a_report_leads_with_what_needs_the_player_and_keeps_the_dice_for_after_the_form():
    sector = facing("1 Amazonians", "1 Miners").own("Lortran", "Eden").put("Gurati", "Marx", "5 Miners")
    text = flat(preview(sector.run("MOVE 1 HT FROM Lortran TO Punah"), "Lortran").text)
    marks = [
        "failed. That is 4 hexes",
        "Lortran and Eden by Gurati's 5 at Marx",
        "The sector",
        "Your position",
        "Order form",
        "They killed",
    ]
    assert sorted(marks, key=text.index) == marks


@pytest.mark.slow
def test_mid_game_reports_are_short_and_in_plain_words():
    pages = []
    for seed in "abc":
        game = Playtest(RULESET, seed=seed)
        pages += [
            preview(game, seat).text for turn in islice(game.turns(), 10) if turn in (6, 9) for seat in game.seats
        ]
    frame_above, frame_below = 13, 8  # what the host adds to a preview
    assert statistics.median(page.splitlines().index("Order form") for page in pages) + frame_above <= 130
    assert statistics.median(len(page.splitlines()) for page in pages) + frame_above + frame_below <= 300
    for page in pages:
        prose = re.sub(r"(?s)(BUILD|UPGRADE|MOVE) .*?\s(AT|FROM)\b", "", page)  # orders keep their own spelling
        assert not re.findall(r"\b1 (?:[A-Z][a-z]+ )?(?:Troops|Miners|Conscripts|Soldiers)|\b0 (?:ships|units)", prose)
        assert not re.findall("^: .*", page, re.MULTILINE)


def test_a_place_tells_what_was_last_seen_there_and_no_more():
    sector = facing("1 Miners", "2 Amazonians, 1 Nuclear Arsenal").run(dice={"battle": [6]})
    text = part("place.j2", view=sector.view("Lortran"), seat="Lortran", place="Mox")
    assert "Gurati has 3 units. In turn 1 these were seen here: 2 Amazonians." in text
    for place in ("Lortran", "Alpha"):
        assert "One jump away" in part("place.j2", view=sector.view(None), seat=None, place=place)


def test_the_site_is_told_who_won_and_how_things_stand():
    assert part("ending.j2", winners=("Gurati",), reason="worlds held") == "Gurati wins by holding enough worlds"
    assert part("ending.j2", winners=(), reason="every House fell") == "No one wins, as every House fell"
    assert "Gurati 2, Lortran 1." in part("summary.j2", view=Sector().own("Gurati", "Mox").view(None))
