"""Signing in, and who may open what."""

import importlib
import pkgutil
import re
import socket
import time
from contextlib import closing
from datetime import timedelta

import pytest

import pbem.web
from pbem.web.server import serving
from tests.support.web import Client, WebWorld, served
from tests.support.world import BUILD, GM, GURATI, LORTRAN, fresh, password_in, text_of, words_of

API = "/api/games/nova/seats/Lortran"
TABLE = "/play/nova/Lortran"


def routes():
    for module in pkgutil.walk_packages(pbem.web.__path__, "pbem.web."):
        router = getattr(importlib.import_module(module.name), "router", None)
        for route in router.routes if router else ():
            path = re.sub(r"\{.*?\}", "1", route.path.replace("{game}", "nova").replace("{seat}", "Lortran"))
            yield from ((method, path) for method in route.methods)


def test_a_link_is_spent_by_a_post_alone_once_and_within_half_an_hour(web):
    web.start()
    client = Client(web.url)
    known, unknown = (client.post("/signin", data={"address": to}) for to in (LORTRAN.upper(), "who@example.net"))
    assert (known.status_code, known.text) == (200, unknown.text)
    link = web.link_for(LORTRAN)
    assert not web.all.to("who@example.net")
    assert [client.get(link).status_code for _ in range(2)] == [200, 200]
    assert client.get("/play/").url.endswith("/signin")

    spent = client.post(link, allow_redirects=False)
    assert {"HttpOnly", "SameSite=lax"} <= set(spent.headers["Set-Cookie"].split("; "))
    assert "nova, as Lortran" in client.get("/play/").text
    assert Client(web.url).post(link).status_code == 410

    web.drop(fresh(GURATI, "WEB"))
    late = web.link_for(GURATI)
    web.now += timedelta(minutes=31)
    assert Client(web.url).post(late).status_code == 410


def test_signing_in_leads_back_to_the_table_that_was_asked_for_and_never_to_another_site(web):
    web.start()
    for planted, reached in ((None, TABLE), ("//example.net/play/", "/play/")):
        client = Client(web.url)
        client.cookies.set("pbem-wanted", planted) if planted else client.get(TABLE)
        client.post("/signin", data={"address": LORTRAN})
        assert client.post(web.link_for(LORTRAN), allow_redirects=False).headers["Location"] == reached


def test_no_one_lands_on_the_page_that_the_last_person_wanted(web):
    web.start()
    for wanted in (TABLE, "/gm/nova"):
        shared = Client(web.url)
        shared.get(wanted)
        shared.post("/signin", data={"address": GURATI})
        assert shared.post(web.link_for(GURATI)).url == f"{web.url}/play/"
        assert "pbem-wanted" not in shared.cookies


def test_an_old_link_leads_to_my_games_and_a_slash_is_forgiven(web):
    web.start()
    client = Client(web.url)
    client.post("/signin", data={"address": LORTRAN})
    client.post(link := web.link_for(LORTRAN))
    assert {client.request(method, link).url for method in ("GET", "POST")} == {f"{web.url}/play/"}
    for typed, meant in {"/nova": "/nova/", "/Nova/": "/nova/", "/play": "/play/", f"{TABLE}/": TABLE}.items():
        answer = client.get(typed)
        assert (answer.status_code, answer.url) == (200, web.url + meant)
    assert client.get("/none").status_code == 404


def test_under_https_the_cookie_is_secure_and_a_report_links_with_no_credential(tmp_path):
    with served(tmp_path, url="https://games.example.org") as web:
        report = web.start().one(LORTRAN, "report")
        assert "https://games.example.org/play/nova/Lortran\n" in text_of(report)
        client = Client(web.url, origin="https://games.example.org")
        client.post("/signin", data={"address": LORTRAN})
        cookie = client.post(web.link_for(LORTRAN), allow_redirects=False).headers["Set-Cookie"]
    assert cookie.startswith("__Host-") and "Secure" in cookie


def test_a_sign_in_ends_with_signing_out_the_seat_or_thirty_days(web):
    web.start()
    first, second, gurati = web.signed_in(LORTRAN), web.signed_in(LORTRAN), web.signed_in(GURATI)
    stolen = first.cookies.copy()
    first.post("/signout")
    assert Client(web.url).get(f"{API}/sheet", cookies=stolen).status_code == 401
    assert second.get(f"{API}/sheet").status_code == 200
    web.cli("seat replace nova Lortran new@example.com --yes")
    assert second.get(f"{API}/sheet").status_code == 404
    web.now += timedelta(days=30, seconds=1)
    assert gurati.get("/play/").url.endswith("/signin")


