"""Text from bytes, however an editor or mail client saved it."""

import re
import sys
from pathlib import Path

from bs4.dammit import UnicodeDammit

from pbem.errors import PbemError

_SAY_NOTHING = ("", "iso-8859-1", "windows-1252")  # what programs write by default, and any bytes would pass as


def decode(data: bytes, label: str | None = None) -> str:
    """By its byte-order mark or its label, such as a mail's charset, and else as UTF-8 or Windows' Western text.

    Lines end in LF, and what no database takes is left out.
    """
    encodings = ["utf-8", "cp1252"] if (label or "").lower() in _SAY_NOTHING else [label or "", "utf-8", "cp1252"]
    text = (UnicodeDammit(data, user_encodings=encodings).unicode_markup or "").encode(errors="replace").decode()
    return re.sub(r"\r\r?\n|\r", "\n", text.replace("\0", "")).lstrip("\ufeff").rstrip("\x1a")


def read_text(path: Path) -> str:
    """The path "-" is standard input."""
    try:
        data = sys.stdin.buffer.read() if str(path) == "-" else path.read_bytes()
    except OSError as error:
        raise PbemError(f"Cannot read {path} ({error.strerror}); check the name and its permissions.") from None
    if data.startswith((b"PK\x03\x04", b"{\\rtf", b"%PDF", b"\xd0\xcf\x11\xe0")):
        raise PbemError(f"{path} is a word processor's file; save it as plain text.")
    return decode(data)
