"""The config file. config.example.toml shows every key."""

import ipaddress
import os
import re
import ssl
import subprocess
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta, field, structs

from engine.ruleset import RuleError
from engine.tables import Table, typed
from engine.toml_files import check_new_file, read_toml
from engine.validation import refuse
from pbem import addresses
from pbem.errors import PbemError
from pbem.schedule import Schedule
from pbem.textfiles import read_text

Count = Annotated[int, Meta(ge=1)]
Seconds = Annotated[float, Meta(gt=0)]
Host = Annotated[str, Meta(pattern=r"^[\w.:-]+$", description="the bare name, such as mail.example.org")]
Tenant = Annotated[str, Meta(pattern=r"^[\w.-]+$", description="the bare name, such as example.onmicrosoft.com")]


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


class Section(Table, frozen=True, kw_only=True):
    def __repr__(self) -> str:
        """With no values, since some are passwords."""
        return f"<{type(self).__name__}>"


class ServiceConfig(Section, frozen=True, kw_only=True):
    address: str
    gm: str | Annotated[tuple[str, ...], Meta(min_length=1)]
    sender: str | None = None
    name: Annotated[str, Meta(pattern=r"^[^\x00-\x1f]{1,60}$", description="one line of up to 60 letters")] = "pbem"
    data_dir: Path = Path("var")
    database: str | None = None
    templates: Path | None = None
    plus_addresses: bool = True
    authserv_id: str | None = None
    practice: bool = False
    keep_mail_days: Annotated[int, Meta(ge=1, le=36500)] = 90
    daily_backup: bool | None = None  # by default, with SQLite
    keep_backups: Annotated[int, Meta(ge=1, le=1000)] = 7
    heartbeat_url: Annotated[str, Meta(pattern=r"^https?://\S+$", description="it with https:// first")] | None = None
    publish_dir: Path | None = None

    @property
    def gms(self) -> tuple[str, ...]:
        return (self.gm,) if isinstance(self.gm, str) else tuple(dict.fromkeys(self.gm))

    @property
    def sends_as(self) -> str:
        """The From of our mail. Replies go to `address` all the same."""
        return self.sender or self.address


class Server(Section, frozen=True, kw_only=True):
    host: Host
    port: Annotated[int, Meta(ge=1, le=65535)] | None = None
    security: Literal["tls", "starttls", "none"] = "tls"
    ca_file: Path | None = None
    user: str | None = None
    auth: Literal["password", "oauth2"] = "password"
    password: str | None = None
    password_env: str | None = None
    password_command: str | None = None
    timeout: Seconds = 60

    def __post_init__(self) -> None:
        sources = sum(map(bool, (self.password, self.password_env, self.password_command, self.auth == "oauth2")))
        if self.user and sources != 1:
            raise ValueError('it needs exactly one of password, password_env, password_command or auth = "oauth2"')
        if sources and not self.user:
            raise ValueError("it needs a user to go with its password")
        if self.user and self.security == "none" and not is_loopback(self.host):
            raise ValueError('it would send its password unencrypted; set security to "tls" or "starttls"')

    def secret(self) -> str:
        """The password, looked up anew for each login."""
        if self.password_env:
            if not os.environ.get(self.password_env):
                raise PbemError(f"The variable {self.password_env} is not set; export the mail password in it.")
            return os.environ[self.password_env]
        if self.password_command:
            try:
                done = subprocess.run(self.password_command, shell=True, capture_output=True, timeout=60, check=True)
            except subprocess.SubprocessError:
                raise PbemError(f"The password_command for {self.host} failed; try it in a shell.") from None
            return done.stdout.decode(errors="replace").partition("\n")[0].rstrip("\r")
        return self.password or ""

    def tls(self) -> ssl.SSLContext:
        try:
            return ssl.create_default_context(cafile=self.ca_file)
        except OSError:
            raise PbemError(f"Cannot read certificates from {self.ca_file}; point ca_file at a PEM file.") from None


class ImapConfig(Server, frozen=True, kw_only=True):
    user: str
    folder: str = "INBOX"
    junk_folder: str | None = None  # found by itself if left out; "" reads none

    @property
    def endpoint(self) -> tuple[str, int]:
        return self.host, self.port or (993 if self.security == "tls" else 143)


class SmtpConfig(Server, frozen=True, kw_only=True):
    per_minute: Count | None = None
    per_day: Annotated[int, Meta(ge=10)] | None = None

    @property
    def endpoint(self) -> tuple[str, int]:
        return self.host, self.port or {"tls": 465, "starttls": 587, "none": 25}[self.security]