def test_no_route_opens_to_a_stranger_a_rival_or_another_site(web):
    web.start()
    stranger, rival, gm, owner = Client(web.url), web.signed_in(GURATI), web.signed_in(GM), web.signed_in(LORTRAN)
    guarded = [(method, path) for method, path in routes() if path.startswith(("/play", "/api", "/gm", "/signout"))]
    assert len(guarded) > 40
    for method, path in guarded:
        answer = stranger.request(method, path, allow_redirects=False)
        assert answer.status_code == 401 or answer.headers["Location"] == "/signin", path
        if "Lortran" in path:
            assert {other.request(method, path).status_code for other in (rival, gm)} == {404}, path
        if is_the_desk := path.startswith("/gm"):
            assert owner.request(method, path).status_code == 403, path
        for origin in ("https://evil.example", None) if method != "GET" else ():
            assert (gm if is_the_desk else owner).request(method, path, headers={"Origin": origin}).status_code == 403
    assert owner.get(f"{TABLE}/reports?number=2").status_code == 404  # Gurati's
    page = owner.get(TABLE)
    assert page.headers["Cache-Control"] == "no-store"
    assert "default-src 'none'" in page.headers["Content-Security-Policy"]


def test_a_passwords_only_game_asks_for_the_password_and_again_for_a_new_one(web):
    password = password_in(web.start("--passwords-only").one(LORTRAN, "welcome"))
    client = web.signed_in(LORTRAN)
    assert "password of your seat" in client.get(TABLE).text
    assert client.get(f"{API}/report").status_code == 403
    assert client.post(f"{TABLE}/password", data={"password": "wrong"}).status_code == 403
    assert "Your sheet" in client.post(f"{TABLE}/password", data={"password": password}).text
    web.cli("seat password nova Lortran")
    assert client.get(TABLE).status_code == 403


def test_guesses_and_mailed_links_are_capped(web):
    web.start()
    client = Client(web.url)
    tries = [client.get(f"{API}/sheet", auth=("Lortran", f"guess{n}")).status_code for n in range(7)]
    assert tries == [401] * 5 + [429] * 2
    for _ in range(15):
        assert client.post("/signin", data={"address": LORTRAN}).status_code == 200
    sent = web.exchange()
    assert len(sent.to(LORTRAN, "signin")) == 3
    assert "sign" in words_of(sent.one(LORTRAN, "notice"))


@pytest.mark.parametrize("path", ["/signin", f"{API}/check"])
def test_a_body_past_the_limit_is_refused_unread(web, path):
    web.start()
    cookie = "; ".join(f"{name}={value}" for name, value in web.signed_in(LORTRAN).cookies.items())
    head = f"POST {path} HTTP/1.1\r\nHost: x\r\nOrigin: {web.url}\r\nCookie: {cookie}\r\nContent-Length: {11 << 20}\r\n"
    with socket.create_connection(("127.0.0.1", web.port)) as line:
        line.sendall(f"{head}Content-Type: application/x-www-form-urlencoded\r\n\r\n".encode())
        assert line.recv(100).startswith(b"HTTP/1.1 413")


def test_the_archive_is_live_and_keeps_private_games_out(web):
    web.start()
    web.start("--private", name="covert")
    client = Client(web.url)
    assert "nova" in client.get("/").text and "covert" not in client.get("/").text
    absent = ("/covert/index.html", "/nova/turn-1.html", "/nova/record.json", "/nova/turn-0-Lortran.html", "/%00/x")
    assert {client.get(path).status_code for path in absent} == {404}
    web.to_deadline()
    assert client.get("/nova/turn-1.svg").headers["Content-Type"] == "image/svg+xml"
    assert client.get("/healthz").status_code == 200
    web.now += timedelta(hours=1)
    assert (client.get("/healthz").status_code, client.get("/healthz").text) == (503, "unhealthy")


def test_mail_goes_on_when_the_port_is_taken(tmp_path):
    with closing(WebWorld(tmp_path)) as web, socket.create_server(("127.0.0.1", web.port)), serving(web.service):
        web.start()
        assert "1 order in" in web.write(BUILD)["Subject"]
        while not web.all.to(GM, "alert"):
            time.sleep(0.05)
            web.exchange()
        assert "change [web] listen" in words_of(web.all.one(GM, "alert"))
