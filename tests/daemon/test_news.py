"""`[club] notify`, against a web server on this machine."""

import base64
import json
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.support.world import LORTRAN, fresh, words_of


class Hook(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.posts.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        self.send_response(200)
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def hook():
    with ThreadingHTTPServer(("127.0.0.1", 0), Hook) as server:
        server.posts, server.url = [], f"json://127.0.0.1:{server.server_port}/secret-path"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def posts(world, hook):
    world.configure(f'[club]\nnotify = ["{hook.url}"]')
    return hook.posts


def titles(posts):
    return [post["title"] for post in posts]


def test_a_game_is_told_from_its_lobby_to_its_result(world, posts):
    world.cli(f"game new nova --ruleset emporex --seats 2 --player Lortran={LORTRAN}")
    world.exchange()
    assert titles(posts) == ["nova is forming: Emporex"]
    assert "It needs 1 more player." in posts[0]["message"] and "JOIN nova" in posts[0]["message"]
    world.cli("seat add nova Gurati bo@example.org")
    world.cli("game start nova")
    world.exchange()
    world.write("BUILD 1 Damper Field AT Lortran")
    world.wait(hours=47)
    assert posts[-1]["message"] == "Turn 1 still waits for Gurati."
    world.to_deadline()
    assert titles(posts)[-1] == "nova: Turn 1 has run"
    assert base64.b64decode(posts[-1]["attachments"][0]["base64"]).startswith(b"\x89PNG")
    world.cli("game end nova --winner Lortran --yes")
    world.exchange()
    assert (posts[-1]["title"], posts[-1]["message"].split()[:2]) == ("nova has ended", ["Lortran", "wins,"])
    said = " ".join(post["message"] for post in posts)
    assert "Damper" not in said and LORTRAN not in said


def test_headlines_are_the_spectators(world, posts):
    world.start(ruleset="emperor-wars", players={"Hawkwood": LORTRAN})
    world.to_deadline()
    assert "• " in posts[-1]["message"]
    assert "you" not in posts[-1]["message"].lower()


def test_private_practice_and_invited_games_make_no_news(world, posts):
    world.start("--private")
    world.to_deadline()
    world.cli("game end nova --yes")
    world.cli("game new dawn --ruleset emporex --invite cy@example.org")
    world.exchange(fresh(LORTRAN, "PRACTICE emporex"))
    world.write("CONFIRM")
    assert posts == []


def test_a_held_turn_is_news_only_once_it_is_released(world, posts):
    world.start("--hold-reports")
    world.to_deadline()
    assert "nova: Turn 1 has run" not in titles(posts)
    world.cli("turn release nova")
    world.exchange()
    assert titles(posts)[-1] == "nova: Turn 1 has run"


def test_names_that_players_chose_cannot_ping_or_format(world, posts):
    world.cli("game new a__b__c --ruleset emporex")
    world.exchange()
    assert titles(posts) == ["a＿＿b＿＿c is forming: Emporex"]
    folder = world.folder / "own" / "emporex"
    folder.mkdir(parents=True)
    (folder / "headlines.j2").write_text('! {{ "@everyone <!here> [a](b) **c** `d` ||e||" }}')
    world.configure(f'templates = "own"\n[club]\nnotify = ["{world.service.config.club.notify[0]}"]')
    world.start()
    assert "everyone" in posts[-1]["message"]
    assert not set("@<>[]*`|") & set(posts[-1]["message"])


def test_a_dead_hook_stops_nothing_and_its_address_is_never_shown(world, hook, caplog):
    with socket.create_server(("127.0.0.1", 0)) as closed:
        dead = f"json://127.0.0.1:{closed.getsockname()[1]}/secret-path"
    world.configure(f'[club]\nnotify = ["{dead}", "{hook.url}"]')
    world.start()
    world.to_deadline()
    assert titles(hook.posts)[-1] == "nova: Turn 1 has run"
    (alert,) = world.all.kind("alert")
    assert "Address 1 of [club] notify did not take it" in words_of(alert)
    assert "secret-path" not in words_of(alert) + caplog.text


def test_doctor_names_an_address_that_cannot_be_read(world):
    world.configure('[club]\nnotify = ["https://example.org/secret-path"]')
    assert "cannot read address 1 of [club] notify" in world.refuses("doctor --wait 0")
