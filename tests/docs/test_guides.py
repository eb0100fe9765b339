"""The guides' examples, run as they stand."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from pbem.mail_commands import COMMANDS
from tests.support.programs import PBEM
from tests.support.world import LORTRAN, fresh, password_in, reply, words_of

ROOT = Path(__file__).parents[2]
DOCS = ROOT / "docs"


def blocks(page):
    """Each fenced block as its kind and its text."""
    return re.findall(r"^```(.*)\n((?:.*\n)*?)```", (DOCS / page).read_text(), re.MULTILINE)


def test_the_players_guide(nova):
    """A `reply` block answers the last mail, a `mail` block is a new one, and an `answer` block quotes what comes."""
    nova.cli("game new dawn --ruleset emporex")
    last, answers = nova.latest(), 0
    for kind, text in blocks("players.md"):
        text = text.replace("your-password", password_in(nova.latest(kind="welcome")))
        if kind == "answer":
            answers += 1
            assert all(" ".join(line.split()) in words_of(last) for line in text.splitlines()), words_of(last)
        else:
            last = nova.exchange(reply(last, text) if kind == "reply" else fresh(LORTRAN, text)).one(LORTRAN, "receipt")
    assert answers > 5


@pytest.mark.parametrize(("page", "commands"), [("gm.md", 30), ("variants.md", 8)])
def test_the_gms_guides(world, monkeypatch, page, commands):
    """Their `console` blocks, with the files that they show. `sh` blocks need a real mailbox, and have other tests."""
    monkeypatch.chdir(world.folder)
    (world.folder / "orders.txt").write_text("BUILD 1 House Troops AT Lortran\n")
    for kind, text in blocks(page):
        if kind.startswith("toml "):
            (world.folder / kind.split()[1]).write_text(text)
        for line in text.replace("\\\n", "").splitlines() if kind == "console" else ():
            world.cli(line.removeprefix("$ pbem ").partition(" #")[0])
            world.exchange()
            commands -= 1
    assert commands <= 0


def test_the_tiny_ruleset_installs_as_a_package_and_is_played_by_mail(world):
    for kind, text in blocks("rulesets.md"):
        if " " in kind:
            path = world.folder / "source" / kind.split()[1]
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
    pip = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-build-isolation", "--no-index", "--target"]
    subprocess.run([*pip, world.folder / "site", world.folder / "source"], check=True, capture_output=True)

    def pbem(command):
        environment = os.environ | {"PYTHONPATH": str(world.folder / "site")}
        subprocess.run([PBEM, "--config", world.config, *command.split()], env=environment, check=True)
        return world.collect()

    pbem(f"game new rope --ruleset tug --player Red={LORTRAN} --bot Blue --option turns=1 --early 0s --start")
    world.drop(reply(pbem("serve --once").one(LORTRAN, "report"), "I'll pull ten, thanks\nheave"))
    receipt = pbem("serve --once").one(LORTRAN)
    assert receipt["Subject"] == "[rope] Turn 1: 1 order in, 1 error"
    world.drop(reply(receipt, "NOWAIT"))
    assert "Red wins" in words_of(pbem("serve --once").one(LORTRAN, "report"))


def test_every_mail_command_is_in_the_reference():
    reference = (DOCS / "reference.md").read_text()
    assert [verb for verb in COMMANDS if f"`{verb}" not in reference] == []


def test_links_between_pages_lead_somewhere():
    for page in [ROOT / "README.md", *DOCS.rglob("*.md")]:
        for target in re.findall(r"\]\((?!http)([^)#]+)", re.sub(r"(?s)```.*?```", "", page.read_text())):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"
