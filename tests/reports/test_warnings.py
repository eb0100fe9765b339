from pbem.reports.warnings import without_old_warnings
from tests.support.world import words_of

SIEGE = """
[worlds]
Lortran = { at = "1,1" }
Mox = { at = "2,2", owner = "Gurati" }
[houses.Gurati]
forces = { Mox = "9 House Troops" }
"""


def test_only_a_warning_that_was_told_before_is_taken_out():
    headlines = "! You won.\n!! **Mox** is\nin danger.\n!! Eden is in danger.\n! You have 5.\n"
    kept, old = without_old_warnings(headlines, lambda: ["! You won.\n! Mox is in\n  danger."])
    assert (kept, old) == ("! You won.\n!! Eden is in danger.\n! You have 5.\n", ["**Mox** is in danger."])


def test_a_threat_is_named_and_is_a_headline_once(world, tmp_path):
    (tmp_path / "siege.toml").write_text(SIEGE)
    world.start(f"--scenario {tmp_path / 'siege.toml'} --seed siege")
    warning = "Outnumbered, and within a jump: Lortran by Gurati's 9 at Mox."
    assert warning in words_of(world.latest()).replace("! ", "").partition("orders are due")[0]
    for _ in range(2):
        world.write("NUKES SHIP")
        world.to_deadline()
        top, _, rest = words_of(world.latest()).partition("orders are due")
        assert "Outnumbered" not in top
        assert warning in rest.partition("As before: ")[2]
