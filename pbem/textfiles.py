"""Text from bytes, however an editor or mail client saved it."""

import codecs
import sys
from pathlib import Path

from pbem.errors import PbemError

_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# Valid as UTF-8 byte for byte, so only the label can tell.
_LOOKS_LIKE_ASCII = ("iso2022", "utf-7", "hz")
# Labels that senders put on a larger character set.
_SUPERSETS = {"ascii": "cp1252", "iso8859-1": "cp1252", "gb2312": "gb18030", "shift_jis": "cp932", "euc_kr": "cp949"}
_NOT_CHARSETS = ("idna", "punycode", "unicode-escape", "raw-unicode-escape", "undefined", "utf-16", "utf-32")


def _codec(label: str | None) -> str:
    try:
        name = codecs.lookup((label or "").strip("\"' ").lower().removeprefix("x-")).name
    except (LookupError, ValueError):
        return ""
    return _SUPERSETS.get(name, name)


def _candidates(data: bytes, codec: str) -> list[str]:
    if codec.startswith(_LOOKS_LIKE_ASCII):
        return [codec, "utf-8"]
    sample = data[:2000]
    if sample.count(0) * 5 > len(sample):
        order = "le" if sample[1::2].count(0) > sample[::2].count(0) else "be"
        return [f"utf-32-{order}" if sample.count(0) * 3 > len(sample) * 2 else f"utf-16-{order}", "utf-8"]
    return ["utf-8", codec] if codec and not codec.startswith(_NOT_CHARSETS) else ["utf-8"]


def decode(data: bytes, label: str | None = None) -> str:
    """A byte-order mark decides; then a wide or 7-bit encoding, strict UTF-8, the label, cp1252. Lines end in LF."""
    text = next((data.decode(codec, "replace") for bom, codec in _BOMS if data.startswith(bom)), None)
    codec = _codec(label)
    for candidate in _candidates(data, codec) if text is None else ():
        try:
            text = data.decode(candidate).encode(errors="replace").decode()
            break
        except (UnicodeError, LookupError):
            continue
    if text is None:
        # One bad byte, as in a footer that a server added, must not garble a whole mail of good UTF-8.
        text = data.decode("utf-8", "replace")
        bad = text.count("\ufffd")
        if len(text) - len(text.encode("ascii", "ignore")) - bad < bad:
            text = data.decode("cp1252", "replace")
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
