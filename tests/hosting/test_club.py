"""The GM's day, and fair deadlines."""

import json
import re
import threading
from datetime import timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from tests.support.world import BUILD, GM, GURATI, LORTRAN, PLAYERS, fresh, password_in, reply, text_of, words_of


def status(world):
    result = world.run("status --json")
    found = json.loads(result.out)
    assert result.status == (0 if found["healthy"] else 1)
    return found


def all_pass(world, but=()):
    return world.exchange(*(reply(world.latest(to), "PASS") for to in PLAYERS.values() if to not in but))


def as_gm(world, text):
    world.cli("seat password nova GM")
    return world.exchange(reply(world.exchange().one(GM), text))


def test_status_says_who_owes_orders_and_when_nothing_runs(nova):
    nova.write(BUILD)
    nova.exchange(fresh(GURATI, "PASS"))
    (game,) = status(nova)["games"]
    assert (status(nova)["healthy"], game["owing"], game["held"]) == (True, ["Gurati", "Kadesh", "Nitrix"], ["Gurati"])
    nova.now += timedelta(days=3)
    silence, overdue = status(nova)["problems"]
    assert "Nothing has run" in silence and "overdue" in overdue
    nova.exchange()
    assert status(nova)["healthy"]


def test_the_heartbeat_is_fetched_after_a_healthy_pass_alone(world):
    beats = []

    class Monitor(BaseHTTPRequestHandler):
        def do_GET(self):
            beats.append(self.path)
            self.send_response(200)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Monitor) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            beat = f'heartbeat_url = "http://127.0.0.1:{server.server_port}/beat"'
            world.configure(beat)
            world.exchange()
            assert beats == ["/beat"]
            (world.data / "inbox").rename(world.data / "moved")
            (world.data / "inbox").touch()
            assert world.run("serve --once").status == 1
            assert beats == ["/beat"] and "cannot be read" in status(world)["problems"][0]
        finally:
            server.shutdown()


@pytest.mark.parametrize(
    ("schedule", "deadlines"),
    [("sun 18:00, wed 20:00", ["03 20", "07 18", "10 20"]), ("every 3d 20:00", ["04 20", "07 20", "10 20"])],
)
def test_schedules(world, schedule, deadlines):
    world.start(f'--schedule "{schedule}" --timezone Europe/Berlin')
    for expected in deadlines:
        assert f"{world.deadline():%d %H}" == expected
        world.write("PASS")
        world.to_deadline()


def test_settings_change_in_play_and_the_table_is_told(nova):
    nova.cli('game set nova --schedule "sun 18:00" --no-press --early 5m')
    assert "sun 18:00" in words_of(nova.exchange().one(GURATI)).lower()
    assert (nova.show()["press"], nova.show()["early_seconds"]) == (False, 300)
    nova.to_deadline()
    assert f"{nova.deadline():%a %H}" == "Sun 18"
    for flags in ("", "--schedule sometimes", "--timezone Mars", "--grace x"):
        nova.refuses(f"game set nova {flags}")


def test_a_holiday_pauses_every_game_and_ends_by_itself(nova):
    nova.start(name="vega")
    nova.cli("game pause --all --until 2027-03-20")
    assert "20 Mar" in words_of(nova.exchange().to(LORTRAN)[0])
    assert not nova.wait(days=10).kind("report")
    assert not nova.wait(days=10).kind("report")
    assert [(game["status"], game["turn"]) for game in nova.json("game list")] == [("running", 1)] * 2


def test_only_a_lobby_or_an_ended_game_is_deleted(nova):
    assert "game end" in nova.refuses("game delete nova --yes")
    nova.write(BUILD)
    nova.to_deadline()
    nova.cli("game end nova --yes")
    nova.exchange()
    nova.cli(f"game new lobby --ruleset emporex --player Lortran={LORTRAN} --player Gurati={GURATI}")
    nova.cli("seat remove lobby Gurati")
    assert [seat["name"] for seat in nova.show("lobby")["seats"]] == ["Lortran"]
    for name in ("nova", "lobby"):
        nova.cli(f"game delete {name} --yes")
    assert nova.json("game list") == [] and not (nova.data / "archive/nova").exists()
    assert nova.exchange().to(LORTRAN)
    nova.exchange(reply(nova.latest(), BUILD))
    assert nova.start().to(LORTRAN, "report")


