"""The two programs in examples/."""

import io
import json
import runpy
import sys
from pathlib import Path

import pytest
from PIL import Image

from tests.conftest import need
from tests.support.world import attachment, reply, words_of

ROOT = Path(__file__).parents[2]
POWERS = {name: f"{name.lower()}@example.com" for name in ("Austria", "Germany", "Italy", "France")}
AUSTRIA, GERMANY, ITALY, FRANCE = POWERS.values()


def test_a_year_of_diplomacy_by_mail(world):
    need((ROOT / ".venv/peer/.ready").exists(), "diplomacy")
    run = ["env", f"PYTHONPATH={ROOT / '.venv/peer'}", sys.executable, str(ROOT / "examples/diplomacy/referee.py")]
    world.configure(f"[programs.diplomacy]\nrun = {json.dumps(run)}\ncheck = {json.dumps([*run, 'check'])}")
    world.start("--program diplomacy", "dip", POWERS, "moderated")

    def play(orders):
        world.exchange(*(reply(world.latest(address), text) for address, text in orders.items()))
        world.to_deadline("dip")
        shown = world.show("dip")
        return shown["label"], [seat["name"] for seat in shown["seats"] if seat["awaited"]]

    receipt = world.write("Hello!\nA Paris to Picardy\nA MAR - MUN", FRANCE)
    assert "check failed" in receipt["Subject"]
    assert "NOT understood: A MAR - MUN" in words_of(receipt)
    assert "A PAR - PIC" in words_of(receipt)
    assert "understood: Hello" not in words_of(receipt)

    spring = {ITALY: "A VEN - TYR\nA ROM - VEN", GERMANY: "F KIE - DEN, A BER - KIE", AUSTRIA: "F TRI H"}
    assert play(spring) == ("Fall 1901 Movement", list(POWERS))
    assert play({ITALY: "A VEN - TRI\nA TYR S A VEN - TRI"}) == ("Fall 1901 Retreats", ["Austria"])
    assert "F TRI R ALB" in words_of(world.latest(AUSTRIA))
    assert play({AUSTRIA: "F TRI R ALB"}) == ("Winter 1901 Adjustments", ["Austria", "Germany", "Italy"])
    winter = {AUSTRIA: "A VIE D", GERMANY: "A BER B", ITALY: "Build F Rome"}
    assert play(winter) == ("Spring 1902 Movement", list(POWERS))
    report = world.latest(FRANCE)
    assert "Austria, 2 centres: A BUD, F ALB" in words_of(report)
    assert "Italy, 4 centres: F NAP, A TYR, A TRI, F ROM" in words_of(report)
    assert Image.open(io.BytesIO(attachment(report, "position.png"))).width == 1200


@pytest.mark.parametrize("heading", ["#atlantis 4", ' @"#ATLANTIS" "4" x', "\ufeff#atlantis 3\r#atlantis 4"])
def test_an_atlantis_seat_orders_its_own_faction_alone(tmp_path, monkeypatch, heading):
    monkeypatch.chdir(tmp_path)
    Path("orders/Elves").mkdir(parents=True)
    Path("orders/Elves.txt").write_text("They are attached.")
    Path("orders/Elves/turn.ord").write_text(f"{heading}\r\nunit 9\r\n#end")
    orders = runpy.run_path(str(ROOT / "examples/atlantis/referee.py"))["orders_of"]("Elves", 3, "word")
    assert set(orders.split(b"\n")) == {b'#atlantis 3 "word"', b"unit 9", b"#end", b""}
