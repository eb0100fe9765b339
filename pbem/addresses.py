"""Mail addresses: checking, comparing, and the plus-addresses that carry tokens."""

import re
from email.utils import parseaddr

from pbem.errors import PbemError

_LOCAL = r"[\w!#$%&'*+/=?^`{|}~-]+(?:\.[\w!#$%&'*+/=?^`{|}~-]+)*"
_ADDRESS = re.compile(rf"{_LOCAL}@[a-z0-9-]+(?:\.[a-z0-9-]+)*")
ANY_ADDRESS = re.compile(
    r"(?<![\w.+=-])[\w.+=-](?:[\w.+=!#$%*^~-]|['’](?=\w)|&#39;|&#x27;|&amp;|&(?=\w+@)){0,100}@[\w-]+(?:\.[\w-]+)+"
)
_GMAIL = ("gmail.com", "googlemail.com")
LONGEST_LOCAL_PART = 64


def normal(address: str) -> str:
    """Lower case with an ASCII domain, or "" if it is no address."""
    local, _, domain = address.strip().lower().rpartition("@")
    try:
        address = f"{local}@{domain if domain.isascii() else domain.encode('idna').decode()}"
    except UnicodeError:
        return ""
    return address if len(address) <= 254 and "=?" not in address and _ADDRESS.fullmatch(address) else ""


def checked(text: str) -> str:
    """An address as someone typed it, perhaps with a name."""
    text = text.strip().removeprefix("mailto:")
    address = normal(parseaddr(text)[1] if text.endswith(">") and text.count("@") == 1 else text)
    if not address:
        raise PbemError(f"{text!r} is not a mail address; write it like ann@example.org.")
    return address


def mailbox_of(address: str) -> str:
    """The same for all spellings that reach one person, so that a cap cannot be dodged."""
    local, _, domain = address.partition("@")
    return f"{local.partition('+')[0].replace('.', '')}@{domain.replace('googlemail.', 'gmail.')}"


def key_of(address: str) -> str:
    """The same for all spellings of one address. Gmail ignores dots, and has two domains."""
    local, _, domain = address.partition("@")
    name, plus, tag = local.partition("+")
    return f"{name.replace('.', '')}{plus}{tag}@gmail.com" if domain in _GMAIL else address


def may_write_as(address: str, sender: str) -> bool:
    """Whether mail from the address can show that From. Gmail also takes the tag off."""
    return key_of(sender) == key_of(address) or (
        address.partition("@")[2] in _GMAIL and key_of(sender) == mailbox_of(address)
    )


def _joint(local: str) -> str:
    return "-" if "+" in local else "+"


def with_tag(service: str, tag: str) -> str | None:
    local, _, domain = service.partition("@")
    tagged = f"{local}{_joint(local)}{tag}"
    return f"{tagged}@{domain}" if len(tagged) <= LONGEST_LOCAL_PART else None


def service_pattern(service: str, tag: str) -> re.Pattern[str]:
    """Finds the service's address in a header, bare or with a tag, which is group 1."""
    local, _, domain = service.partition("@")
    name, at = re.escape(local), re.escape(domain)
    if domain in _GMAIL:
        name, at = r"\.?".join(map(re.escape, local.replace(".", ""))), r"(?:gmail|googlemail)\.com"
    tagged = f"{name}(?:{re.escape(_joint(local))}({tag}))?"
    return re.compile(rf"(?<![\w.+-]){tagged}@{at}(?![\w-]|\.\w)", re.IGNORECASE)
