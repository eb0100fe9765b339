"""The config file. config.example.toml shows every key."""

import ipaddress
import os
import re
import ssl
import subprocess
import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, SecretStr, ValidationError, model_validator

from engine.typed_quotes import tidy
from pbem import addresses
from pbem.errors import PbemError
from pbem.schedule import Schedule
from pbem.textfiles import read_text


def _address(text: str) -> str:
    try:
        return addresses.checked(text)
    except PbemError as error:
        raise ValueError(str(error)) from None


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


Address = Annotated[str, AfterValidator(_address)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class ServiceConfig(Section):
    address: Address
    gm: Address | Annotated[tuple[Address, ...], Field(min_length=1)]
    sender: Address | None = None
    name: str = Field("pbem", pattern=r"^[^\x00-\x1f]{1,60}$")
    data_dir: Path = Path("var")
    database: SecretStr | None = None
    templates: Path | None = None
    plus_addresses: bool = True
    authserv_id: str | None = None
    practice: bool = False
    keep_mail_days: int = Field(90, ge=1, le=36500)
    daily_backup: bool | None = None  # by default, with SQLite
    keep_backups: int = Field(7, ge=1, le=1000)
    heartbeat_url: str | None = Field(None, pattern=r"^https?://\S+$")
    publish_dir: Path | None = None

    @property
    def gms(self) -> tuple[str, ...]:
        return (self.gm,) if isinstance(self.gm, str) else tuple(dict.fromkeys(self.gm))

    @property
    def sends_as(self) -> str:
        """The From of our mail. Replies go to `address` all the same."""
        return self.sender or self.address


class Server(Section):
    host: str = Field(pattern=r"^[\w.:-]+$")
    port: int | None = Field(None, ge=1, le=65535)
    security: Literal["tls", "starttls", "none"] = "tls"
    ca_file: Path | None = None
    user: str | None = None
    auth: Literal["password", "oauth2"] = "password"
    password: SecretStr | None = None
    password_env: str | None = None
    password_command: str | None = None
    timeout: float = Field(60, gt=0)

    @model_validator(mode="after")
    def _login_is_whole(self) -> Self:
        sources = sum(map(bool, (self.password, self.password_env, self.password_command, self.auth == "oauth2")))
        if self.user and sources != 1:
            raise ValueError('needs exactly one of password, password_env, password_command or auth = "oauth2"')
        if sources and not self.user:
            raise ValueError("needs a user to go with its password")
        if self.user and self.security == "none" and not is_loopback(self.host):
            raise ValueError('would send its password unencrypted; set security to "tls" or "starttls"')
        return self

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
        return self.password.get_secret_value() if self.password else ""

    def tls(self) -> ssl.SSLContext:
        try:
            return ssl.create_default_context(cafile=self.ca_file)
        except OSError:
            raise PbemError(f"Cannot read certificates from {self.ca_file}; point ca_file at a PEM file.") from None


class ImapConfig(Server):
    user: str
    folder: str = "INBOX"
    junk_folder: str | None = None  # found by itself if left out; "" reads none

    @property
    def endpoint(self) -> tuple[str, int]:
        return self.host, self.port or (993 if self.security == "tls" else 143)


class SmtpConfig(Server):
    per_minute: int | None = Field(None, ge=1)
    per_day: int | None = Field(None, ge=10)

    @property
    def endpoint(self) -> tuple[str, int]:
        return self.host, self.port or {"tls": 465, "starttls": 587, "none": 25}[self.security]


class OAuthConfig(Section):
    client_id: str
    client_secret: SecretStr | None = None
    authorize_url: str
    token_url: str
    scope: str
    tenant: str | None = Field(None, pattern=r"^[\w.-]+$")  # Microsoft's, in place of /common/ in both addresses

    def for_tenant(self, url: str) -> str:
        return url.replace("/common/", f"/{self.tenant}/", 1) if self.tenant else url

    @model_validator(mode="after")
    def _encrypted(self) -> Self:
        for url in (self.authorize_url, self.token_url):
            plain = re.match(r"http://([\w.-]+)(?::\d+)?(?:/|$)", url)
            if not (url.startswith("https://") or (plain and is_loopback(plain[1]))):
                raise ValueError("needs addresses that start with https://")
        return self


class WebConfig(Section):
    listen: str = "127.0.0.1:8080"
    url: Annotated[str, AfterValidator(lambda url: url.rstrip("/").lower())]

    @model_validator(mode="after")
    def _is_usable(self) -> Self:
        if not re.fullmatch(r"\S+:\d{1,5}", self.listen) or self.endpoint[1] > 65535:
            raise ValueError('listen must be a host and a port, such as "127.0.0.1:8080"')
        found = re.fullmatch(r"(https?)://([\w.-]+|\[[\w:]+\])(?::\d{1,5})?", self.url)
        if found is None:
            raise ValueError('url must be like "https://games.example.org", with no path')
        if found[1] == "http" and not is_loopback(found[2].strip("[]")):
            raise ValueError("url must start with https://, unless it is on this machine")
        return self

    @property
    def endpoint(self) -> tuple[str, int]:
        host, _, port = self.listen.rpartition(":")
        return host.strip("[]"), int(port)

    @property
    def origin(self) -> str:
        """As a browser writes it."""
        return self.url.removesuffix(":443" if self.url.startswith("https:") else ":80")


def _schedule(text: str) -> str:
    try:
        Schedule.parse(text)
    except PbemError as error:
        raise ValueError(str(error)) from None
    return text


class ClubConfig(Section):
    about: str = Field(default="", max_length=10_000)  # Markdown
    open: bool = False
    schedule: Annotated[str, AfterValidator(_schedule)] = "every 48h"
    games_each: int = Field(default=10, ge=1)
    games_in_all: int = Field(default=200, ge=0)
    notify: tuple[SecretStr, ...] = ()


class ProgramConfig(Section):
    run: tuple[str, ...] = Field(min_length=1)
    check: tuple[str, ...] = ()
    timeout: float = Field(default=600, gt=0)


class Config(Section):
    service: ServiceConfig
    imap: ImapConfig | None = None
    smtp: SmtpConfig | None = None
    oauth2: OAuthConfig | None = None
    web: WebConfig | None = None
    club: ClubConfig = ClubConfig()
    programs: dict[str, ProgramConfig] = {}

    def __hash__(self) -> int:
        return hash(self.service)

    @model_validator(mode="after")
    def _oauth_is_described(self) -> Self:
        if not self.oauth2 and any(server and server.auth == "oauth2" for server in (self.imap, self.smtp)):
            raise ValueError('auth = "oauth2" needs an [oauth2] section; `pbem init` writes one')
        return self


_SECTIONS: dict[str, type[Section]] = {
    "service": ServiceConfig,
    "imap": ImapConfig,
    "smtp": SmtpConfig,
    "oauth2": OAuthConfig,
    "web": WebConfig,
    "club": ClubConfig,
}


def _explain(error: Any) -> str:
    section, *keys = [str(part) for part in error["loc"]] or [""]
    if section == "programs" and keys:
        section, keys = f"programs.{keys[0]}", keys[1:]
        if error["type"] in ("tuple_type", "too_short", "extra_forbidden", "model_type"):
            return (
                f'[{section}] takes run, check and timeout; write a command as a list, such as run = ["/srv/turn.sh"]'
            )
    place = " ".join([f"[{section}]" if section else "", *keys[:1]]).strip()
    if error["type"] == "missing":
        return f"{place} is missing; add it, as in config.example.toml"
    if error["type"] == "extra_forbidden":
        known = list(_SECTIONS[section].model_fields if keys else _SECTIONS)
        homes = [name for name, model in _SECTIONS.items() if section in model.model_fields and not keys]
        if homes:
            return f"{section} must stand under a heading such as [{homes[0]}]"
        from engine.names import Names  # slow, and every command reads the config

        near = Names(known).suggest(keys[0] if keys else section)
        return f"{place} is unknown; " + (f"did you mean {near[0]}?" if near else f"choose from {', '.join(known)}")
    if keys[:1] == ["heartbeat_url"]:
        return f"{place} must start with https:// or http://"
    if error["type"] == "string_pattern_mismatch":
        return f"{place} holds characters that it cannot have; write the bare name"
    message = error["msg"].removeprefix("Value error, ").replace("Input should", "should")
    return f"{place} {message}".strip()


def config_path(given: Path | None) -> Path:
    return given or Path(os.environ.get("PBEM_CONFIG") or "config.toml")


def load_config(path: Path) -> Config:
    if not path.exists():
        raise PbemError(f"There is no config at {path}; write one with `pbem init`, or name it with --config.")
    return parse_config(read_text(path), path)


def parse_config(text: str, path: Path) -> Config:
    try:
        data = tomllib.loads(tidy(text))
    except tomllib.TOMLDecodeError as error:
        raise PbemError(f'{path} is not valid TOML: {error}; write each line as key = "value".') from None
    for section in data.values():
        for key, value in section.items() if isinstance(section, dict) else ():
            if isinstance(value, str) and key != "password":
                section[key] = value = value.strip()
                if key in ("data_dir", "templates", "ca_file", "publish_dir"):
                    if not value:
                        raise PbemError(f"In {path}, {key} is empty; give it a path, or remove its line.")
                    section[key] = path.resolve().parent / Path(value).expanduser()
                elif key in ("security", "auth"):
                    section[key] = value.lower()
    for program in data["programs"].values() if isinstance(data.get("programs"), dict) else ():
        for words in program.values() if isinstance(program, dict) else ():
            if isinstance(words, list) and words and "/" in str(words[0]):  # it is run in another folder
                words[0] = str(path.resolve().parent / Path(words[0]).expanduser())
    if isinstance(data.get("service"), dict):
        data["service"].setdefault("data_dir", path.resolve().parent / "var")
    try:
        return Config.model_validate(data)
    except ValidationError as error:
        # A misspelt key is also a missing one, and the misspelling is the cause.
        first = min(
            error.errors(), key=lambda found: (found["type"] != "extra_forbidden", found["type"] != "value_error")
        )
        sentence = _explain(first)
        raise PbemError(f"In {path}, {sentence}{'' if sentence[-1] in '.?' else '.'}") from None
