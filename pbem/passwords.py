"""Issuing, hashing and blanking passwords."""

import hashlib
import hmac
import re
import secrets
from functools import cache

from pbem.errors import PbemError
from pbem.rulesets import ruleset_names

BLANK = "********"
# Syllables are easy to type on a phone, and all one case survives its keyboard. Ten of them hold 62 bits.
_CONSONANTS, _VOWELS = "bdfghjkmnprstvz", "aeiou"
_GROUP = f"(?:[{_CONSONANTS}][{_VOWELS}]){{2}}"
_ISSUED = re.compile(f"{_GROUP}(?:-{_GROUP}){{4}}", re.IGNORECASE)
# Slips, and "sign on", which is also English: they count only before a game, a seat and a long word.
_LIKE_SIGNON = r"(?:s[ign]{2,3}|log)[ -]?[oi]n"
_SLIP = re.compile(rf"{_LIKE_SIGNON} [\w-]+ \w+ \S{{8}}")
_MIDDLE_OF_ISSUED = re.compile(f"-{_GROUP}-")
_BROKEN_ISSUED = re.compile(f"{_GROUP}(?:-[\\s>]{{0,9}}{_GROUP}){{4}}", re.IGNORECASE)  # by a line wrap


def new_password() -> str:
    syllables = [secrets.choice(_CONSONANTS) + secrets.choice(_VOWELS) for _ in range(10)]
    return "-".join(a + b for a, b in zip(syllables[::2], syllables[1::2], strict=True))


def looks_issued(password: str) -> bool:
    return _ISSUED.fullmatch(password) is not None


def checked_password(password: str) -> str:
    """Only what survives the cleaning of a mailed line can be a password."""
    password = password.strip("\"'")
    if not re.fullmatch(r"[^\W_][\w@#$%&+=.:!?~^-]{6,62}[^\W_]", password):
        raise PbemError(
            "A password needs 8 to 64 characters, starting and ending with a letter or digit, "
            "and no space, quotation mark, star, slash or semicolon."
        )
    return password


# A program sends its password with every request, so one that has matched is known again without the slow hash.
_RUN_KEY = secrets.token_bytes(32)
_MATCHED: dict[str, bytes] = {}


def _derive(password: str, salt: bytes, cost: int) -> bytes:
    text = password.lower() if looks_issued(password) else password
    return hashlib.scrypt(text.encode(errors="replace"), salt=salt, n=1 << cost, r=8, p=1, dklen=32)


def hash_password(password: str, cost: int) -> str:
    salt = secrets.token_bytes(16)
    return f"scrypt${cost}${salt.hex()}${_derive(password, salt, cost).hex()}"


def _quick(password: str) -> bytes:
    return hmac.digest(_RUN_KEY, password.encode(errors="replace"), "sha256")


def has_matched(password: str, stored: str) -> bool:
    return hmac.compare_digest(_MATCHED.get(stored, b""), _quick(password))


def password_matches(password: str, stored: str) -> bool:
    if not stored or has_matched(password, stored):
        return bool(stored)
    _, cost, salt, digest = stored.split("$")
    if matches := hmac.compare_digest(_derive(password, bytes.fromhex(salt), int(cost)), bytes.fromhex(digest)):
        _MATCHED[stored] = _quick(password)
    return matches


@cache
def _words_before_a_password() -> tuple[str, ...]:
    return ("signon", "set password", *(f"#{name}" for name in ruleset_names()))


@cache
def _secret_lines() -> re.Pattern[str]:
    words = "|".join(word.replace(" ", r"\s+") for word in _words_before_a_password())
    return re.compile(rf"(?im)(^[^a-z\n]{{0,12}}(?:{_LIKE_SIGNON})(?= [\w-]+ \w+ \S{{8}})|{words})\b[^\n]+")


def may_hold_password(text: str) -> bool:
    """A quick test that errs towards yes."""
    small = text.lower().replace("\xa0", " ")
    named = any(word in small for word in (*_words_before_a_password(), "password"))
    return named or bool(_MIDDLE_OF_ISSUED.search(small) or _SLIP.search(small))


def blank_issued(text: str) -> str:
    return _BROKEN_ISSUED.sub(BLANK, text)


def blank_passwords(text: str) -> str:
    """Blanks all that follows a word which may come before a password, since a faulty line may have it anywhere."""
    if not may_hold_password(text):
        return text
    return blank_issued(_secret_lines().sub(rf"\1 {BLANK}", text))
