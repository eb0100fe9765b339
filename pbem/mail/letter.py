"""Raw bytes read as a mail, however malformed they are."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email.errors import HeaderParseError, InvalidHeaderDefect
from email.header import decode_header
from email.message import Message
from email.parser import BytesParser
from email.policy import Compat32, default
from email.utils import parsedate_to_datetime
from functools import cached_property, lru_cache
from mimetypes import guess_extension

from pbem import addresses
from pbem.mail.body import BodyLine, html_lines, plain_lines
from pbem.textfiles import decode

LARGEST = 10 * 1024 * 1024
MOST_PARTS = 200
MOST_LINES_WITH_QUOTES = 50_000
MOST_TAGS = 200_000
HEAD_BYTES = 128 * 1024  # kept of a mail that is too large
_LONGEST_HEADER = 4000
_ID = re.compile(r"<[!-;=?-~]{1,250}>")
_BOUNDARY = re.compile(rb"""boundary\s{0,9}=\s{0,9}(?:"([^"\r\n]{1,200})"|([^\s;"]{1,200}))""", re.IGNORECASE)
_DELIMITER = re.compile(rb"\n--([^\r\n]{1,210})")
_CONTENT_TYPE = re.compile(rb"\ncontent-type:", re.IGNORECASE)
_END_OF_HEAD = re.compile(rb"\n\r?\n")
_LONGEST_FROM = 1000
_FORWARD = re.compile(
    r"(?i)\W*(?:\[[^]]*\] ?)?(?:fwd?|wg|tr|rv|enc|i|vb|vs|vl|pd|doorst|fs|пересл|转发|轉寄|転送|전달) ?[:：]"
)
_RECIPIENT_HEADERS = ("To", "Cc", "Delivered-To", "X-Original-To", "Envelope-To", "X-Envelope-To", "Resent-To", "Bcc")
_TEXT_FILES = (".txt", ".text", ".md", ".ord", ".orders")
# Pictures, and what clients attach by themselves.
_NEVER_ORDERS = re.compile(r"(?:image|audio|video)/|signature|pgp-keys|v?card|calendar")


class _Lenient(Compat32):
    """The modern policy raises on malformed headers. This one gives each as a plain string of bounded length."""

    def header_source_parse(self, sourcelines: list[str]) -> tuple[str, str]:
        name, value = super().header_source_parse(sourcelines)
        return name, value[-_LONGEST_HEADER:] if name.lower() == "references" else value[:_LONGEST_HEADER]

    def header_fetch_parse(self, name: str, value: str) -> str:
        if not value.isascii():
            value = decode(value.encode("utf-8", "surrogateescape"))
        return value.replace("\r", "").replace("\n", "").replace("\0", "").strip()


def _words(value: str) -> str:
    """RFC 2047 encoded words decoded, as one printable line."""
    try:
        if "=?" in value and value.isascii():
            parts = decode_header(value)
            value = "".join(decode(part, label) if isinstance(part, bytes) else part for part, label in parts)
    except (HeaderParseError, ValueError):
        pass
    return " ".join("".join(c if c.isprintable() else " " for c in value[:500]).split())


@lru_cache(maxsize=256)
def _the_address(value: str) -> str:
    try:
        header = default.header_factory("From", value)
        whole = [
            address for address in header.addresses if address.domain
        ]  # "Smith, Ann <...>" starts with half of one
        if len(whole) == 1 and header.groups[0].display_name is None:
            found = whole[0].addr_spec
            # Where the parser had to guess, the server that checked the sender may have guessed otherwise.
            is_clear = value.count("@") == 1 or not any(isinstance(d, InvalidHeaderDefect) for d in header.defects)
            return addresses.normal(found) if is_clear else ""
    except Exception:  # the library raises all manner of errors on a malformed header
        pass
    return ""


def _parameter(part: Message, name: str) -> str:
    try:
        value = part.get_filename("") if name == "filename" else part.get_param(name, "")
    except (TypeError, ValueError, LookupError):
        return ""
    return _words(value if isinstance(value, str) else value[2])


def _payload(part: Message) -> bytes:
    try:
        data = part.get_payload(decode=True)
    except (ValueError, LookupError):
        data = str(part.get_payload()).encode(errors="replace")
    return data if isinstance(data, bytes) else b""


@lru_cache(maxsize=2)  # a mail's text and HTML are searched for passwords, and then read
def part_text(part: Message) -> str:
    return decode(_payload(part), _parameter(part, "charset"))


def _has_too_many_parts(raw: bytes) -> bool:
    if len(_CONTENT_TYPE.findall(raw)) - 1 > MOST_PARTS:
        return True
    if raw.count(b"\n--") <= MOST_PARTS:
        return False
    boundaries = {quoted or bare for quoted, bare in _BOUNDARY.findall(raw)}
    delimiters = Counter(line.rstrip() for line in _DELIMITER.findall(raw))
    return sum(delimiters[boundary] for boundary in boundaries) > MOST_PARTS


@dataclass
class Content:
    lines: list[BodyLine] = field(default_factory=list)
    wrapped: bool = False  # plain text, which a client may have broken at some width
    files: list[str] = field(default_factory=list)  # the text of each attached text file
    unread: list[str] = field(default_factory=list)  # attachments that may hold orders, but are not text
    too_long: bool = False  # a part had more lines or tags than any mail needs, and was not read

    def text_of(self, part: Message) -> str:
        """Its size is checked before it is split up."""
        text = part_text(part)
        self.too_long |= text.count("\n") + len(self.lines) > MOST_LINES_WITH_QUOTES or text.count("<") > MOST_TAGS
        return "" if self.too_long else text


class Letter:
    def __init__(self, raw: bytes, size: int | None = None) -> None:
        """`size` is that on the server, of a mail that was not fetched whole."""
        self.raw = raw
        self.size = size or len(raw)
        end = _END_OF_HEAD.search(raw, 0, HEAD_BYTES)
        self._split = end.end() if end else min(len(raw), HEAD_BYTES)
        self.head = BytesParser(policy=_Lenient()).parsebytes(raw[: self._split], headersonly=True)

    def header(self, name: str) -> str:
        return str(self.head.get(name, ""))

    def headers(self, name: str) -> list[str]:
        return [str(value) for value in self.head.get_all(name, [])]

    @cached_property
    def sender(self) -> str:
        """The one address in From, by RFC 5322, or "" if there is none, or several, or it could be read in two ways."""
        values = self.headers("From")
        return _the_address(values[0]) if len(values) == 1 and len(values[0]) <= _LONGEST_FROM else ""

    @property
    def sender_name(self) -> str:
        name = _words(self.header("From").rpartition("<")[0]).strip('" ')
        return "" if "@" in name else name[:40]

    @cached_property
    def subject(self) -> str:
        return _words(self.header("Subject"))

    @property
    def is_a_forward(self) -> bool:
        return bool(_FORWARD.match(self.subject))

    @property
    def message_id(self) -> str:
        found = _ID.search(self.header("Message-ID"))
        return found.group() if found else ""

    @property
    def date(self) -> datetime | None:
        try:
            date = parsedate_to_datetime(self.header("Date"))
            return date.replace(tzinfo=date.tzinfo or UTC).astimezone(UTC)
        except (ValueError, OverflowError):
            return None

    @cached_property
    def recipients(self) -> str:
        """Every header that says where the mail went."""
        hops = (hop.rpartition(" for ")[2] for hop in self.headers("Received") if " for " in hop)
        return " ".join([*(value for name in _RECIPIENT_HEADERS for value in self.headers(name)), *hops])

    @property
    def digest(self) -> str:
        """The same for one mail however often, and by whatever route, it is delivered."""
        names = ("From", "To", "Date", "Message-ID", "In-Reply-To", "Subject")
        body = self.raw[self._split :].replace(b"\r\n", b"\n").rstrip() if self.size <= LARGEST else b""
        head = "\n".join(" ".join(self.header(name).split()) for name in names)
        return hashlib.sha256(head.encode(errors="replace") + b"\n\n" + body).hexdigest()

    @cached_property
    def over_limit(self) -> str | None:
        if self.size > LARGEST:
            return "size"
        return "parts" if _has_too_many_parts(self.raw) else None

    @cached_property
    def message(self) -> Message:
        return self.head if self.over_limit else BytesParser(policy=_Lenient()).parsebytes(self.raw)

    def parts(self) -> Iterator[Message]:
        """Every part, those of attached messages too."""
        return iter(()) if self.over_limit else self.message.walk()

    def attachments(self) -> Iterator[tuple[str, bytes]]:
        """Each with its name, byte for byte."""
        waiting = [] if self.over_limit else [self.message]
        while waiting:
            part = waiting.pop(0)
            kind, name, payload = part.get_content_type(), _parameter(part, "filename"), part.get_payload()
            if kind.startswith("message/") and isinstance(payload, list):
                yield name or "mail.eml", b"".join(inner.as_bytes() for inner in payload if isinstance(inner, Message))
            elif isinstance(payload, list):
                waiting[:0] = [inner for inner in payload if isinstance(inner, Message)]
            elif (
                name or part.get_content_disposition() == "attachment" or not kind.startswith(("text/", "multipart/"))
            ) and not kind.endswith("-signature"):
                yield name or f"file{guess_extension(kind) or ''}", _payload(part)

    @cached_property
    def content(self) -> Content:
        content = Content()
        if not self.over_limit:
            _read(self.message, content)
        return content


def _read(part: Message, content: Content) -> None:
    kind, payload = part.get_content_type(), part.get_payload() if part.is_multipart() else None
    name = _parameter(part, "filename")
    attached = bool(name) or part.get_content_disposition() == "attachment"
    if kind.startswith("message/") or kind == "multipart/encrypted":
        content.unread.append(name or ("an attached mail" if kind.startswith("message/") else "encrypted text"))
    elif isinstance(payload, list):
        children = [child for child in payload if isinstance(child, Message)]
        if kind == "multipart/alternative":
            _read_best(children, content)
        else:
            for child in children[:1] if kind == "multipart/signed" else children:
                _read(child, content)
    elif name.lower().endswith(_TEXT_FILES) or (attached and kind == "text/plain" and not name.endswith(".asc")):
        content.files.append(content.text_of(part))
    elif kind == "text/html" and not attached:
        content.lines += html_lines(content.text_of(part))
    elif (kind == "text/plain" or kind.startswith("multipart/")) and not attached:
        flowed = _parameter(part, "format").lower() == "flowed"
        content.lines += plain_lines(
            _unsigned(content.text_of(part)), flowed, _parameter(part, "delsp").lower() == "yes"
        )
        content.wrapped |= not flowed
    elif (name or kind.startswith("application/")) and not _NEVER_ORDERS.search(kind):
        content.unread.append(name or ("winmail.dat" if "ms-tnef" in kind else "a file with no name"))


def _read_best(alternatives: list[Message], content: Content) -> None:
    """One alternative, never two: the richest that has any text, since clients hard-wrap only the plain one."""
    chosen = False
    for part in reversed(alternatives):
        found = Content()
        if not chosen:
            _read(part, found)
        content.files += found.files
        content.unread += found.unread
        content.too_long |= found.too_long
        if any(line.text.strip() for line in found.lines):
            content.lines += found.lines
            content.wrapped |= found.wrapped
            chosen = True


def _unsigned(text: str) -> str:
    """Without the armour of an inline PGP signature (RFC 4880, 7)."""
    before, armour, rest = f"\n{text}".partition("\n-----BEGIN PGP SIGNED MESSAGE-----\n")
    if not armour:
        return text
    signed, _, signature = rest.partition("\n\n")[2].partition("\n-----BEGIN PGP SIGNATURE-----")
    after = signature.partition("-----END PGP SIGNATURE-----")[2]
    return before + f"\n{signed}".replace("\n- ", "\n") + after
