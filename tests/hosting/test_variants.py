"""House rules, scenarios and bots' levels, as the host offers them."""

from pathlib import Path

import pytest

from engine.playtest import default_seats
from pbem.rulesets import load_ruleset
from tests.inbound.test_joining import enrol
from tests.support.world import BUILD, LORTRAN, reply, words_of

EXAMPLES = Path(__file__).parents[2] / "examples"
HOUSE_RULES, SCENARIO = EXAMPLES / "emporex-house-rules.toml", EXAMPLES / "emporex-scenario.toml"
BOARD_GAMES = ["emporex", "dark-sun", "emperor-wars"]


def treasury(world, name):
    return world.json(f"game edit {name}")["houses"]["Lortran"]["treasury"]


def test_two_games_with_different_rules_run_side_by_side_and_verify_alone(world):
    rules = world.folder / "rules.toml"
    rules.write_text(HOUSE_RULES.read_text())
    seats = f"--ruleset emporex --player Lortran={LORTRAN} --player Gurati=g@example.com --seed same --start"
    world.cli(f"game new plain {seats}")
    world.cli(f"game new dear {seats} --house-rules {rules}")
    rules.unlink()
    sent = world.exchange()
    assert ["cost: 3" in words_of(mail) for mail in sent.to(LORTRAN, "welcome")] == [False, True]
    before = {name: treasury(world, name) for name in ("plain", "dear")}
    world.exchange(*(reply(report, BUILD) for report in sent.to(LORTRAN, "report")))
    world.to_deadline("dear")
    spent = {name: before[name] - treasury(world, name) for name in before}
    assert spent["dear"] > spent["plain"]
    world.cli("game end dear --yes")
    world.cli(f"game export dear {world.folder}/record.json")
    world.cli(f"verify {world.folder}/record.json")
    world.cli(f"archive build {world.folder}/site")
    assert "House Troops, cost: 3" in (world.folder / "site/dear/index.html").read_text()


def test_a_scenario_numbers_its_turns_everywhere(world):
    report = world.start(f"--scenario {SCENARIO}").one(LORTRAN, "report")
    assert "Report 6" in report["Subject"] and "Turn 7" in report["Subject"]
    assert "Turn 7: 1 order in" in world.write("BUILD 1 House Troops AT Lortran")["Subject"]
    assert "Report 7" in world.to_deadline().one(LORTRAN, "report")["Subject"]
    world.cli("turn rollback nova --yes")
    world.cli("turn run nova --turn 7 --yes")
    world.cli("game end nova --yes")
    world.cli(f"archive build {world.folder}/site")
    world.cli(f"verify {world.folder}/site/nova/record.json")
    assert sorted(path.name for path in (world.folder / "site/nova").glob("turn-?.html")) == [
        "turn-6.html",
        "turn-7.html",
    ]


@pytest.mark.parametrize("ruleset", BOARD_GAMES)
def test_a_printed_game_starts_as_the_same_position(world, ruleset):
    printed = world.folder / "position.toml"
    printed.write_text(world.cli(f"scenario {ruleset} --seed one"))
    bots = " ".join(f"--bot {seat}" for seat in default_seats(load_ruleset(ruleset), load_ruleset(ruleset).options({})))
    world.cli(f"game new first --ruleset {ruleset} {bots} --scenario {printed} --start")
    for _ in range(4):
        world.cli("turn run first --yes")
    printed.write_text(world.cli(f"scenario {ruleset} --game first"))
    world.cli(f"game new second --ruleset {ruleset} {bots} --scenario {printed} --start")
    assert world.cli(f"scenario {ruleset} --game second") == printed.read_text()
    assert world.show("second")["label"] == world.show("first")["label"]


def test_an_edit_takes_a_scenarios_words_and_brings_a_fresh_report(nova):
    nova.cli("game edit nova --set houses.Lortran.forces.Mox='2 Jumpship' --set worlds.Mox.owner=Lortran --yes")
    fresh_report = nova.exchange().one(LORTRAN, "report")
    assert "2 Jumpships" in words_of(fresh_report)
    nova.exchange(reply(fresh_report, "DISBAND 1 Jumpship AT Mox"))
    assert nova.orders() == ["DISBAND 1 Jumpship AT Mox"]
    nova.cli("game edit nova --set options.turn_limit=12 --yes")
    assert "turn_limit" in words_of(nova.exchange().one(LORTRAN, "notice"))
    assert nova.show()["options"]["turn_limit"] == 12


@pytest.mark.parametrize(
    ("flag", "text", "words"),
    [
        ("--house-rules", '[units]\n"House Troops" = { cots = 3 }', ("cots", "did you mean cost")),
        ("--house-rules", '[units]\n"House Troops" = { cost = -3 }', ("cost",)),
        ("--scenario", "[houses.Lortran]\ntresury = 3", ("tresury", "did you mean treasury")),
        ("--scenario", "turn = ", ("not valid TOML",)),
    ],
)
def test_a_faulty_file_is_named_and_nothing_is_created(world, flag, text, words):
    (world.folder / "mine.toml").write_text(text)
    refusal = world.refuses(f"game new nova --ruleset emporex {flag} {world.folder}/mine.toml")
    assert all(word in refusal for word in ("mine.toml", *words))
    assert world.json("game list") == []


def test_a_strong_bot_thinks_before_the_deadline_and_the_turn_only_reads_its_sheet(world, monkeypatch):
    ruleset, thoughts = type(load_ruleset("emporex")), []
    monkeypatch.setattr(ruleset, "bot_levels", ("steady", "strong"))
    monkeypatch.setattr(ruleset, "strong_bot", lambda *_: thoughts.append(world.now) or "NUKES SAFE")
    world.start("--bot Gurati:strong", players={"Lortran": LORTRAN})
    opened = world.now
    world.to_deadline()
    assert thoughts == [opened, world.now]
    assert world.json("report show nova Gurati")["orders"] == ["NUKES SAFE"]
    world.cli("seat bot nova Gurati --level steady")
    assert world.seat("Gurati")["bot_level"] == "steady"
    assert "steady or strong" in world.refuses("seat bot nova Gurati --level mighty")


def test_a_practice_game_has_a_fair_deal_and_the_level_asked_for(world):
    world.configure("practice = true")
    enrol(world, LORTRAN, "PRACTICE emporex strong")
    game = world.show(world.json("game list")[0]["name"])
    assert game["options"]["deal"] == "fair"
    assert {seat["bot_level"] for seat in game["seats"]} == {None, "strong"}
