"""A GM's overrides are copies of a release's templates, and must render in every later one."""

import tarfile
from itertools import islice
from pathlib import Path

import pytest

from engine.lines import read_lines
from engine.playtest import Playtest
from pbem.reports.pages import ruleset_parts, turn_names
from pbem.reports.rulebook import rules_source
from pbem.reports.templates import Templates
from pbem.rulesets import load_ruleset, ruleset_names
from tests.support.world import BUILD, GURATI, LORTRAN, reply, words_of

RELEASED = Path(__file__).with_name("templates-0.1.0.tar.gz")


def overrides(folder, package, name, only=None):
    with tarfile.open(RELEASED) as archive:
        members = [member for member in archive if Path(member.name).parent.name == package]
        (folder / name).mkdir(parents=True, exist_ok=True)
        for member in members:
            if only in (None, Path(member.name).name):
                (folder / name / Path(member.name).name).write_bytes(archive.extractfile(member).read())
    return [Path(member.name).name for member in members]


@pytest.mark.parametrize("name", ruleset_names())
def test_a_rulesets_old_templates_render_together_and_one_at_a_time(tmp_path, name):
    ruleset = load_ruleset(name)
    files = overrides(tmp_path / "all", ruleset.templates[1], name)
    for file in files:
        overrides(tmp_path / file, ruleset.templates[1], name, only=file)
    sets = [Templates([tmp_path / folder], tmp_path) for folder in ("all", *files)]
    game, rendered = Playtest(ruleset, seed="old templates"), []
    for turn in islice(game.turns(), 8):
        seat = game.seats[turn % len(game.seats)]
        view, sheet = game.view(seat), [order.text for one in game.sheets if one.seat == seat for order in one.orders]
        names = turn_names(seat, turn, view, game.seen_by(seat), sheet, game.waiting)
        asked = ruleset.has_bot and seat in getattr(game.waiting, "seats", ())
        forecast = asked and ruleset.forecast(view, ruleset.parse(view, read_lines(game.bot_text(seat))).orders)
        for templates in sets:
            rendered.append("".join(ruleset_parts(templates, ruleset, names).values()))
            if forecast:
                templates.part(ruleset, "forecast.j2", forecast=forecast, view=view, seat=seat)
    assert any(rendered)
    assert all(rules_source(templates, ruleset) for templates in sets)


def test_the_hosts_old_templates_still_word_a_game(world):
    for folder in ("mail", "archive"):
        overrides(world.folder / "mine", folder, folder)
    world.configure('templates = "mine"')
    world.start()
    receipt = world.write(f"{BUILD}\nBUILD 1 Dampre Field AT Lortran\nSTATUS\nHELP\nPRESS TO Gurati\nHi\nENDPRESS")
    assert "Did you mean" in words_of(receipt)
    world.exchange(reply(world.latest(GURATI, "press"), "Hello"))
    assert f"done: {BUILD}" in words_of(world.to_deadline().one(LORTRAN, "report"))
    world.cli("game end nova --yes")
    world.cli(f"archive build {world.folder}/site")
    assert world.exchange().kind("alert") == world.all.kind("alert") == []
