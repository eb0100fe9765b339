"""OAuth2 for IMAP and SMTP: signing in once in a browser, and refreshing from then on."""

import json
import secrets
import time
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, urlsplit

from authlib.common.errors import AuthlibBaseError
from authlib.integrations.requests_client import OAuth2Session
from filelock import FileLock

from pbem.config import OAuthConfig
from pbem.errors import PbemError
from pbem.files import write_whole
from pbem.mail.transport import MailFault

_MARGIN_SECONDS = 120
_TIMEOUT_SECONDS = 30


class OAuth:
    def __init__(self, config: OAuthConfig, data_dir: Path) -> None:
        self.config = config
        self.file = data_dir / "oauth2.json"

    def _session(self, **settings: Any) -> OAuth2Session:
        return OAuth2Session(
            self.config.client_id,
            self.config.client_secret,
            token_endpoint_auth_method="client_secret_post" if self.config.client_secret else "none",
            scope=self.config.scope,
            default_timeout=_TIMEOUT_SECONDS,
            **settings,
        )

    def _obtain(self, request: Callable[[], Any]) -> dict[str, Any]:
        try:
            token = dict(request())
        except AuthlibBaseError as error:
            raise MailFault(f"The OAuth2 server refused us ({error}); sign in again with `pbem login`.", True) from None
        except (OSError, ValueError) as error:
            cause = type(error).__name__
            raise MailFault(f"The OAuth2 server cannot be reached ({cause}); check token_url under [oauth2].") from None
        write_whole(self.file, json.dumps(token).encode(), durable=True)
        return token

    def access_token(self) -> str:
        # Under a lock, because some servers accept a refresh token only once.
        with FileLock(self.file.with_suffix(".lock"), mode=0o600):
            try:
                token = json.loads(self.file.read_bytes())
            except (OSError, ValueError):
                raise MailFault("No one has signed in to the mailbox yet; run `pbem login`.", lasting=True) from None
            if token.get("expires_at", 0) < time.time() + _MARGIN_SECONDS:
                refresh = token.get("refresh_token")
                token = self._obtain(
                    lambda: self._session().refresh_token(self.config.for_tenant(self.config.token_url), refresh)
                )
            return str(token["access_token"])

    def sign_in(self, show: Callable[[str], None], ask: Callable[[], str] | None = None) -> None:
        """The browser comes back to a port on this machine. Where it runs elsewhere, `ask` gets its last address."""
        answers: list[str] = []

        class Landing(BaseHTTPRequestHandler):
            def do_GET(self) -> None:
                answers.extend([self.path] if "state=" in self.path else [])
                self.send_response(200)
                self.send_header("Content-Type", "text/plain")
                self.end_headers()
                self.wfile.write(b"You can close this page and go back to pbem.")

            def log_message(self, format: str, *args: Any) -> None:
                """The address holds the code."""

        with HTTPServer(("127.0.0.1", 0), Landing) as server:
            session = self._session(redirect_uri=f"http://localhost:{server.server_port}", code_challenge_method="S256")
            verifier = secrets.token_urlsafe(48)
            # Google gives a refresh token only when asked like this. Microsoft blocks users who may not consent.
            is_google = urlsplit(self.config.authorize_url).hostname == "accounts.google.com"
            asked = {"access_type": "offline", "prompt": "consent"} if is_google else {}
            url, state = session.create_authorization_url(
                self.config.for_tenant(self.config.authorize_url), code_verifier=verifier, **asked
            )
            show(url)
            while not answers:
                if ask:
                    answers.append(ask())
                else:
                    server.handle_request()
        query = {key: values[0] for key, values in parse_qs(urlsplit(answers[0].strip()).query).items()}
        if query.get("state") != state or "code" not in query:
            cause = query.get("error", "the address is not the one that this sign-in led to")
            raise PbemError(f"The sign-in failed ({cause}); run `pbem login` again.")
        self._obtain(
            lambda: session.fetch_token(
                self.config.for_tenant(self.config.token_url), code=query["code"], code_verifier=verifier
            )
        )
