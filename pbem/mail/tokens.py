"""Tokens: a few numbers and a signature, written in letters and digits that survive any change of case.

Nothing is looked up to read one, so replies still work after old mail is pruned or a backup is restored.
"""

import base64
import hmac
import re
import secrets
from enum import IntEnum
from typing import NamedTuple

PATTERN = "[a-z2-7]{31,50}"
_ANYWHERE = re.compile(f"(?<![a-z0-9]){PATTERN}(?=@|%40)", re.IGNORECASE)
_NONCE = 5
_SIGNATURE = 10


class Purpose(IntEnum):
    NONE = 0  # it only makes the Message-ID unique
    ORDERS = 1
    PRESS = 2  # `subject` is the seat that wrote, or 0 if that is secret
    CONFIRM = 3  # `subject` is the held request


class Claim(NamedTuple):
    purpose: Purpose
    seat_id: int = 0
    round: int = 0
    subject: int = 0


def _pack(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([128 | number & 127]) + _pack(number >> 7)


def _sign(key: bytes, body: bytes) -> bytes:
    return hmac.digest(key, body, "sha256")[:_SIGNATURE]


def _bytes(token: str) -> bytes:
    return base64.b32decode(token + "=" * (-len(token) % 8), casefold=True)


def issue(claim: Claim, key: bytes) -> str:
    body = secrets.token_bytes(_NONCE) + b"".join(map(_pack, claim))
    return base64.b32encode(body + _sign(key, body)).decode().rstrip("=").lower()


def claim_of(token: str) -> Claim | None:
    """What the token says, which is worth nothing until `is_signed`."""
    numbers, number, shift = [], 0, 0
    try:
        for byte in _bytes(token)[_NONCE:-_SIGNATURE]:
            number, shift = number | (byte & 127) << shift, shift + 7
            if byte < 128:
                numbers.append(number)
                number = shift = 0
        return Claim(Purpose(numbers[0]), *numbers[1:]) if len(numbers) == 4 and max(numbers) < 2**31 else None
    except ValueError:
        return None


def is_signed(token: str, key: bytes) -> bool:
    data = _bytes(token)
    return hmac.compare_digest(data[-_SIGNATURE:], _sign(key, data[:-_SIGNATURE]))


def find(text: str) -> list[str]:
    return [token.lower() for token in _ANYWHERE.findall(text)]


def blank_tokens(text: str) -> str:
    return _ANYWHERE.sub("...", text) if "@" in text or "%40" in text else text
