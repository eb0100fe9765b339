"""`pbem init`: a few questions, and a commented config."""

import json
import sys
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Any

import jinja2
import typer

from pbem import addresses
from pbem.config import is_loopback, parse_config
from pbem.errors import PbemError
from pbem.files import write_whole
from pbem.onboarding.providers import MICROSOFT_365_PER_DAY, PROVIDERS, Provider

PASSWORD_VARIABLE = "PBEM_PASSWORD"
_RELAY = {"security": "none", "logs_in": False}


@dataclass
class Answers:
    address: str | None = None
    gm: str | None = None
    provider: str | None = None
    imap_host: str | None = None
    smtp_host: str | None = None
    user: str | None = None
    password_env: str | None = None
    client_id: str | None = None
    tenant: str | None = None
    relay: str | None = None
    is_open: bool | None = None


def _ask(given: str | None, question: str, flag: str, default: str | None = None) -> str:
    if given or (default is not None and not sys.stdin.isatty()):
        return given or default or ""
    try:
        return str(typer.prompt(question, default, err=True)).strip()
    except typer.Abort:
        raise PbemError(f"No config was written; answer the question, or give {flag}.") from None


def _server(text: str, usual_port: int) -> dict[str, Any]:
    host, _, typed = text.partition(":")
    if typed and not typed.isdecimal():
        raise PbemError(f'"{text}" is not a server; write it like mail.example.org:{usual_port}.')
    port = int(typed or usual_port)
    plain = port == 25 and is_loopback(host)
    return {
        "host": host,
        "port": port,
        "logs_in": True,
        "security": "none" if plain else "starttls" if port in (25, 143, 587) else "tls",
    }


def _provider(answers: Answers, domain: str) -> Provider | None:
    """None stands for Maildirs."""
    guess = next((name for name, known in PROVIDERS.items() if domain in known.domains), None)
    given = answers.provider or ("other" if answers.imap_host else guess)
    name = _ask(given, f"Provider ({', '.join(PROVIDERS)}, other, maildir)", "--provider", "other").lower()
    if name in PROVIDERS or name == "maildir":
        return PROVIDERS.get(name)
    if name != "other":
        raise PbemError(f'"{name}" is not a provider that pbem knows; answer "other", and give its servers.')
    imap = _ask(answers.imap_host, "IMAP server", "--imap-host", f"imap.{domain}")
    return Provider(imap, _ask(answers.smtp_host or answers.relay, "SMTP server", "--smtp-host", f"smtp.{domain}"), "")


def config_text(answers: Answers) -> tuple[str, str]:
    """The config, and what the GM must do before `pbem doctor`."""
    address = addresses.checked(_ask(answers.address, "The address that players write to", "--address"))
    local, _, domain = address.partition("@")
    bare = f"{local.partition('+')[0]}@{domain}"
    typed = _ask(answers.gm, "Your own address, for alerts", "--gm", bare if bare != address else None)
    gms = [addresses.checked(one) for one in (typed.split(",") if typed.count("@") > 1 else [typed])]
    provider = _provider(answers, domain)
    names: dict[str, Any] = {
        "address": address,
        "gm": gms if gms[1:] else gms[0],
        "servers": {},
        "authserv_id": None,
        "oauth2": None,
        "client_id": None,
        "tenant": answers.tenant,
        "sender": bare if provider and provider.drops_the_tag and bare != address else None,
        "per_minute": None,
        "per_day": None,
    }
    step = ""
    if provider:
        names |= {"authserv_id": provider.authserv_id, "per_minute": provider.per_minute, "user": answers.user or bare}
        is_a_business = provider is PROVIDERS["microsoft"] and domain not in provider.domains
        names["per_day"] = MICROSOFT_365_PER_DAY if is_a_business else provider.per_day
        names["servers"] = {"imap": _server(provider.imap, 993), "smtp": _server(provider.smtp, 465)}
        if provider.advice:
            print(provider.advice, file=sys.stderr)
        if provider.oauth2 and (answers.client_id or provider is PROVIDERS["microsoft"]):
            client_id = _ask(answers.client_id, "The app's client id", "--client-id", "your-client-id")
            names |= {"oauth2": provider.oauth2, "client_id": client_id, "login": ("auth", "oauth2")}
            step = f"{'fill in client_id, ' * (client_id == 'your-client-id')}run `pbem login`, then "
        elif not answers.password_env and sys.stdin.isatty():
            names["login"] = ("password", typer.prompt(f"Password for {names['user']}", hide_input=True, err=True))
        else:
            names["login"] = ("password_env", answers.password_env or PASSWORD_VARIABLE)
            step = f"export the password as {names['login'][1]}, then "
    smtp = names["servers"].get("smtp")
    if answers.relay or (smtp and smtp["security"] == "none"):
        names["servers"]["smtp"] = (_server(answers.relay, 25) if answers.relay else smtp) | _RELAY
    question = "May anyone who finds the club start games, without asking you first?"
    names["is_open"] = answers.is_open or (
        answers.is_open is None and sys.stdin.isatty() and typer.confirm(question, err=True)
    )
    environment = jinja2.Environment(trim_blocks=True, keep_trailing_newline=True, undefined=jinja2.StrictUndefined)
    environment.filters["toml"] = lambda text: json.dumps(text, ensure_ascii=False)
    return environment.from_string(files(__package__).joinpath("config.toml.j2").read_text("utf-8")).render(names), step


def write_config(path: Path, answers: Answers, force: bool) -> str:
    if path.exists() and not force:
        raise PbemError(f"{path} is already there; edit it, or give --force to overwrite it.")
    text, step = config_text(answers)
    parse_config(text, path)
    path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, text.encode())
    return f"Wrote {path}. Next, {step}run `pbem doctor`."