def test_a_private_game_is_not_listed_observed_or_published(world):
    world.start("--private", name="skulduggery")
    for text in ("LIST", "OBSERVE skuldugery"):
        assert "skulduggery" not in words_of(world.exchange(fresh("who@example.net", text)).one("who@example.net"))
    assert "no game" in words_of(world.exchange(fresh("who@example.net", "OBSERVE skulduggery")).one("who@example.net"))
    world.cli(f"archive build {world.folder}/site")
    assert not any("skulduggery" in path.read_text() for path in (world.folder / "site").rglob("*.*"))


def test_each_of_several_gms_has_alerts_a_password_and_their_own_receipts(nova):
    second = "second@example.org"
    nova.config.write_text(nova.config.read_text().replace(f'"{GM}"', f'["{GM}", "{second}"]'))
    nova.reopen()
    nova.cli("seat password nova GM")
    passwords = {to: password_in(mail) for to in (GM, second) for mail in nova.all.to(to) + nova.exchange().to(to)}
    assert len(set(passwords.values())) == 2
    sent = nova.exchange(fresh(second, f"SIGNON nova GM {passwords[second]}\nEXTEND 1d"))
    assert sent.to(second, "receipt") and not sent.to(GM, "receipt")
    nova.to_deadline()
    sent = nova.to_deadline()
    assert len(sent.to(GM, "alert")) == len(sent.to(second, "alert")) == 4


def test_the_published_site_follows_each_turn_and_keeps_unchanged_pages(world):
    site = world.folder / "public"
    world.configure(f'publish_dir = "{site}"')
    world.start()
    written = (site / "nova/turn-0.svg").stat().st_mtime_ns
    world.to_deadline()
    assert (site / "nova/turn-1.html").exists() and (site / "nova/turn-0.svg").stat().st_mtime_ns == written
    world.cli("game set nova --private")
    world.exchange()
    assert not list(site.glob("nova/*"))


def test_extend_adds_and_an_earlier_deadline_is_said_loudly_with_its_undoing(nova):
    was = nova.deadline()
    as_gm(nova, "EXTEND 5d")
    assert nova.deadline() == was + timedelta(days=5)
    asked = as_gm(nova, "DEADLINE +1d").one(GM, "receipt")
    assert nova.deadline() == was + timedelta(days=5)
    sent = nova.exchange(reply(asked, "CONFIRM"))
    assert "earlier" in sent.one(LORTRAN)["Subject"].lower()
    receipt = sent.one(GM, "receipt")
    undo = re.search("(?m)^; (DEADLINE .*)", text_of(receipt))[1]
    nova.exchange(reply(receipt, undo))
    assert nova.deadline() == was + timedelta(days=5)


def test_an_extension_cancels_a_pending_early_run(world):
    world.start("--early 10m")
    all_pass(world)
    as_gm(world, "EXTEND 1d")
    assert not world.wait(hours=1).kind("report")


def test_a_turn_waits_for_a_silent_player_a_limited_number_of_times(world):
    world.start("--grace 24h --graces 1")
    all_pass(world, but=[LORTRAN])
    sent = world.to_deadline()
    assert sent.to(LORTRAN, "reminder") and not sent.kind("report")
    assert world.exchange(reply(world.latest(), BUILD)).to(LORTRAN, "receipt")
    world.wait(hours=1)
    assert world.show()["turn"] == 2
    all_pass(world, but=[LORTRAN])
    assert world.to_deadline().kind("report")
    assert world.json(f"player show {LORTRAN}")[0]["reliability"] == 0


def test_a_minded_seat_does_not_block_a_draw(nova):
    for _ in range(2):
        all_pass(nova, but=[LORTRAN])
        nova.to_deadline()
    nova.exchange(*(reply(nova.latest(to), "DRAW") for to in PLAYERS.values() if to != LORTRAN))
    assert nova.show()["status"] == "ended"


def test_a_game_whose_people_are_all_silent_pauses_until_one_writes(nova):
    for _ in range(3):
        sent = nova.to_deadline()
    assert nova.show()["status"] == "paused" and "silent" in sent.one(GM)["Subject"]
    nova.write("PASS")
    assert nova.show()["status"] == "running"
