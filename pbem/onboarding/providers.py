"""What the big mail providers need."""

from typing import NamedTuple

from pbem.mail.authentication import EXCHANGE


class Provider(NamedTuple):
    imap: str
    smtp: str
    advice: str
    domains: tuple[str, ...] = ()
    authserv_id: str | None = None
    per_minute: int | None = None
    per_day: int | None = None  # of its smallest account
    oauth2: tuple[str, str, str] | None = None  # where to sign in, where to get tokens, and the scope
    drops_the_tag: bool = False  # it rewrites or refuses a plus-address in From


MICROSOFT_365_PER_DAY = 10_000
_MICROSOFT_LOGIN = "https://login.microsoftonline.com/common/oauth2/v2.0"
PROVIDERS = {
    "gmail": Provider(
        "imap.gmail.com:993",
        "smtp.gmail.com:465",
        "Gmail takes an app password: make one at https://myaccount.google.com/apppasswords.",
        ("gmail.com", "googlemail.com"),
        "mx.google.com",
        per_day=500,
        drops_the_tag=True,
        oauth2=(
            "https://accounts.google.com/o/oauth2/v2/auth",
            "https://oauth2.googleapis.com/token",
            "https://mail.google.com/",
        ),
    ),
    "fastmail": Provider(
        "imap.fastmail.com:993",
        "smtp.fastmail.com:465",
        "Fastmail takes an app password: make one under Settings, Privacy & Security.",
        ("fastmail.com", "fastmail.fm"),
        "messagingengine.com",
        per_day=4000,
    ),
    "microsoft": Provider(
        "outlook.office365.com:993",
        "smtp.office365.com:587",
        "Microsoft takes only OAuth2: register an app in Entra, with the redirect address http://localhost. "
        "On Outlook.com, turn IMAP on under Settings, Mail, Forwarding and IMAP.",
        ("outlook.com", "hotmail.com", "live.com", "msn.com"),
        EXCHANGE,
        drops_the_tag=True,
        per_minute=30,
        per_day=300,
        oauth2=(
            f"{_MICROSOFT_LOGIN}/authorize",
            f"{_MICROSOFT_LOGIN}/token",
            "https://outlook.office.com/IMAP.AccessAsUser.All https://outlook.office.com/SMTP.Send offline_access",
        ),
    ),
}