class OAuthConfig(Section, frozen=True, kw_only=True):
    client_id: str
    client_secret: str | None = None
    authorize_url: str
    token_url: str
    scope: str
    tenant: Tenant | None = None  # Microsoft's, in place of /common/ in both addresses

    def for_tenant(self, url: str) -> str:
        return url.replace("/common/", f"/{self.tenant}/", 1) if self.tenant else url

    def __post_init__(self) -> None:
        for url in (self.authorize_url, self.token_url):
            plain = re.match(r"http://([\w.-]+)(?::\d+)?(?:/|$)", url)
            if not (url.startswith("https://") or (plain and is_loopback(plain[1]))):
                raise ValueError("it needs addresses that start with https://")


class WebConfig(Section, frozen=True, kw_only=True):
    listen: str = "127.0.0.1:8080"
    url: str

    def __post_init__(self) -> None:
        if not re.fullmatch(r"\S+:\d{1,5}", self.listen) or self.endpoint[1] > 65535:
            raise ValueError('listen must be a host and a port, such as "127.0.0.1:8080"')
        found = re.fullmatch(r"(https?)://([\w.-]+|\[[\w:]+\])(?::\d{1,5})?", self.url)
        if found is None:
            raise ValueError('url must be like "https://games.example.org", with no path')
        if found[1] == "http" and not is_loopback(found[2].strip("[]")):
            raise ValueError("url must start with https://, unless it is on this machine")

    @property
    def endpoint(self) -> tuple[str, int]:
        host, _, port = self.listen.rpartition(":")
        return host.strip("[]"), int(port)

    @property
    def origin(self) -> str:
        """As a browser writes it."""
        return self.url.removesuffix(":443" if self.url.startswith("https:") else ":80")


class ClubConfig(Section, frozen=True, kw_only=True):
    about: Annotated[str, Meta(max_length=10_000)] = ""  # Markdown
    open: bool = False
    schedule: str = "every 48h"
    games_each: Count = 10
    games_in_all: Annotated[int, Meta(ge=0)] = 200
    notify: tuple[str, ...] = ()


class ProgramConfig(Section, frozen=True, kw_only=True):
    run: Annotated[tuple[str, ...], Meta(min_length=1)]
    check: tuple[str, ...] = ()
    timeout: Seconds = 600


class Config(Section, frozen=True, kw_only=True):
    service: ServiceConfig
    imap: ImapConfig | None = None
    smtp: SmtpConfig | None = None
    oauth2: OAuthConfig | None = None
    web: WebConfig | None = None
    club: ClubConfig = field(default_factory=ClubConfig)
    programs: dict[str, ProgramConfig] = field(default_factory=dict)

    def __hash__(self) -> int:
        return hash(self.service)

    def __post_init__(self) -> None:
        if not self.oauth2 and any(server and server.auth == "oauth2" for server in (self.imap, self.smtp)):
            raise RuleError('auth = "oauth2" needs an [oauth2] section; `pbem init` writes one.')


def _path(folder: Path, text: Any) -> Path:
    if not (text and isinstance(text, str)):
        raise PbemError("give it a path in quotes, or remove its line")
    try:
        return folder / Path(text).expanduser()
    except RuntimeError:
        raise PbemError(f"there is no home folder {Path(text).parts[0]}; write the path in full") from None


def _meant(folder: Path, key: str, value: Any) -> Any:
    """Paths count from the config's folder. What is of the wrong type is left for `typed` to refuse."""
    match key, value.strip() if isinstance(value, str) and key != "password" else value:
        case (("data_dir" | "templates" | "ca_file" | "publish_dir"), text):
            return _path(folder, text)
        case (("run" | "check"), [str(program), *words]) if "/" in program:
            return [str(_path(folder, program)), *words]
        case (("address" | "sender" | "gm"), str(address)):
            return addresses.checked(address)
        case "gm", list(several):
            return [_meant(folder, key, address) for address in several]
        case "notify", str(only):
            return [only]
        case "url", str(url):
            return url.rstrip("/").lower()
        case "schedule", str(text):
            Schedule.parse(text)
            return text
        case _, as_it_is:
            return as_it_is


def _respelt(folder: Path, key: str, value: Any, where: str) -> Any:
    try:
        return _meant(folder, key, value)
    except PbemError as error:
        refuse(where, str(error))


def config_path(given: Path | None) -> Path:
    return given or Path(os.environ.get("PBEM_CONFIG") or "config.toml")


def load_config(path: Path) -> Config:
    if not path.exists():
        raise PbemError(f"There is no config at {path}; write one with `pbem init`, or name it with --config.")
    return parse_config(read_text(path), path)


def parse_config(text: str, path: Path) -> Config:
    folder = path.resolve().parent
    try:
        check_new_file(text)
        config = typed(read_toml(text), Config, respell=partial(_respelt, folder))
    except RuleError as error:
        raise PbemError(f"{path}: {error}") from None
    return structs.replace(config, service=structs.replace(config.service, data_dir=folder / config.service.data_dir))
