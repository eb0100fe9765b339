"""OAuth2 against a token server of our own, Dovecot and a real SMTP server."""

import base64
import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlsplit
from urllib.request import ProxyHandler, build_opener

import pytest

from pbem.mail.oauth import OAuth
from pbem.mail.transport import MailFault
from tests.support.programs import HOST
from tests.support.world import SERVICE, fresh


class Provider(BaseHTTPRequestHandler):
    """Its first access token has already expired, so that the first use needs a refresh."""

    def do_GET(self):
        query = dict(parse_qsl(urlsplit(self.path).query))
        self.server.challenge = query["code_challenge"]
        self.send_response(302)
        self.send_header("Location", f"{query['redirect_uri']}/?code=the-code&state={query['state']}")
        self.end_headers()

    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        proof = base64.urlsafe_b64encode(hashlib.sha256(form.get("code_verifier", "").encode()).digest()).rstrip(b"=")
        self.server.grants.append(form["grant_type"])
        answer = {"error": "invalid_grant"}
        if form.get("code") == "the-code" and proof.decode() == self.server.challenge:
            answer = {"access_token": "stale", "refresh_token": "again", "expires_in": 1, "token_type": "Bearer"}
        elif form.get("refresh_token") == "again" and self.server.token:
            answer = {"access_token": self.server.token, "expires_in": 3600, "token_type": "Bearer"}
        self.send_response(400 if "error" in answer else 200)
        self.end_headers()
        self.wfile.write(json.dumps(answer).encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def provider(world, dovecot, smtp):
    def browse(url):
        threading.Thread(target=build_opener(ProxyHandler({})).open, args=(url,), daemon=True).start()

    with HTTPServer((HOST, 0), Provider) as server:
        server.grants, server.token, smtp.password = [], dovecot.password, dovecot.password
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://{HOST}:{server.server_port}"
        world.configure(
            dovecot.settings(SERVICE, login='auth = "oauth2"')
            + f'{smtp.settings()}user = "{SERVICE}"\nauth = "oauth2"\n'
            + f'[oauth2]\nclient_id = "app"\nauthorize_url = "{url}/a"\ntoken_url = "{url}/t"\nscope = "mail"'
        )
        OAuth(world.service.config.oauth2, world.data).sign_in(browse)
        yield server
        server.shutdown()


def test_signing_in_and_refreshing_serve_both_imap_and_smtp(world, dovecot, smtp, provider):
    world.exchange()
    dovecot.deliver(SERVICE, fresh("ann@example.net", "LIST"))
    world.exchange()
    assert [mail["To"] for mail in smtp.received] == ["ann@example.net"]
    assert provider.grants == ["authorization_code", "refresh_token"]
    assert (world.data / "oauth2.json").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(("token", "cause"), [(None, "invalid_grant"), ("not-the-servers", "refused the login")])
def test_a_revoked_or_refused_token_says_to_sign_in_again(world, provider, token, cause):
    provider.token = token
    with pytest.raises(MailFault, match=f"{cause}.*pbem login"):
        world.exchange()
