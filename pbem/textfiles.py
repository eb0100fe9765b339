"""Text from bytes, however an editor or mail client saved it."""

import math
import sys
from pathlib import Path

import charset_normalizer

from pbem.errors import PbemError


def decode(data: bytes, label: str | None = None) -> str:
    """The label, as in a mail's charset, is one more candidate, since it is often wrong. Lines end in LF."""
    # Nearly any bytes can be read as UTF-16, but only text with a zero byte in it is likely to be.
    wide = ["utf_16", "utf_16_le", "utf_16_be", "utf_32"] if b"\0" in data else []
    candidates = [label or "utf_8", "utf_8", "cp1252", *wide, "latin_1"]
    # Orders and HTML are "mess" to the library, so none is refused for that.
    text = str(charset_normalizer.from_bytes(data, cp_isolation=candidates, threshold=math.inf).best())
    text = text.encode(errors="replace").decode()  # UTF-7 can hold half a character, which no database takes
    return text.lstrip("\ufeff").replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a\x00")


def read_text(path: Path) -> str:
    """The path "-" is standard input."""
    try:
        data = sys.stdin.buffer.read() if str(path) == "-" else path.read_bytes()
    except OSError as error:
        raise PbemError(f"Cannot read {path} ({error.strerror}); check the name and its permissions.") from None
    if data.startswith((b"PK\x03\x04", b"{\\rtf", b"%PDF", b"\xd0\xcf\x11\xe0")):
        raise PbemError(f"{path} is a word processor's file; save it as plain text.")
    return decode(data)
