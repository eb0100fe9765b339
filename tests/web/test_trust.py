"""What each credential opens on the web and in the API, and how the server bears guessers and slow requests."""

import base64
import shutil
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
import trustme

from pbem.web import slow_requests
from tests.conftest import need
from tests.docs.test_guides import blocks
from tests.support.programs import free_port
from tests.support.web import Client, served, wait_for_port
from tests.support.world import BUILD, GURATI, LORTRAN, fresh, password_in, reply

API = "/api/games/nova/seats/Lortran"
SHEET = {"turn": 1, "text": BUILD}
DOORS = [
    ("GET", f"{API}/report", {}),
    ("POST", f"{API}/check", {"json": SHEET}),
    ("PUT", f"{API}/sheet", {"json": SHEET}),
    ("GET", "/api/games/dawn/seats/Lortran/report", {}),
    ("POST", "/play/nova/Lortran/press", {"data": {"text": "Hello"}}),
    ("GET", "/gm/", {}),
    ("POST", "/signout/everywhere", {}),
]


def test_every_request_by_every_credential(web):
    password = password_in(web.start().one(LORTRAN, "welcome"))
    web.start(name="dawn", players={"Lortran": LORTRAN, "Gurati": GURATI})
    with_password = Client(web.url)
    with_password.auth = "Lortran", password

    def opened(client):
        answers = (client.request(method, path, allow_redirects=False, **more) for method, path, more in DOORS)
        return [
            int(one.ok and (one.request.method, one.headers.get("location")) != ("GET", "/signin")) for one in answers
        ]

    own = web.signed_in(LORTRAN)
    assert opened(Client(web.url)) == [0, 0, 0, 0, 0, 0, 0]
    assert opened(with_password) == [1, 1, 1, 0, 0, 0, 0]
    assert opened(web.signed_in(GURATI)) == [0, 0, 0, 0, 0, 0, 1]
    assert opened(web.signed_in(LORTRAN)) == [1, 1, 1, 1, 1, 0, 1]
    assert opened(own) == [0, 0, 0, 0, 0, 0, 0]


def test_a_seat_that_the_gm_moves_is_lost_to_its_old_mailbox(web):
    web.start()
    web.start(name="dawn", players={"Lortran": LORTRAN, "Gurati": GURATI})
    old = web.signed_in(LORTRAN)
    web.cli("seat address nova Lortran new@example.net")
    web.exchange()
    for client in (old, web.signed_in(LORTRAN)):
        assert [client.get(f"/api/games/{name}/seats/Lortran/sheet").ok for name in ("nova", "dawn")] == [False, True]
    web.exchange(reply(web.latest("new@example.net"), BUILD, LORTRAN))
    assert web.orders() == []


def test_guesses_made_at_once_meet_the_limit_and_never_lock_out_an_issued_password(web):
    password = password_in(web.start().one(LORTRAN, "welcome"))
    with ThreadPoolExecutor(40) as pool:
        tries = pool.map(lambda n: Client(web.url).get(f"{API}/sheet", auth=("Lortran", f"guess{n}")), range(40))
        assert sorted(one.status_code for one in tries) == [401] * 5 + [429] * 35
    assert Client(web.url).get(f"{API}/sheet", auth=("Lortran", password)).ok


def test_basic_takes_utf_8(web):
    password = password_in(web.start().one(LORTRAN, "welcome"))
    web.exchange(fresh(LORTRAN, f"SIGNON nova Lortran {password}\nSET PASSWORD Grünkohl42"))
    basic = base64.b64encode("Lortran:Grünkohl42".encode()).decode()
    assert Client(web.url).get(f"{API}/sheet", headers={"Authorization": f"Basic {basic}"}).ok


def test_a_link_that_was_asked_for_again_and_again_still_works(web):
    web.start()
    for _ in range(5):
        Client(web.url).post("/signin", data={"address": LORTRAN})
    link = web.exchange().to(LORTRAN, "signin")[-1]
    web.wait(hours=5)
    client = Client(web.url)
    client.post("/signin", data={"address": LORTRAN})
    assert client.post(web.link_in(link)).url.endswith("/play/")


def test_refusals_are_never_a_fault_of_ours_and_under_api_are_json(web):
    web.start()
    client = web.signed_in(LORTRAN)
    large = client.put(f"{API}/sheet", data=b" " * 11_000_000)
    assert (large.status_code, list(large.json())) == (413, ["error"])
    for path in (f"{API}/report?turn=", "/play/nova/Lortran?before=", "/play/nova/Lortran/reports?number="):
        assert client.get(path + "9" * 30).status_code == 422


@pytest.mark.parametrize(
    "start", [b"", b"GET / HT", b"POST /signin HTTP/1.1\r\nHost: x\r\nContent-Length: 99\r\n\r\na"]
)
def test_a_request_that_is_never_finished_is_dropped(web, monkeypatch, start):
    monkeypatch.setattr(slow_requests, "PATIENCE_SECONDS", 0.2)
    with socket.create_connection(("127.0.0.1", web.port), timeout=20) as connection, pytest.raises(ConnectionError):
        connection.sendall(start)
        while connection.recv(65536):
            pass
        raise ConnectionAbortedError


def test_the_documented_caddyfile_with_tls(tmp_path):
    caddy, port, authority = need(shutil.which("caddy"), "Caddy"), free_port(), trustme.CA()
    url, certificate = f"https://localhost:{port}", authority.issue_cert("localhost")
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    certificate.cert_chain_pems[0].write_to_path(tmp_path / "cert.pem")
    certificate.private_key_pem.write_to_path(tmp_path / "key.pem")
    with served(tmp_path, url=url) as web, ExitStack() as running:
        site = dict(blocks("web.md"))["caddy"].replace("127.0.0.1:8080", f"127.0.0.1:{web.port}")
        site = site.replace("games.example.org {", f"localhost:{port} {{\nbind 127.0.0.1\ntls cert.pem key.pem")
        (tmp_path / "Caddyfile").write_text("{\nadmin off\nauto_https off\n}\n" + site)
        proxy = subprocess.Popen([caddy, "run"], cwd=tmp_path, env={"HOME": str(tmp_path)}, stderr=subprocess.DEVNULL)
        running.callback(proxy.wait)
        running.callback(proxy.kill)
        wait_for_port(port)
        web.start()
        client = Client(url)
        client.verify = str(tmp_path / "ca.pem")
        client.post("/signin", data={"address": LORTRAN})
        signed_in = client.post(web.link_for(LORTRAN), allow_redirects=False)
        assert {"secure", "httponly", "samesite=lax"} <= set(signed_in.headers["set-cookie"].lower().split("; "))
        assert signed_in.headers["set-cookie"].startswith("__Host-")
        assert "max-age=" in signed_in.headers["strict-transport-security"]
        assert client.put(f"{API}/sheet", json=SHEET).json()["filed"]
        with socket.create_connection(("127.0.0.1", web.port)) as idle, pytest.raises(TimeoutError):
            idle.sendall(b"HEAD /healthz HTTP/1.1\r\nHost: x\r\n\r\n")
            idle.settimeout(6)  # longer than uvicorn keeps one by default
            while idle.recv(65536):
                pass
