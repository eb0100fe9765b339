"""An outgoing mail as bytes. The same input gives the same bytes, so a repeat is the same mail."""

import base64
import binascii
import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from email.header import Header
from email.utils import encode_rfc2231, format_datetime, quote
from typing import NamedTuple

PICTURE_ID = "board@pbem"


class Attachment(NamedTuple):
    name: str  # with no quotation mark or line break
    content_type: str
    data: bytes
    content_id: str = ""  # of a picture that the HTML shows


@dataclass(frozen=True)
class Outgoing:
    sender_name: str
    sender: str
    recipient: str
    subject: str
    message_id: str
    date: datetime
    headers: Mapping[str, str]
    text: str
    html: str = ""
    picture: bytes | None = None
    attachments: Sequence[Attachment] = ()


def _unstructured(name: str, text: str) -> str:
    """Whatever the text holds, it stays one header."""
    text = " ".join("".join(c if c.isprintable() else " " for c in text).split())[:200]
    if text.isascii() and "=?" not in text:
        return text
    return Header(text, "utf-8", header_name=name).encode(linesep="\r\n")


def _part(headers: Mapping[str, str], body: bytes) -> bytes:
    return "".join(f"{name}: {value}\r\n" for name, value in headers.items()).encode() + b"\r\n" + body


def _text(subtype: str, text: str) -> bytes:
    body = binascii.b2a_qp(text.replace("\r", "").encode(errors="replace")).replace(b"\n", b"\r\n")
    headers = {"Content-Type": f'text/{subtype}; charset="utf-8"', "Content-Transfer-Encoding": "quoted-printable"}
    return _part(headers, body)


def _binary(file: Attachment, disposition: str, extra: Mapping[str, str]) -> bytes:
    headers = {
        "Content-Type": file.content_type,
        "Content-Transfer-Encoding": "base64",
        "Content-Disposition": f"{disposition}; "
        + (f'filename="{file.name}"' if file.name.isascii() else f"filename*={encode_rfc2231(file.name, 'utf-8')}"),
    }
    return _part(headers | dict(extra), base64.encodebytes(file.data).replace(b"\n", b"\r\n"))


def _multipart(subtype: str, stamp: str, parts: Sequence[bytes], parameters: str = "") -> bytes:
    if len(parts) == 1:
        return parts[0]
    boundary = f"=_{subtype}_{stamp}"  # "=_" occurs in neither encoding, so no content can hold it
    body = b"".join(f"--{boundary}\r\n".encode() + part + b"\r\n" for part in parts) + f"--{boundary}--\r\n".encode()
    return _part({"Content-Type": f'multipart/{subtype};{parameters}\r\n boundary="{boundary}"'}, body)


def as_bytes(mail: Outgoing) -> bytes:
    stamp = hashlib.sha256(mail.message_id.encode()).hexdigest()[:12]
    forms = [_text("plain", mail.text)]
    shown = list(
        {
            file.content_id: file
            for file in mail.attachments
            if file.content_id and f"cid:{file.content_id}" in mail.html
        }.values()
    )
    if mail.html:
        # Some clients show another mail's picture if two share an id.
        picture_id = f"{stamp}.{PICTURE_ID}"
        related = [_text("html", mail.html.replace(f'"cid:{PICTURE_ID}"', f'"cid:{picture_id}"'))]
        if mail.picture:
            picture = Attachment("board.png", "image/png", mail.picture)
            related.append(_binary(picture, "inline", {"Content-ID": f"<{picture_id}>"}))
        related += [_binary(file, "inline", {"Content-ID": f"<{file.content_id}>"}) for file in shown]
        forms.append(_multipart("related", stamp, related, ' type="text/html";'))
    attached = [_binary(file, "attachment", {}) for file in mail.attachments if file not in shown]
    body = _multipart("mixed", stamp, [_multipart("alternative", stamp, forms), *attached])

    name = _unstructured("From", mail.sender_name)
    name = name if name.startswith("=?") else f'"{quote(name)}"'
    headers = {
        "From": f"{name} <{mail.sender}>",
        "To": mail.recipient,
        "Subject": _unstructured("Subject", mail.subject),
        "Date": format_datetime(mail.date),
        "Message-ID": mail.message_id,
        **mail.headers,
        "Reply-To": f"{name} <{mail.headers.get('Reply-To', mail.sender)}>",
        "X-Auto-Response-Suppress": "OOF, AutoReply, RN, NRN",
        "MIME-Version": "1.0",
    }
    return _part(headers, b"").removesuffix(b"\r\n") + body
