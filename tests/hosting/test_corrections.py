import json

import pytest

from pbem.rulesets import load_ruleset
from tests.support.world import BUILD, DAMPER, GM, GURATI, LORTRAN, attachment, reply, text_of, words_of


def data_of(mail):
    return json.loads(attachment(mail, "-report-"))


def test_a_preview_sends_and_changes_nothing(nova):
    nova.write(BUILD)
    before = nova.show(), nova.cli("game log nova")
    assert f"done: {BUILD}" in " ".join(nova.cli("turn preview nova --seat Lortran").split())
    assert (nova.exchange(), (nova.show(), nova.cli("game log nova"))) == ([], before)


def test_a_turn_rolled_back_and_run_again_gives_the_same_result(nova):
    nova.cli("seat bot nova Nitrix --yes")
    nova.write(BUILD)
    first = nova.to_deadline().one(LORTRAN, "report")
    nova.write(DAMPER)
    nova.cli("turn rollback nova --yes --note 'My mistake'")
    notice = words_of(nova.exchange().one(LORTRAN))
    assert all(phrase in notice for phrase in ("| My mistake", f"void: {DAMPER}", f"ok: {BUILD}"))
    assert (nova.show()["status"], nova.show()["turn"], nova.orders()) == ("paused", 1, [BUILD])
    assert "held" in nova.exchange(reply(first, DAMPER)).one(LORTRAN)["Subject"]

    nova.cli("turn run nova --yes")
    second = nova.exchange().one(LORTRAN, "report")
    assert "replaces" in second["Subject"]
    assert [data_of(second)[key] for key in ("view", "events")] == [data_of(first)[key] for key in ("view", "events")]
    assert "replaces" in (nova.data / "archive/nova/turn-001/Lortran.txt").read_text()
    assert len(list(nova.data.glob("archive/nova/turn-001/rolled-back/Lortran-*.txt"))) == 1


def test_a_rollback_cancels_reports_that_have_not_gone(nova):
    nova.cli("turn run nova --yes")
    nova.cli("turn rollback nova --yes")
    assert nova.exchange().kind("report") == []
    assert "run no turn" in nova.refuses("turn rollback nova --yes")


def test_an_edit_is_checked_logged_and_announced_without_its_secrets(nova):
    for wrong, cause in [
        ("treasury=-4", "cannot be played"),
        ("treasury=lots", "Expected `int`"),
        ("tresury=4", "Did you mean"),
    ]:
        assert cause in nova.refuses(f"game edit nova --set houses.Lortran.{wrong} --yes")
    nova.cli("game edit nova --set houses.Lortran.treasury=777 --note 'A gift' --yes")
    sent = nova.exchange()
    notice = words_of(sent.one(GURATI, "notice"))
    assert "777" in text_of(sent.one(LORTRAN, "report"))
    assert "777" not in text_of(sent.one(GURATI, "report"))
    assert "| A gift" in notice
    assert "777" not in notice
    assert "-> 777" in nova.cli("game log nova")
    assert "777" in text_of(nova.to_deadline().one(LORTRAN, "report"))


def test_held_reports_go_out_with_the_gms_note_and_a_deadline_from_then(world):
    world.start("--hold-reports")
    assert [mail["To"] for mail in world.to_deadline()] == [GM]
    assert "Report 1" in world.cli("report show nova Lortran")
    assert world.exchange(reply(world.latest(), "REPORT")).one(LORTRAN, "report")["X-PBEM-Turn"] == "0"
    world.wait(days=4)
    world.cli("turn release nova --note '# Dark <omens>'")
    report = words_of(world.exchange().one(LORTRAN, "report"))
    assert "| # Dark <omens>" in report
    assert "due Tue 9 Mar 2027" in report


@pytest.fixture(scope="module")
def record(module_world):
    """The record attached to the last report of a game with an edit and a rollback in it."""
    world = module_world
    welcome = world.start("--option turn_limit=3").one(LORTRAN, "welcome")
    world.to_deadline()
    world.cli("game edit nova --set houses.Lortran.treasury=50 --yes")
    world.to_deadline()
    world.cli("turn rollback nova --yes")
    world.exchange(reply(world.exchange().one(LORTRAN), BUILD))
    world.cli("turn run nova --yes")
    world.cli(f"game export nova {world.folder}/running.json")
    world.exchange()
    last = world.to_deadline().to(LORTRAN, "report")[-1]
    data = json.loads(attachment(last, "record"))
    assert data["seed_hash"] in text_of(welcome)
    assert data["seed"] in text_of(last)
    assert not any(data["seed"] in str(mail.get_body(("plain",))) for mail in world.all[:-4])
    return data


def verify(world, data):
    (world.folder / "record.json").write_text(json.dumps(data, indent=1))
    result = world.run(f"verify {world.folder}/record.json --json")
    return result.status, json.loads(result.out)


def test_a_true_record_verifies_and_lists_what_the_gm_did(module_world, record):
    world = module_world
    status, verdict = verify(world, record)
    assert (status, verdict["turns_replayed"], verdict["interventions"]) == (
        0,
        4,
        ["edit at turn 2", "rollback at turn 2"],
    )
    assert verdict["seals"][-1][1] in text_of(world.latest())
    assert "no seed" in world.refuses(f"verify {world.folder}/running.json")


def test_one_altered_order_or_result_fails_at_its_turn(world, record):
    text = json.dumps(record)
    alterations = [
        (2, lambda r: r["steps"][-2]["given"]["sheets"][0].update(orders=[DAMPER])),
        (2, lambda r: r["steps"][-2]["given"]["sheets"][0].update(origin="gm")),
        (1, lambda r: r["steps"][1]["state"].update(event_counter=79)),
        (1, lambda r: r["steps"][1]["events"].pop()),
        (2, lambda r: r["steps"].pop(2)),
        (3, lambda r: r["steps"][-1].update(rules_version=0)),
        (3, lambda r: r.update(winners=["Nobody"])),
        (0, lambda r: r.update(seed="00" * 32)),
    ]
    for turn, alter in alterations:
        alter(forged := json.loads(text))
        status, verdict = verify(world, forged)
        assert (status, verdict["first_difference"]) == (1, turn)


def test_turns_under_other_rules_are_reported_and_not_called_tampering(world, record, monkeypatch):
    monkeypatch.setattr(load_ruleset("emporex"), "rules_version", 99)
    status, verdict = verify(world, record)
    assert (status, verdict["turns_replayed"], verdict["other_rules"]) == (0, 0, [0, 1, 2, 2, 3])
